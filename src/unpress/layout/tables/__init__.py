"""Finds the tables of a page from its runs and shapes. `finder` says how the modules fit together."""
