"""Follows a match through its stills: which of them are slams, and what each slam did. No pixels."""
