"""Labelled synthetic scenes and matches."""
