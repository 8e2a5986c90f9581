"""The front end: from a claim's Python to formulas, by a whitelist."""
