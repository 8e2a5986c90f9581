"""The best of all learners, against the worst of all realizable distributions."""
