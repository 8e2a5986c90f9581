"""Adversarially robust learning theory, computed exactly on finite spaces.

Where to begin, after `import finite_robust as fr`:

    print(fr.demo("robust-risk"))    a first lesson; fr.demos() lists the others
    help(fr.robust_risk)             the main definition, with an example
    help(fr.check)                   prove a lemma, or find a counterexample
    help(fr.explore)                 build a counterexample by hand
    help(fr.roboost)                 an algorithm from the papers

The manual is in docs/ of the source, and starts with docs/tutorial.md. The public interface is what
`dir(fr)` lists, with the modules `bounds`, `constructions` and `strategies`. The rest is internal.

Docstrings cite two papers.

- BMSZ22: Blum, Montasser, Shakhnarovich and Zhang, "Boosting Barely Robust Learners", 2022,
  https://arxiv.org/abs/2202.05920
- MHS20: Montasser, Hanneke and Srebro, "Reducing Adversarially Robust Learning to Non-Robust PAC
  Learning", 2020, https://arxiv.org/abs/2010.12039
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
