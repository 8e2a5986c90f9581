"""The objects of the files named *.pickle. A lesson's notebook can hold any of them as a pickle.

Each file is `pickle.dumps(objects())` under the release that it is named for.
"""

from typing import Annotated

import cloudpickle

import finite_robust as fr
from tests.storage import kept


def boxes_shrink(U: fr.Perturbation, R: fr.Region):
    return U.box(R) <= R


def is_small(R: "Subset", most: Annotated[int, [1, 2]]):  # noqa: F821
    return len(R) <= most


def objects():
    Subset = fr.Region  # noqa: F841  # as in a script, the pickle does not keep this name
    packed = kept.packed()
    U, H, h = packed["sparse"], packed["sparse class"], packed["h"]
    symmetric = fr.Perturbation.from_matrix((U | U.inverse()).to_matrix(), space=U.space)
    return {
        **kept.small(),
        **packed,
        "overlaps": [U.overlap(), symmetric.overlap()],
        "learners": [fr.erm(H), fr.robust_erm(H, U), fr.scripted([h])],
        "risks": fr.robust_risks(H[:5], U, packed["uniform"]),
        # Plain pickle refused the claims of version 0.1.
        "claims": cloudpickle.dumps([fr.claim(boxes_shrink), fr.claim(is_small)]),
    }
