"""Sightings, the pool and the field in; calls, doubts and rounds out. No pixels."""
