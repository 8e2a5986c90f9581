"""Adversarially robust learning theory, computed exactly on finite spaces.

The public interface is what `dir` lists: the classes and functions below, and the modules `bounds`,
`constructions` and `strategies`. The other modules are internal.

Docstrings cite two papers, and their examples assume `import finite_robust as fr`.

- BMSZ22: Blum, Montasser, Shakhnarovich and Zhang, "Boosting Barely Robust Learners", 2022.
- MHS20: Montasser, Hanneke and Srebro, "Reducing Adversarially Robust Learning to Non-Robust PAC
  Learning", 2020.
"""

# A repr is evaluated in vars(finite_robust), and a point or label may be one of these.
from decimal import Decimal  # noqa: F401
from fractions import Fraction  # noqa: F401

import lazy_loader as _lazy_loader

# The public names are listed in __init__.pyi. Each module is imported on first use.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)

# The names that a repr uses must be there from the start.
for _name in (
    *("ABSTAIN", "Space", "line", "grid", "cube", "point_cloud", "Region", "Perturbation"),
    *("Classifier", "HypothesisClass", "Distribution", "LabeledDistribution", "Sample"),
    "MistakeTree",
):
    __getattr__(_name)
