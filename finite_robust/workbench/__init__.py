"""Build a counterexample by hand, or step through a run: at a prompt, and by clicking."""
