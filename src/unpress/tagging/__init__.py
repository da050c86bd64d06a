"""A PDF and its Document to a tagged PDF (ISO 14289-1). Other clause numbers are those of ISO 32000-1."""
