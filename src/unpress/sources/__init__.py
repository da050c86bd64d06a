"""Where bytes come from, and what format they are in."""
