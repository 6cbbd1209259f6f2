"""Matches faces against enrolled ones, with no training: find the turn, align, compare letter by letter."""
