"""The objects: spaces, regions, perturbations, classifiers, classes and data.

`immutable.INNER` lists the names on them that are for the rest of the library, and not for users.
"""
