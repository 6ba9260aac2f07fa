"""Load, validate, build: the only wiring, shared by the commands, the preview and the library."""
