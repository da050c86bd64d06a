"""Pages read from their pixels, by OCR or a vision model, and the judgement of which pages need it."""
