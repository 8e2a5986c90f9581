"""One module per topic. Each has `rows(graphs)`, which yields its rows, and is found by itself."""
