"""Setting text: fonts, shaping, direction and line breaks. No other library ever lays out a letter."""
