"""Page pixels to blocks, by a vision model."""
