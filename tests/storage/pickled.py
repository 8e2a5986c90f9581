"""The objects of the files named *.pickle. A lesson's notebook can hold any of them as a pickle.

Each file is `pickle.dumps(objects())` under the release that it is named for.
"""

import cloudpickle

import finite_robust as fr
from tests.storage import kept


def boxes_shrink(U: fr.Perturbation, R: fr.Region):
    return U.box(R) <= R


def objects():
    packed = kept.packed()
    U, H, h = packed["sparse"], packed["sparse class"], packed["h"]
    symmetric = fr.Perturbation.from_matrix((U | U.inverse()).to_matrix(), space=U.space)
    return {
        **kept.small(),
        **packed,
        "overlaps": [U.overlap(), symmetric.overlap()],
        "learners": [fr.erm(H), fr.robust_erm(H, U), fr.scripted([h])],
        "claim": cloudpickle.dumps(fr.claim(boxes_shrink)),  # pickle refused those of version 0.1
    }
