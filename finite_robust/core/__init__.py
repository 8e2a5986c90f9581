"""The objects: spaces, regions, perturbations, classifiers and data.

The modules of this package share each other's underscored names. Nothing above them uses those.
"""
