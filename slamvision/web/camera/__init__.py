"""The camera over the table: its frames, and what the referee makes of them."""
