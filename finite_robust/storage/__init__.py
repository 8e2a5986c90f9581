"""Objects as JSON files and as Python source. docs/saving.md fixes the format of the files."""

from finite_robust.storage.files import load, save
from finite_robust.storage.source import assignments

__all__ = ["assignments", "load", "save"]
