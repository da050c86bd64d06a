"""Content streams (ISO 32000, clauses 8 and 9): from operators to runs, shapes and pictures."""
