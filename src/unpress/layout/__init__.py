"""Pages of positioned runs to blocks. `analysis` works on one page, and `assembly` on the whole document."""
