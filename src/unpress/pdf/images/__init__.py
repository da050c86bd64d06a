"""Image XObjects and inline images (8.9) as files. Imported only when images are extracted."""
