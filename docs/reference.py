"""Prints reference.md from the docstrings: `python docs/reference.py > docs/reference.md`."""

import inspect
import re
from collections import defaultdict

import finite_robust as fr

TOPICS = {
    "core": "Objects",
    "robustness": "Robustness",
    "dimensions": "Dimensions",
    "chance": "Chance",
    "learning": "Learners",
    "boosting": "Boosting",
    "reductions": "Reductions",
    "checking": "Claims",
    "tables": "Showing and saving",
    "display": "Showing and saving",
    "storage": "Showing and saving",
    "lessons": "Lessons",
    "ceilings": "Limits and errors",
    "errors": "Limits and errors",
}
HEADER = """# Reference

Each public name with the first paragraph of its docstring. `help(fr.NAME)` gives the rest: the
assumptions, the cost and an example. BMSZ22 and MHS20 are the [two papers](statements.md).
[reference.py](reference.py) writes this page."""


def summary(value):
    return " ".join((inspect.getdoc(value) or "").split("\n\n")[0].split())


def parameters(function):
    """The signature without its types, which would hide the names."""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty)
        for p in signature.parameters.values()
        if p.name not in ("self", "cls")
    ]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    return re.sub(r"<function (\w+) at \w+>", r"\1", text)


def public_parent(cls):
    return next((base for base in cls.__mro__[1:] if base.__name__ in fr.__all__), object)


def members(cls):
    """The documented methods and properties of this library that a public parent does not list."""
    parent = public_parent(cls)
    for name in sorted(set(dir(cls)) - set(dir(parent))):
        member = getattr(cls, name)
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        ours = str(getattr(function, "__module__", "")).startswith("finite_robust")
        if ours and not name.startswith("_") and inspect.isroutine(function) and summary(member):
            call = parameters(member) if inspect.isroutine(member) and callable(member) else ""
            yield f"  - `.{name}{call}`: {summary(member)}"


def entry(name, value):
    if inspect.isclass(value):
        parent = public_parent(value)
        kind = "" if parent is object else f" (a `{parent.__name__}`)"
        return "\n".join([f"- **`{name}`**{kind}: {summary(value)}", *members(value)])
    call = parameters(value) if callable(value) else ""
    return f"- **`{name}{call}`**: {summary(value)}"


def page():
    sections = defaultdict(list, {topic: [] for topic in TOPICS.values()})
    for name in sorted(fr.__all__, key=lambda name: (name.lower(), name)):
        value = getattr(fr, name)
        if inspect.ismodule(value):
            names = sorted(value.__all__, key=lambda name: (name.lower(), name))
            sections[f"`fr.{name}`"] = [entry(n, getattr(value, n)) for n in names]
        else:
            sections[TOPICS[value.__module__.split(".")[1]]].append(entry(name, value))
    body = (f"## {topic}\n\n" + "\n".join(entries) for topic, entries in sections.items())
    return "\n\n".join([HEADER, *body])


if __name__ == "__main__":
    print(page())
