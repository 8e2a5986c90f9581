"""Objects as JSON files and as Python source.

The format, version 1, of which `tests/storage/version1.json` has each form. A file has the keys
`format`, `version`, `spaces` and `objects`. An unknown or repeated key is an error. An object names
its space by its position in `spaces`, from 0. A position in a space is a point's place in the
space's order, from 0. A numpy scalar is saved as a Python number.

- `None`, booleans, strings, finite floats, integers below 2⁵³, lists: themselves
- other numbers: `{"int": "-9007199254740992"}`, `{"fraction": "1/3"}`, `{"float": "inf"}` (or
  `-inf`, `nan`). Past 600 digits, an integer is hexadecimal: `0x…`
- tuple: `{"tuple": [...]}`. In a point, a label, a set's member or a dict's key it is just `[...]`
- set, frozenset, dict: `{"set": [...]}`, `{"frozenset": [...]}`, `{"dict": [[key, value], ...]}`
- ⊥: `{"constant": "ABSTAIN"}`
- space: `{"Space": position in spaces}`
- region: `{"Region": {"space", "points": SET}}`
- perturbation: `{"Perturbation": {"space", "relation": RELATION}}`
- classifier: `{"Classifier": {"space", "labels": [{"label", "points": SET}, ...]}}`; it abstains on
  the other points
- class: `{"HypothesisClass": {"space", "members": count, "labels": [{"label", "rows": ROWS}, ...],
  "elsewhere": label}}`; a row for each member
- distribution: `{"Distribution": {"space", "total", "points": SET, "weights": WEIGHTS}}`; a mass is
  weight / total
- labeled distribution, sample: `{"LabeledDistribution": {"space", "total", "labels": [{"label",
  "points": SET, "weights": WEIGHTS}, ...]}}`, and the same under `"Sample"`, whose weights are
  counts

Small parts name their points and large ones are packed. Each form is valid at any size.

- an entry of `spaces`: `{"points": [...]}`, `{"line": n}`, `{"grid": [sides]}`, `{"cube": n}`,
  `{"point_cloud": [[coordinates], ...]}`, or `{"point_cloud": {"size", "axes", "array": ARRAY}}`
  row after row
- SET: a list of points, or BITS of one row
- ROWS: a list of lists of points, BITS or SPARSE
- RELATION: `{"targets": [[x, [the points of U(x)]], ...]}`; BITS or SPARSE with a row for each x;
  `{"union": [RELATION, ...]}`; `{"chain": [RELATION, ...]}`, followed from first to last; or
  `{"ball": {"sides", "metric", "bound"}}`, which lays the positions out as `fr.grid(*sides)` and
  joins those at a distance (for `l2`, a squared distance) of at most `bound`
- WEIGHTS: a positive integer for each point of the SET, in its order: a list, `{"array": ARRAY}`,
  or `{"coded": {"values": [...], "codes": ARRAY of places in values}}`
- BITS: `{"bits": DATA}`: each row in whole bytes, with position i at bit i mod 8 of byte ⌊i/8⌋
- SPARSE: `{"sparse": {"lengths": ARRAY, "steps": ARRAY}}`: the size of each row, and numbers whose
  running sum lists each row's positions in turn, increasing within a row
- ARRAY: `{"type", "data": DATA}`: little-endian `int8`, `int16`, `int32` or `int64`; for
  coordinates also `float16`, `float32` or `float64`
- DATA: bytes, compressed with zlib and then written in base64
"""

from finite_robust.storage.as_python import assignments
from finite_robust.storage.files import load, save

__all__ = ["assignments", "load", "save"]
