"""What is saved comes back equal, and a save that fails changes nothing."""

import json
import os
import stat
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import finite_robust as fr
from tests import instances
from tests.instances import refused, seeded
from tests.storage import kept


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.json"


def again(path, **objects):
    fr.save(path, **objects)
    return fr.load(path)


def test_the_file_of_version_1_is_read_for_good():
    loaded, expected = fr.load(kept.FILE), kept.small() | kept.packed()
    assert loaded == expected
    assert list(map(repr, loaded.items())) == list(map(repr, expected.items()))


def test_every_kind_comes_back_equal_and_in_strict_json(path):
    objects = kept.small() | kept.packed()
    loaded = again(path, **objects)
    assert loaded == objects
    assert repr(loaded) == repr(objects)
    assert json.loads(path.read_bytes(), parse_constant=pytest.fail)["version"] == 1


@pytest.mark.parametrize("size", [1, 13, 64, 65, 128, 129, 4097])
def test_each_representation_comes_back_as_its_model(path, size):
    rng, X, labels = seeded(size), fr.line(size), [-1, 1, "cat"]
    answers = instances.answers(rng, X, labels)
    masses = instances.masses(rng, answers, labels, largest=rng.choice([1, 9, 2**70]))
    h, P = instances.classifier(X, answers), fr.LabeledDistribution(X, masses)
    made = [instances.perturbation(rng, size, kind) for kind in ("listed", "ball", "mixture")]
    H = fr.HypothesisClass(X, [h, fr.selective(h, made[0][0])])
    objects = {"h": h, "P": P, "H": H, "S": P.sample(3 * size, rng=0), "U": [U for U, _ in made]}
    loaded = again(path, **objects)
    assert instances.answers_of(loaded["h"]) == answers
    assert dict(loaded["P"].items()) == masses
    assert list(map(instances.rows_of, loaded["U"])) == [rows for _, rows in made]
    assert loaded == objects
    assert [hash(loaded[name]) for name in "hPHS"] == [hash(objects[name]) for name in "hPHS"]


def test_equal_spaces_keep_their_kinds_and_are_stored_once(path):
    spaces = [fr.line(2), fr.Space([0, 1]), fr.Space([False, True]), fr.Space([0, 1])]
    assert repr(again(path, spaces=spaces)["spaces"]) == repr(spaces)
    assert len(json.loads(path.read_text())["spaces"]) == 3


def test_thousands_of_digits_stay_exact(path):
    p = Fraction(1, 7**6000)
    objects = {"D": fr.Distribution(fr.line(2), [p, 1 - p]), "p": p, "n": -(10**5000)}
    assert again(path, **objects) == objects


def test_numpy_scalars_and_any_name_are_saved(path):
    objects = {"path": np.int64(3), "a b": np.float64(0.5), "format": np.True_}
    fr.save(str(path), **objects)
    assert repr(fr.load(str(path))) == "{'path': 3, 'a b': 0.5, 'format': True}"


def test_structured_objects_stay_small(path):
    X = fr.grid(1000, 1000)
    U = fr.ball(X, 30, "l2").overlap()  # too many edges to list
    objects = {"U": U, "D": fr.uniform(X), "H": fr.neighborhoods(fr.ball(fr.line(75_000), 1))}
    assert again(path, **objects) == objects
    assert path.stat().st_size < 10_000


def cyclic():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (fr.Space([object()]), "cannot save X: a file cannot hold the object"),
        (fr.Space([b"a"]), "bytes"),
        (fr.Space([namedtuple("Pair", "a b")(1, 2)]), "Pair"),
        (fr.Classifier(fr.line(1), [Decimal("0.5")]), "Decimal"),
        (fr.law(lambda rng: 1), r"dict\(law\)"),
        ("\ud83d\ude00", "surrogate"),
        (cyclic(), "contains itself"),
    ],
    ids=range(7),
)
def test_a_refused_value_leaves_the_old_file(path, value, cause):
    fr.save(path, old=1)
    with refused(cause):
        fr.save(path, X=value)
    assert (fr.load(path), os.listdir(path.parent)) == ({"old": 1}, [path.name])


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_other(path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    fr.save(path, old=1)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        fr.save(path, new=2)
    assert (fr.load(path), os.listdir(path.parent)) == ({"old": 1}, [path.name])


def test_saving_again_keeps_a_link_and_the_permissions(path):
    fr.save(path, n=1)
    path.chmod(0o600)
    link = path.with_name("link.json")
    link.symlink_to(path)
    fr.save(link, n=2)
    assert (fr.load(path), stat.S_IMODE(path.stat().st_mode)) == ({"n": 2}, 0o600)


def test_wrong_calls_are_explained(path):
    for arguments in [(path,), (path, fr.line(2))]:
        with refused("give each object a name"):
            fr.save(*arguments)
    with refused("a file's path"):
        fr.save(fr.line(2), path)
    with refused("not a plain file"):
        fr.save(path.parent, n=1)
    with pytest.raises(FileNotFoundError, match="absent.work.json"):
        fr.save(path.parent / "absent" / "work.json", n=1)


@pytest.mark.parametrize("write", [fr.demo("overlap").to_notebook, lambda to: fr.save(to, n=1)])
def test_a_path_that_is_no_file_is_named_and_nothing_is_written(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    Path("loop").symlink_to("loop")
    for path in ("", ".", "new/", "loop", "a\0b", 3):
        with refused("file"):
            write(path)
    for path in ("file/work", "~no such user/work"):
        with pytest.raises(OSError, match=path):
            write(path)
    assert sorted(os.listdir()) == ["file", "loop"]
    monkeypatch.setenv("HOME", str(tmp_path))
    write("~/work")
    assert Path("work").read_text().startswith("{")
