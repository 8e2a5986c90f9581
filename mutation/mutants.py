"""mutmut's mutants of a file, and the rule that sets aside those of mere wording."""

import ast
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile
from pathlib import Path

import libcst
from mutmut.mutation.file_mutation import create_mutations

_PROSE = re.compile(r"(?!\().*(\w [a-z]{2}|\b[a-z]{2,} \w)")
"""Two words in a row, unless it is SMT-LIB."""
_NAMERS = re.compile(r"expect|exact|fraction|rate|whole|within|read_\w+|require_\w+|.*[Pp]rogress")
"""Functions whose string arguments only name things, in an error or a progress bar."""
_CONTEXT = 12


@dataclass(frozen=True)
class Mutant:
    file: Path
    name: str
    """The function and the change. It has no line number, so it outlives edits nearby."""
    source: str
    function: ast.FunctionDef
    """As it was. For a nested function, the outermost one."""
    version: int
    """A checksum of the function."""
    lines: range
    """The statement that was changed."""
    is_wording: bool


def mutants(file: Path) -> Iterator[Mutant]:
    text = _Text(file.read_text(encoding="utf-8"))
    functions, wording = dict(_functions(text.tree)), [*map(text.span, _wording(text.tree))]
    seen: Counter[str] = Counter()
    # mutmut passes over decorated functions, so it is shown the decorators as comments.
    module, mutations, *_ = create_mutations(str(file), re.sub(r"(?m)^( *)@", r"\1#", text.source))
    for mutation in mutations:
        span = mutation.source_span
        if span is None or type(mutation.contained_by_top_level_function) is not libcst.FunctionDef:
            continue
        title, function = next(f for f in functions.items() if span.start_line in _lines(f[1]))
        start = text.starts[span.start_line - 1] + span.start_column
        end = text.starts[span.end_line - 1] + span.end_column
        code = _code(module, mutation.original_node, mutation.mutated_node, span.start_column)
        low, high, new = _narrowed(text.source[start:end], code)
        low, high = start + low, start + high
        seen[name := f"{file.stem}.{title}: {text.change(low, high, new)}"] += 1
        yield Mutant(
            file,
            name if seen[name] == 1 else f"{name} #{seen[name]}",
            text.source[:low] + new + text.source[high:],
            function,
            zlib.crc32(text.source[slice(*text.span(function))].encode()),
            _statement(function, span.start_line),
            any(first <= low and high <= last for first, last in wording),
        )


class _Text:
    def __init__(self, source: str) -> None:
        self.source, self.tree, self._lines = source, ast.parse(source), source.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        def offset(line: int, byte: int | None) -> int:
            return self.starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())

        return offset(node.lineno, node.col_offset), offset(_lines(node)[-1], node.end_col_offset)

    def change(self, low: int, high: int, new: str) -> str:
        before = self.source[low - _CONTEXT : low].rpartition("\n")[2]
        after = self.source[high : high + _CONTEXT].partition("\n")[0]
        old, new = (" ".join(part.split())[: 3 * _CONTEXT] for part in (self.source[low:high], new))
        return f"{before}⟦{old}→{new}⟧{after}".strip()


def _code(module: libcst.Module, old: libcst.CSTNode, node: libcst.CSTNode, column: int) -> str:
    """What stands in the old node's span, which has neither its parentheses nor its indentation."""
    if (outer := len(getattr(old, "lpar", ()))) and not isinstance(node, libcst.Tuple):
        lpar, rpar = getattr(node, "lpar", ()), getattr(node, "rpar", ())
        node = node.with_changes(lpar=lpar[outer:], rpar=rpar[:-outer])
    code = module.code_for_node(node).strip()
    return code.replace("\n", "\n" + " " * column) if isinstance(node, libcst.Match) else code


def _narrowed(old: str, new: str) -> tuple[int, int, str]:
    """The part of `old` that differs, in whole words, and what takes its place."""
    a, b = (re.findall(r"\w+|\s+|.", code) for code in (old, new))
    head = sum(takewhile(bool, map(str.__eq__, a, b)))
    tail = sum(takewhile(bool, map(str.__eq__, a[head:][::-1], b[head:][::-1])))
    kept = "".join(b[head : len(b) - tail])
    return len("".join(a[:head])), len("".join(a[: len(a) - tail])), kept


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _functions(tree: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in tree.body:
        prefix, body = (f"{node.name}.", node.body) if type(node) is ast.ClassDef else ("", [node])
        yield from ((prefix + f.name, f) for f in body if isinstance(f, ast.FunctionDef))


def _statement(function: ast.FunctionDef, line: int) -> range:
    statements = (_lines(node) for node in ast.walk(function) if isinstance(node, ast.stmt))
    return min((lines for lines in statements if line in lines), key=len)


def _wording(tree: ast.Module) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            yield node.exc
        elif isinstance(node, ast.Call) and _NAMERS.fullmatch(ast.unparse(node.func)):
            yield from filter(_is_text, node.args)
        elif isinstance(node, ast.Constant) and _is_text(node) and _PROSE.match(str(node.value)):
            yield node


def _is_text(node: ast.expr) -> bool:
    return type(node) is ast.JoinedStr or (type(node) is ast.Constant and type(node.value) is str)
