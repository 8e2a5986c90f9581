"""The dimensions as a skilled user would compute them: branch and bound on Python's big integers.

`columns[j]` has the bit i set if the member i contains the point j. There is at least one member,
and no two are equal.
"""

from collections import Counter
from functools import cache
from itertools import chain
from time import process_time

import networkx as nx
import numpy as np


def _extends(cells: list[int], candidates: list[int], need: int) -> bool:
    """Whether some `need >= 1` of the candidates are shattered inside every cell."""
    low = 1 << (need - 1)  # rows that each half of each cell must keep
    cells.sort(key=int.bit_count)
    for cell in cells:
        high = cell.bit_count() - low
        candidates = [c for c in candidates if low <= (c & cell).bit_count() <= high]
        if len(candidates) < need:
            return False
    if need == 1:
        return True
    for i in range(need - 1, len(candidates)):
        inside = [cell & candidates[i] for cell in cells]
        outside = [cell ^ part for cell, part in zip(cells, inside, strict=False)]
        if _extends(inside + outside, candidates[:i], need - 1):
            return True
    return False


def vc_bigint(columns: list[int], n_rows: int) -> int:
    """VC dimension by depth-first branch and bound over big-int bitsets."""
    everything = (1 << n_rows) - 1
    # Equal or complementary columns are interchangeable; balanced ones go first.
    distinct = {min(c, everything ^ c) for c in columns}
    candidates = sorted(distinct, key=lambda c: abs(2 * c.bit_count() - n_rows))
    dim = 0
    while _extends([everything], candidates, dim + 1):
        dim += 1
    return dim


def vc_graph_bigint(G: nx.Graph, seconds: float) -> int:
    """VC dimension of the closed neighborhoods (out-neighborhoods if directed).

    After `seconds` it raises `TimeoutError`, with the size of the largest shattered set so far.
    """
    deadline = process_time() + seconds
    degree = G.in_degree if G.is_directed() else G.degree
    order = sorted(G, key=degree, reverse=True)
    rank = {v: j for j, v in enumerate(order)}
    closed = {tuple(sorted({rank[v], *map(rank.__getitem__, G[v])})) for v in order}
    rows = sorted(closed, key=len, reverse=True)
    rows_of: list[list[int]] = [[] for _ in order]
    for i, row in enumerate(rows):
        for j in row:
            rows_of[j].append(i)
    everything = (1 << len(rows)) - 1

    @cache
    def column(j: int) -> int:
        bits = np.zeros(len(rows), dtype=np.bool_)
        bits[rows_of[j]] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def shatters(size: int) -> bool:
        low = 1 << (size - 1)  # each member lies in this many neighborhoods
        seen: list[list[int]] = [[] for _ in rows]  # earlier eligible points per row
        for j, mine in enumerate(rows_of):
            if len(mine) < low:
                continue
            if process_time() > deadline:
                raise TimeoutError(size - 1)
            # The set lies inside one neighborhood, so its other members share
            # neighborhoods with j: at least low / 2 of them each.
            shared = Counter(chain.from_iterable(seen[i] for i in mine))
            partners = sorted(k for k, count in shared.items() if 2 * count >= low)
            if len(partners) >= size - 1:
                cells = [column(j), everything ^ column(j)]
                if _extends(cells, [column(k) for k in partners], size - 1):
                    return True
            for i in mine:
                seen[i].append(j)
        return False

    dim = min(1, len(rows) - 1)  # two distinct rows shatter a point
    while dim and shatters(dim + 1):
        dim += 1
    return dim


def littlestone_bigint(columns: list[int], n_rows: int) -> int:
    """Littlestone dimension, memoized; depth `d` needs `2**d` hypotheses."""
    memo: dict[tuple[int, int], bool] = {}

    def reaches(rows: int, candidates: list[int], depth: int) -> bool:
        size = rows.bit_count()
        if size < 1 << depth:
            return False
        if depth <= 1:
            return True
        known = memo.get((rows, depth))
        if known is None:
            # The smaller side of each distinct split, most balanced first. A split
            # too lopsided for this node may still serve a descendant.
            parts = {c & rows for c in candidates}
            smaller = {p if 2 * p.bit_count() <= size else rows ^ p for p in parts}
            splits = sorted(smaller - {0}, key=int.bit_count, reverse=True)
            known = False
            for part in splits:
                if part.bit_count() < 1 << (depth - 1):
                    break
                if reaches(part, splits, depth - 1) and reaches(rows ^ part, splits, depth - 1):
                    known = True
                    break
            memo[rows, depth] = known
        return known

    dim = n_rows.bit_length() - 1
    while not reaches((1 << n_rows) - 1, columns, dim):
        dim -= 1
    return dim
