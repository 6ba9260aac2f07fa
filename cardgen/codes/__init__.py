"""The diagnostic codes: one TOML file for each part of cardgen, read by `catalog`."""
