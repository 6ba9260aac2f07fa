"""The rules engines, and the registry that names them."""
