"""Claims, the engines that search for counterexamples, and their verdicts."""
