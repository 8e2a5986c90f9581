"""Adversarially robust learning theory, computed exactly on finite spaces.

Docstrings cite two papers, and their examples assume `import finite_robust as fr`.

- BMSZ22: Blum, Montasser, Shakhnarovich and Zhang, "Boosting Barely Robust Learners", 2022.
- MHS20: Montasser, Hanneke and Srebro, "Reducing Adversarially Robust Learning to Non-Robust PAC
  Learning", 2020.
"""

import lazy_loader as _lazy_loader

# The public names are listed in __init__.pyi. Each module is imported on first use.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)

# A repr is evaluated in vars(finite_robust), so the names that it uses are there from the start.
for _name in (
    *("ABSTAIN", "Space", "line", "grid", "cube", "point_cloud", "Region", "Perturbation"),
    *("Classifier", "Distribution", "LabeledDistribution", "Sample"),
):
    __getattr__(_name)
