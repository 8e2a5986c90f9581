"""`save` and `load`: the file around the values, its path, and replacing it in one step."""

import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief
from finite_robust.storage.json_nodes import keyed, listed, once_each
from finite_robust.storage.reader import Reader
from finite_robust.storage.writer import Writer

_FORMAT, _VERSION = "finite_robust", 1
_WIDTH = 100


def save(path: str | os.PathLike[str], /, *unnamed: object, **objects: object) -> None:
    """Write named objects to a JSON file, which `load` gives back equal.

    They are spaces, regions, perturbations, classifiers, classes and data; None, numbers, fractions
    and strings; and lists, tuples, sets and dicts of those. Anything else is refused, also as a
    point or label. An existing file is replaced in one step, and stays as it was if saving fails.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "lecture.json")
    ...     fr.save(path, h=fr.Classifier(fr.line(3), "-+⊥"), rounds=2)
    ...     fr.load(path)
    {'h': Classifier(line(3), '-+⊥'), 'rounds': 2}
    """
    target = read_path(path)
    if unnamed or not objects:
        raise InvalidInputError(
            "give each object a name, as in fr.save(path, U=U, h=h), or fr.save(path, **a_dict)"
        )
    writer, nodes = Writer(), {}
    for name, value in objects.items():
        with _blaming(f"cannot save {name}"):
            nodes[name] = writer.value(value)
    document = {"format": _FORMAT, "version": _VERSION, "spaces": writer.spaces, "objects": nodes}
    try:
        octets = f"{_laid_out(document, '', _WIDTH)}\n".encode()
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise InvalidInputError(f"cannot save a string with the surrogate {character!r}") from None
    replace_file(target, octets)


def load(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The objects that `save` wrote, by name. It runs no code, and keeps to `limits`.

    A file that is damaged, foreign or from a newer version is an `InvalidInputError`.
    """
    source = read_path(path)
    octets, reader, objects = source.read_bytes(), Reader(), {}
    with _blaming(f"cannot load {source}"):
        spaces, nodes = _contents(_parsed(octets))
        for place, node in enumerate(spaces):
            with _blaming(f"space {place} is damaged"):
                reader.add_space(node)
        for name, node in nodes.items():
            with _blaming(f"{brief(name)} is damaged"):
                objects[name] = reader.value(node)
    return objects


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{place}: {error}") from None
    except RecursionError:
        raise InvalidInputError(f"{place}: it is nested too deeply") from None


def _laid_out(node: object, indent: str, room: int) -> str:
    """JSON with a line for whatever fits on one, and for a list of scalars or a very long one."""
    flat = json.dumps(node, ensure_ascii=False)
    inner = indent + "  "
    if len(flat) <= room:
        return flat
    if isinstance(node, dict):
        heads = [f"{inner}{json.dumps(key, ensure_ascii=False)}: " for key in node]
        lines = (
            head + _laid_out(value, inner, _WIDTH - len(head))
            for head, value in zip(heads, node.values(), strict=True)
        )
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(node, list) and len(node) <= 1024 and {list, dict} & set(map(type, node)):
        lines = (inner + _laid_out(item, inner, _WIDTH - len(inner)) for item in node)
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return flat


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    once_each((key for key, _ in pairs), "the key")
    return dict(pairs)


def _parsed(octets: bytes) -> object:
    if not octets.strip():
        raise InvalidInputError("it is empty")
    try:
        return json.loads(octets, object_pairs_hook=_without_repeats)
    except InvalidInputError:
        raise
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"it is not Unicode text, or is cut short ({error})") from None
    except ValueError as error:
        raise InvalidInputError(f"it is not JSON, or is cut short ({error})") from None


def _contents(document: object) -> tuple[list[Any], dict[str, Any]]:
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InvalidInputError(f'it is not a file of fr.save: it lacks "format": "{_FORMAT}"')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InvalidInputError(
            f"its version must be a whole number from 1 on, not {brief(version)}"
        )
    if version > _VERSION:
        raise InvalidInputError(
            f"it has version {version} of the format, which is newer than this library's "
            f"{_VERSION}: upgrade finite_robust"
        )
    _, _, spaces, nodes = keyed(document, "format", "version", "spaces", "objects")
    if not isinstance(nodes, dict):
        raise InvalidInputError(f'"objects" must map names to values, unlike {brief(nodes)}')
    return listed(spaces, '"spaces"'), nodes


def read_path(path: object) -> Path:
    """The path of a file, which need not exist. ~ is the home folder."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or "\0" in text:
        raise InvalidInputError(f"the first argument must be a file's path, not {brief(path)}")
    text = os.path.expanduser(text)  # unlike Path's, it leaves the ~ of an unknown user
    # Path would drop the slash of "notes/", and so make a file of it.
    if not os.path.basename(text) or os.path.isdir(text):
        raise InvalidInputError(f"{brief(text)} is not a plain file: give the name of a file")
    return Path(text)


def replace_file(path: Path, octets: bytes) -> None:
    """Write beside the file and rename, so that a reader sees the old one or the new one."""
    target = Path(os.path.realpath(path))
    exists = os.path.lexists(target)
    if exists and not target.is_file():
        raise InvalidInputError(f"{path} is not a plain file: give the name of a file to write")
    if exists and not os.access(target, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if exists:
                shutil.copymode(target, draft)
            file.write(octets)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):  # it was renamed, or never made
            draft.unlink()
