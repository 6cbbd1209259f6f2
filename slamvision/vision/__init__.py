"""One picture in, sightings out."""
