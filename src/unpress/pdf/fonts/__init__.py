"""Fonts (ISO 32000, clause 9): from character codes to text and widths."""
