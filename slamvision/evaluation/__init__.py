"""Measures the referee on generated scenes."""
