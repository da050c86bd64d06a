"""The objects of a PDF file (ISO 32000, clause 7), read lazily."""
