"""The formats of other tools. Each has a `write` and a `read`."""
