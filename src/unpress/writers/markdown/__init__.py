"""The Markdown writer: CommonMark, with the tables, strikethrough, footnotes and math of GitHub."""
