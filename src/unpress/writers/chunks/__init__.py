"""Content as chunks of Markdown, each within a budget of tokens."""
