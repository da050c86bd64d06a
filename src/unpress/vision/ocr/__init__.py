"""Page pixels to runs, by an OCR engine."""
