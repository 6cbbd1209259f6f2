"""The server behind `slamvision play`: a page for the table, and the API that it uses."""
