"""Turn any document into Markdown, JSON and chunks."""
