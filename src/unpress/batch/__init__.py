"""Many documents, on local processes or a cluster. One bad file costs only itself."""
