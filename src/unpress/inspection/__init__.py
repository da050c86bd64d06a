"""The inspection page: each rendered page with its blocks, beside their Markdown."""
