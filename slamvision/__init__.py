"""A camera referee for the disc game of pogs."""
