"""The instructions that only turn values into values. `bytecode` has the names and the jumps."""

from __future__ import annotations

import dis
from typing import Any

from finite_robust.checking.solver.front import operators
from finite_robust.checking.solver.front.collecting import as_dict, as_sequence, as_set, unpacked
from finite_robust.checking.solver.front.expressions import formatted, starred
from finite_robust.checking.solver.front.families import listed, segments
from finite_robust.checking.solver.front.trace import Unsupported, current
from finite_robust.checking.solver.front.values import decided

_SIGNS = {"UNARY_NOT": "not", "UNARY_NEGATIVE": "-", "UNARY_INVERT": "~", "UNARY_POSITIVE": "+"}


class Stack:
    _stack: list[Any]

    def _push(self, *values: Any) -> None:
        self._stack += values

    def _pop(self, count: Any) -> list[Any]:
        start = len(self._stack) - count
        values, self._stack[start:] = self._stack[start:], []
        return values

    def _POP_TOP(self, step: dis.Instruction) -> None:
        self._pop(1)

    def _COPY(self, step: Any) -> None:
        self._push(self._stack[-step.arg])

    def _SWAP(self, step: Any) -> None:
        stack = self._stack
        stack[-1], stack[-step.arg] = stack[-step.arg], stack[-1]

    def _LOAD_CONST(self, step: dis.Instruction) -> None:
        self._push(step.argval)

    def _UNARY(self, step: dis.Instruction) -> None:
        self._push(operators.unary(_SIGNS[step.opname], self._stack.pop()))

    _UNARY_NOT = _UNARY_NEGATIVE = _UNARY_INVERT = _UNARY_POSITIVE = _UNARY

    def _BINARY_OP(self, step: dis.Instruction) -> None:
        work = operators.in_place if step.argrepr.endswith("=") else operators.binary
        self._push(work(step.argrepr.rstrip("="), *self._pop(2)))

    def _COMPARE_OP(self, step: dis.Instruction) -> None:
        signs = {"IS_OP": ("is", "is not"), "CONTAINS_OP": ("in", "not in")}.get(step.opname)
        self._push(operators.compare(signs[step.argval] if signs else step.argval, *self._pop(2)))

    _IS_OP = _CONTAINS_OP = _COMPARE_OP

    def _BINARY_SUBSCR(self, step: dis.Instruction) -> None:
        self._push(operators.subscript(*self._pop(2)))

    def _BUILD_SLICE(self, step: dis.Instruction) -> None:
        self._push(slice(*map(decided, self._pop(step.arg or 2))))

    def _BINARY_SLICE(self, step: dis.Instruction) -> None:
        self._BUILD_SLICE(step)
        self._BINARY_SUBSCR(step)

    def _STORE_SUBSCR(self, step: dis.Instruction) -> None:
        value, container, key = self._pop(3)
        operators.store_item(container, key, value)

    def _BUILD_TUPLE(self, step: dis.Instruction) -> None:
        self._push(tuple(self._pop(step.arg)))

    def _BUILD_LIST(self, step: dis.Instruction) -> None:
        self._push(current().own(self._pop(step.arg)))

    def _BUILD_SET(self, step: dis.Instruction) -> None:
        self._push(as_set(listed(self._pop(step.arg)), one_by_one=True))

    def _BUILD_MAP(self, step: Any) -> None:
        flat = self._pop(2 * step.arg)
        self._push(as_dict(listed(zip(flat[::2], flat[1::2], strict=True))))

    def _BUILD_CONST_KEY_MAP(self, step: dis.Instruction) -> None:
        keys = self._stack.pop()
        self._push(as_dict(listed(zip(keys, self._pop(step.arg), strict=True))))

    def _BUILD_STRING(self, step: dis.Instruction) -> None:
        self._push("".join(self._pop(step.arg)))

    def _FORMAT_VALUE(self, step: Any) -> None:
        spec = self._stack.pop() if step.arg & 4 else ""
        self._push(formatted(self._stack.pop(), ("", "s", "r", "a")[step.arg & 3], spec))

    def _LIST_TO_TUPLE(self, step: dis.Instruction) -> None:
        self._push(as_sequence(tuple, segments(self._stack.pop())))

    def _LIST_APPEND(self, step: Any) -> None:
        item = self._stack.pop()
        more = segments(item) if step.opname in ("LIST_EXTEND", "SET_UPDATE") else listed([item])
        parts = [*segments(self._stack[-step.arg]), *more]
        self._stack[-step.arg] = as_set(parts) if "SET" in step.opname else as_sequence(list, parts)

    _LIST_EXTEND = _SET_ADD = _SET_UPDATE = _LIST_APPEND

    def _MAP_ADD(self, step: Any) -> None:
        key, value = self._pop(2)
        self._stack[-step.arg][decided(key)] = value

    def _DICT_UPDATE(self, step: Any) -> None:
        more = self._stack.pop()
        if type(more) is not dict or (
            step.opname == "DICT_MERGE" and more.keys() & self._stack[-step.arg]
        ):
            raise Unsupported("it passes arguments by name from an unknown")
        self._stack[-step.arg].update(more)

    def _UNPACK_SEQUENCE(self, step: Any) -> None:
        self._push(*reversed(unpacked(self._stack.pop(), step.arg)))

    def _UNPACK_EX(self, step: Any) -> None:
        after, before = divmod(step.arg, 256)
        self._push(
            *reversed(unpacked(starred(self._stack.pop(), before, after), before + 1 + after))
        )
