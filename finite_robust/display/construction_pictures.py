"""The lower bounds, with the papers' names. The papers count from 1, and our points from 0."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from finite_robust.constructions import Family, Gadget, LearnerGame, OracleGame
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.core.vote import disagreement
from finite_robust.display.boards import Arrow, Board, NamedRows, Row
from finite_robust.display.run_pictures import spaced
from finite_robust.display.scene import Latex
from finite_robust.display.strips import NAMED
from finite_robust.formatting.text import plural
from finite_robust.robustness.risks import attacks

Construction: TypeAlias = Family | LearnerGame | OracleGame
_CONCEPTS, _GRAPH = 8, 128


def construction_board(construction: Construction) -> Board:
    if isinstance(construction, LearnerGame):
        return _learner_game(construction)
    if isinstance(construction, OracleGame):
        return _oracle_game(construction)
    space = construction.U.space
    if isinstance(construction, Gadget):
        title = "Barely robust for U (BMSZ22, Theorem 6)"
        note = "a learner with no example of a copy must guess the label of its z"
        return _gadget(construction, ("x+", "z", "x-"), title, note)
    if ("x+", 0) in space and ("a", 0) in space:
        note = "+ on a and − on b is robust for U, but for U⁻¹(U) a learner must guess each sign"
        return _gadget(construction, ("x+", "a", "b", "x-"), "The second gadget", note)
    private = ("x", 0) in space and _is_private(space.point_at(space.size - 1))
    return _private_points(construction) if private else _family(construction)


def _script(text: object) -> str:
    return str(text) if len(str(text)) == 1 else f"{{{text}}}"


def _is_private(point: object) -> bool:
    return isinstance(point, tuple) and len(point) == 3 and isinstance(point[1], tuple)


def _subset(B: Iterable[int]) -> str:
    return ",".join(str(i + 1) for i in B)


def _name(point: Hashable) -> str | None:
    match point:
        case "x0" | "x1":
            return f"$x_{str(point)[1]}$"
        case int(i):
            return f"$z_{_script(i + 1)}$"
        case "z", tuple(B), int(i):
            return f"$z_{_script(i + 1)}^{{{_subset(B)}}}$"
        case str(name), int(i) if name[:1].isalpha() and name[1:] in ("", "+", "-"):
            return f"${name[0]}_{_script(i + 1)}{'^' * len(name[1:])}{name[1:]}$"
    return None


def _board(
    points: Sequence[Hashable],
    rows: Sequence[tuple[str, Any]],
    title: str,
    notes: Sequence[str],
    moves: Iterable[tuple[Hashable, Hashable]] = (),
) -> Board:
    """The rows on these points alone, in this order, with attacks on the one graph."""
    X = Space(points)
    places = np.array(rows[0][1].space.indices_of(list(points)))
    shown: list[Row] = [
        (Latex(name) if "$" in name else name, _restricted(thing, X, places))
        for name, thing in rows
        if not isinstance(thing, Perturbation) or len(X) <= _GRAPH
    ]
    U = next((thing for _, thing in shown if isinstance(thing, Perturbation)), None)
    arrows = [Arrow(X.index_of(x), X.index_of(z), U) for x, z in moves]
    named = range(len(X)) if len(X) <= NAMED else spaced(len(X), 12)
    names = {i: Latex(name) for i in named if (name := _name(points[i]))}
    return Board(X, shown, title, notes, arrows, names, in_order=True, colored=False)


def _restricted(thing: Any, X: Space, places: Any) -> Any:
    if isinstance(thing, Perturbation):
        return Perturbation({x: Region(X, thing(x).to_array()[places]) for x in X}, space=X)
    if isinstance(thing, Region | Classifier):
        return type(thing)(X, thing.to_array()[places])
    return (
        Sample(X, thing)
        if isinstance(thing, Sample)
        else LabeledDistribution(X, dict(thing.items()))
    )


def _moves(h: Classifier, U: Perturbation, data: Data) -> list[tuple[Hashable, Hashable]]:
    return [(x, z) for (x, _), z in attacks(h, U, data).items()]


def _gadget(gadget: Family, names: Sequence[str], title: str, note: str) -> Board:
    """The signs of s alternate, and s′ differs from s on the last copy."""
    j, U = 2 * len(gadget.concepts) // 3, gadget.U
    c, guess, D = gadget.concepts[j], gadget.concepts[j ^ 1], gadget.distributions[j]
    points = [(name, i) for i in range(len(U.space) // len(names)) for name in names]
    rows = [("$D_s$", D), ("U", U), ("$c_s$", c), ("$c_{s'}$", guess)]
    notes = [note, "s′ guesses wrong on the last copy, and is attacked there"]
    return _board(points, rows, title, notes, _moves(guess, U, D))


def _family(family: Family) -> Board:
    """A user's own."""
    found = NamedRows([("D", family.distributions[0]), ("U", family.U), ("c", family.concepts)])
    note = f"D is the first of {plural(len(family.distributions), 'distribution')}"
    return replace(found.board(), notes=[note, *found.notes], colored=False)


def _private_points(family: Family) -> Board:
    """The points x, and the private points of a few of the sets B."""
    count, U, D = len(family.concepts), family.U, family.distributions[0]
    concepts = [family.concepts[j] for j in spaced(count, _CONCEPTS if count <= _CONCEPTS else 4)]
    private = [list(h.region(-1)) for h in concepts]
    sets = [rf"\{{{_subset(z[2] for z in zs)}\}}" if zs else r"\emptyset" for zs in private]
    points = [x for x in U.space if not _is_private(x)] + [z for zs in private for z in zs]
    rows: list[tuple[str, Any]] = [(f"$D_{{{sets[0]}}}$", D), ("U", U)]
    rows += [(f"$h_{{{B}}}$", h) for B, h in zip(sets, concepts, strict=True)]
    notes = [
        "the concept of a set B is − only on B's own points z, so it is attacked exactly on B",
        "the arrows attack the last concept",
        *[f"{len(concepts)} of the {count:,} concepts are drawn"] * (len(concepts) < count),
    ]
    title = "VC dimension 1, with any pattern of robust losses"
    if len({*map(len, private)}) == 1:
        title = "VC dimension 1, and no proper learner"
    return _board(points, rows, title, notes, _moves(concepts[-1], U, D))


def _learner_game(game: LearnerGame) -> Board:
    """The first pair of groups. Each is sorted so that the nested mistakes lie together."""
    u, U, (*hs, target) = game.u, game.U, game.hypotheses
    wrong = [disagreement(h, target) for h in hs]
    depths = np.sum([region.to_array() for region in wrong], axis=0)
    plus, minus = (
        (start + np.argsort(depths[start : start + u], kind="stable")).tolist()
        for start in (0, game.pairs * u)
    )
    xs = ("x+", 0), ("x-", 0)
    rows: list[tuple[str, Any]] = [("U", U)] * (2 * u + 2 <= NAMED)
    rows += [(f"$U({str(_name(x))[1:-1]})$", U(x)) for x in xs]
    rows += [(f"$h_{_script(t)}$", h) for t, h in enumerate(hs, 1)] + [("$h^*$", target)]
    rows += [(rf"$\mathrm{{DIS}}_{_script(t)}$", R) for t, R in enumerate(wrong, 1)]
    notes = [
        f"pair 1 of {game.pairs:,}: two groups of {u:,} points, side by side",
        f"each hypothesis keeps {game.epsilon / 2} of the mistakes of the one before",
    ]
    title = "Many learner calls (MHS20, Theorem 3.5)"
    board = _board([xs[0], *plus, *minus[::-1], xs[1]], rows, title, notes)
    blank = dict.fromkeys(range(2 * u + 2) if 2 * u + 2 <= NAMED else (), "")
    ends = {i: board.names[i] for i in (0, 2 * u + 1)}
    groups = {1 + u // 2: Latex("$G_1^+$"), u + (u + 1) // 2: Latex("$G_1^-$")}
    return replace(board, names=blank | ends | groups)


def _oracle_game(game: OracleGame) -> Board:
    """Beside the target is a threshold that is wrong on one point."""
    U, S, k = game.U, game.S, game.k
    near = game.hypotheses[k if game.order[k] != "x0" else k + 2]
    rows = [("S", S), ("U", U), ("$Z_0$", U("x0") - {"x0"}), ("$Z_1$", U("x1") - {"x1"})]
    rows += [("$c_b$", game.target), ("h", near)]
    notes = [
        "the points are in the hidden order φ, and h is another of its thresholds",
        "an answer of the oracle shows the side of one point",
    ]
    title = "Many oracle calls (MHS20, Claim 4.2)"
    return _board(game.order, rows, title, notes, _moves(near, U, S))
