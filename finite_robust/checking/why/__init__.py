"""Why a claim holds or fails on one instance: the values of the parts of its deciding line."""
