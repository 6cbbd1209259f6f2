"""Shows results as text, tables, pictures and video. Nothing here decides anything."""
