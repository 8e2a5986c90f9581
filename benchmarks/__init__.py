"""finite_robust against what a skilled user would write instead: `python -m benchmarks`."""
