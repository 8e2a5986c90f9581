"""Our own arguments about Section 5 of bmsz22. They are unrefereed."""
