"""unpress as a shared library for C, and for any language that calls C. Linux and macOS only."""
