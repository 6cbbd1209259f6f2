"""Wires capture, vision, the judge, the store and the rules together."""
