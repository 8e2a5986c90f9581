"""Paths as users type them, and replacing a file in one step."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from finite_robust.errors import InvalidInputError
from finite_robust.formatting.text import brief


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
