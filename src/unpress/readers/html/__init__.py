"""HTML: bytes are bounded (markup), parsed by lexbor, reduced to what shows (tree), and walked into blocks."""
