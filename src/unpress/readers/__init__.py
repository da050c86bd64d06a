"""One reader for each format: `read(data, context) -> Content`. Readers do no I/O."""
