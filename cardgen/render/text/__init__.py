"""Setting text: fonts, markup, shaping and wrapping."""
