"""The PDF engine: bytes to pages of positioned runs, shapes and pictures. `document.open_pdf` is the way in."""
