"""Labelled pictures: where they come from, how they are kept, and the formats of other tools."""
