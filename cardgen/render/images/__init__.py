"""Pictures and icons: loading them, and fitting them into boxes."""
