"""The rules of each game, as a TOML file named after it."""
