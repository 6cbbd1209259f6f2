"""A club evening: tournaments, and recordings that are dropped on the page."""
