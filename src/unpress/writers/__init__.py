"""Content to Markdown, JSON, HTML, text and chunks."""
