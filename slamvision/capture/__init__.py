"""Timestamped frames from cameras, streams and files, and whether they are still or moving."""
