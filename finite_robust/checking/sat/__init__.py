"""Claims about all classes: what they ask of a class, and the search by a SAT solver."""
