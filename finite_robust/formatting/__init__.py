"""How values are written as text, tables, HTML and LaTeX."""
