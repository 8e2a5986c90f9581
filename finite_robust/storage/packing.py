"""Large arrays and boolean matrices as text: little-endian bytes, through zlib and base64.

A reader knows each size beforehand and checks it against the limits, so no file unpacks to more.
"""

import base64
import zlib
from collections.abc import Collection
from typing import Any

import numpy as np

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief, magnitude
from finite_robust.kernels import bit_matrix
from finite_robust.kernels.bit_matrix import Packed
from finite_robust.kernels.bits import Array
from finite_robust.kernels.relation import Matrix
from finite_robust.size_limits import within
from finite_robust.storage.json_nodes import keyed

INTEGERS = ("int8", "int16", "int32", "int64")
FLOATS = ("float16", "float32", "float64")
_THOROUGH = 2**20
"""More bytes than this are compressed in a hurry."""


def _pack(array: Array) -> str:
    octets = array.tobytes()
    return base64.b64encode(zlib.compress(octets, 6 if len(octets) < _THOROUGH else 1)).decode()


def _unpack(text: object, length: int) -> bytes:
    if not isinstance(text, str):
        raise InvalidInputError(f"packed data must be a string, not {brief(text)}")
    stream = zlib.decompressobj()
    try:
        octets = stream.decompress(base64.b64decode(text, validate=True), length + 1)
    except (ValueError, zlib.error) as error:
        raise InvalidInputError(f"the packed data {brief(text)} is corrupt ({error})") from None
    if len(octets) != length or not stream.eof or stream.unused_data:
        raise InvalidInputError(
            f"the packed data {brief(text)} does not hold the {magnitude(length)} bytes expected"
        )
    return octets


def write_array(array: Array) -> dict[str, str]:
    """Floats as they are, and integers below 2⁶³ in the narrowest type."""
    kind = array.dtype.name
    if kind not in FLOATS:
        reach = max(int(array.max(initial=0)), -1 - int(array.min(initial=0)))
        kind = next(name for name in INTEGERS if reach <= np.iinfo(name).max)
    return {"type": kind, "data": _pack(array.astype(np.dtype(kind).newbyteorder("<")))}


def read_array(node: object, length: int, kinds: Collection[str] = INTEGERS) -> Array:
    kind, text = keyed(node, "type", "data")
    if not isinstance(kind, str) or kind not in kinds:
        raise InvalidInputError(f"an array's type must be one of {kinds}, not {brief(kind)}")
    dtype = np.dtype(kind).newbyteorder("<")
    within("entries", 8 * length * dtype.itemsize, "counted in bits, a packed array has")
    return np.frombuffer(_unpack(text, length * dtype.itemsize), dtype)


def write_bits(matrix: Packed) -> dict[str, str]:
    """Row after row, each in whole bytes, with the lowest bit first."""
    octets = np.ascontiguousarray(matrix.words).view(np.uint8)
    return {"bits": _pack(octets[:, : (matrix.width + 7) // 8])}


def read_bits(text: object, height: int, width: int) -> Packed:
    bit_matrix.check_entries(height, width)
    step = (width + 7) // 8
    octets = np.frombuffer(_unpack(text, height * step), np.uint8).reshape(height, step)
    if width % 8 and (octets[:, -1] >> width % 8).any():
        raise InvalidInputError(f"a bit is set past the last of the {magnitude(width)} points")
    matrix = bit_matrix.zeros(height, width)
    matrix.words.view(np.uint8)[:, :step] = octets
    return matrix


def write_sparse(matrix: Matrix) -> dict[str, object]:
    """Each row's length, and each column as a step from the last: regular rows pack to nothing."""
    steps = np.diff(matrix.indices, prepend=matrix.indices.dtype.type(0))
    return {"sparse": {"lengths": write_array(np.diff(matrix.indptr)), "steps": write_array(steps)}}


def read_sparse(node: object, height: int, width: int) -> Matrix:
    from scipy.sparse import csr_array

    packed_lengths, packed_steps = keyed(node, "lengths", "steps")
    lengths = read_array(packed_lengths, height)
    if not _between(lengths, 0, width):
        raise InvalidInputError(f"a row's length must lie between 0 and {magnitude(width)}")
    starts = np.append(0, lengths.cumsum(dtype=np.int64))
    count = within("edges", int(starts[-1]), "a sparse matrix in this file has")
    columns = read_array(packed_steps, count).cumsum(dtype=np.int64)
    if not _between(columns, 0, width - 1):
        raise InvalidInputError(f"a row names a position outside the {magnitude(width)} points")
    index = np.int32 if max(count, height, width) < 2**31 else np.int64
    arrays: Any = np.ones(count, np.bool_), columns.astype(index), starts.astype(index)
    matrix: Matrix = csr_array(arrays, shape=(height, width))
    if not matrix.has_canonical_format:
        raise InvalidInputError("the positions in a row must increase")
    return matrix


def _between(array: Array, low: int, high: int) -> bool:
    return not array.size or low <= int(array.min()) <= int(array.max()) <= high
