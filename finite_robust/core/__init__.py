"""The objects: spaces, regions, perturbations, classifiers and data.

Their underscored names are for the rest of the library, and never for users.
"""
