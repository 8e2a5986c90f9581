"""A file that is not as `save` wrote it is read rightly, or refused with its cause."""

import base64
import json
import pickle
import zlib

import pytest

import finite_robust as fr
from tests.instances import refused, seeded
from tests.storage import kept

GOOD = kept.FILE.read_bytes()


@pytest.fixture
def load(tmp_path):
    def from_bytes(octets):
        (tmp_path / "given.json").write_bytes(octets)
        return fr.load(tmp_path / "given.json")

    return from_bytes


def document(node=1, spaces=({"line": 3},), **changes):
    fields = {"format": "finite_robust", "version": 1, "spaces": spaces, "objects": {"it": node}}
    return json.dumps(fields | changes).encode()


def on_line(kind, **fields):
    return document({kind: {"space": 0, **fields}})


def packed(*octets):
    return base64.b64encode(zlib.compress(bytes(octets))).decode()


def sparse(lengths, steps):
    arrays = ({"type": "int8", "data": packed(*values)} for values in (lengths, steps))
    return {"sparse": dict(zip(["lengths", "steps"], arrays, strict=True))}


def labeled(key, *pairs):
    return [{"label": label, key: value} for label, value in pairs]


def hypotheses(*pairs):
    return on_line("HypothesisClass", members=2, labels=labeled("rows", *pairs), elsewhere=-1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_that_an_editor_saved_again_reads_the_same(load, encoding):
    assert load(GOOD.decode().replace("\n", "\r\n").encode(encoding)) == load(GOOD)


def test_the_order_of_keys_and_of_named_points_is_free(load):
    assert load(json.dumps(json.loads(GOOD), sort_keys=True).encode()) == load(GOOD)
    D = load(on_line("Distribution", points=[2, 0], weights=[1, 3], total=4))["it"]
    assert fr.Distribution(fr.line(3), ["3/4", 0, "1/4"]) == D


def test_packed_forms_mean_what_the_manual_says(load):
    expected = fr.Perturbation({0: [0, 2], 1: [], 2: [1]})
    for relation in [{"bits": packed(0b101, 0, 0b010)}, sparse([2, 0, 1], [0, 2, 255])]:
        assert load(on_line("Perturbation", relation=relation))["it"] == expected


REFUSED = {
    "it is empty": b" \n",
    "cut short": GOOD[:-20],
    "not Unicode text": pickle.dumps(fr.line(3)),
    "not a file of fr.save": b'{"cells": []}',
    "version 2 .* newer": document(version=2, novelty=1),
    "not True": document(version=True),
    "'note' is unknown": document(note="mine"),
    "'it' occurs twice": document().replace(b'"it"', b'"it": 0, "it"'),
    "nested too deeply": b"[" * 100_000,
    "reads as inf": document(1.5).replace(b"1.5", b"1e999"),
    "reads as nan": document(float("nan")),
    "'it' is damaged: the key 'eval' is unknown": document({"eval": "1"}),
    "the key 1.0 occurs twice": document({"dict": [[1, 2], [1.0, 3]]}),
    "'1/0' is not a fraction": document({"fraction": "1/0"}),
    "space 0 is damaged: the points 1 and True are equal": document(1, [{"points": [1, True]}]),
    "no space 1": document({"Space": 1}),
    "'points' is missing": on_line("Region"),
    "3 is not a point": on_line("Region", points=[3]),
    "past the last": on_line("Region", points={"bits": packed(8)}),
    "does not hold the 1 bytes": on_line("Region", points={"bits": packed(*[0] * 10**5)}),
    "corrupt": on_line("Region", points={"bits": "AAAA"}),
    "no value for 1": on_line("Perturbation", relation={"targets": [[0, []]]}),
    "must increase": on_line("Perturbation", relation=sparse([2, 0, 0], [1, 0])),
    "outside the 3 points": on_line("Perturbation", relation=sparse([1, 0, 0], [3])),
    "and another one": on_line("Classifier", labels=labeled("points", (1, [0]), (2, [0]))),
    "label 1 occurs twice": on_line("Classifier", labels=labeled("points", (1, [0]), ("+", [1]))),
    "member of the class occurs twice": hypotheses((1, [[0], [0]])),
    "two labels": hypotheses((1, [[0], []]), (2, [[0], [1]])),
    "sum to 2, not to the total 3": on_line("Distribution", total=3, points=[0], weights=[2]),
    "at least 1, not -1": on_line("Distribution", total=1, points=[0, 1], weights=[2, -1]),
    "point 0 occurs twice": on_line("Distribution", total=2, points=[0, 0], weights=[1, 1]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, cause):
    with refused(f"cannot load .*given.json: .*{cause}"):
        load(REFUSED[cause])


@pytest.mark.parametrize("limit", ["points", "edges", "entries", "hypotheses"])
def test_loading_keeps_to_the_limits(limit):
    with fr.limits(**{limit: 1000}), pytest.raises(fr.TooLargeError, match=limit):
        fr.load(kept.FILE)


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


ODD = [None, True, -1, 0, 1, 2, 10**30, 0.5, "", "+", "l2", "int64", "float16", [], {}, [[]]]


def damaged(rng):
    """One object of the kept file, with one node replaced, removed or repeated."""
    tree = json.loads(GOOD)
    name = rng.choice(list(tree["objects"]))
    tree["objects"] = {name: tree["objects"][name]}
    places = list(_places(tree["objects"] if rng.random() < 0.85 else tree["spaces"]))
    (node, key), (other, other_key) = rng.choice(places), rng.choice(places)
    action = rng.random()
    if action < 0.15:
        del node[key]
    elif action < 0.3 and isinstance(node, list):
        node.append(node[key])
    else:
        node[key] = rng.choice([rng.choice(ODD), json.loads(json.dumps(other[other_key]))])
    return json.dumps(tree).encode()


def flipped(rng):
    place = rng.randrange(len(GOOD))
    return GOOD[:place] + bytes([GOOD[place] ^ 1 << rng.randrange(8)]) + GOOD[place + 1 :]


@pytest.mark.parametrize(("damage", "count"), [(damaged, 300), (flipped, 40)])
def test_damage_is_refused_or_gives_sound_objects(load, tmp_path, damage, count):
    rng, refusals = seeded(count), 0
    for _ in range(count):
        try:
            objects = load(damage(rng))
        except (fr.InvalidInputError, fr.TooLargeError):
            refusals += 1
            continue
        fr.save(tmp_path / "again.json", extra=0, **objects)
        assert fr.load(tmp_path / "again.json") == {"extra": 0, **objects}
    assert refusals > count / 2
