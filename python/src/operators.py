"""The operators, where Monty's differ from Python's. `rewrite.rs` sends a script's here."""

from __future__ import annotations

from typing import Any

_OPERATORS: dict[str, Any] = {
    "+": lambda left, right: left + right,
    "-": lambda left, right: left - right,
    "*": lambda left, right: left * right,
    "|": lambda left, right: left | right,
    "&": lambda left, right: left & right,
    "^": lambda left, right: left ^ right,
    "<": lambda left, right: left < right,
    ">": lambda left, right: left > right,
    "<=": lambda left, right: left <= right,
    ">=": lambda left, right: left >= right,
}


def _operate(sign: str, left: Any, right: Any) -> Any:
    try:
        return _OPERATORS[sign](left, right)
    except TypeError:
        if isinstance(left, bool) or isinstance(right, bool):
            return _OPERATORS[sign](_as_number(left), _as_number(right))
        if isinstance(left, dict) and isinstance(right, dict) and sign == "|":
            return {**left, **right}
        if isinstance(left, (set, frozenset)) and isinstance(right, (set, frozenset)) and sign[0] in "<>":
            is_within = left.issubset(right) if sign[0] == "<" else right.issubset(left)
            return is_within and (sign[-1] == "=" or len(left) != len(right))
        raise


def _update(sign: str, left: Any, right: Any) -> Any:
    """`left sign= right`, which changes a collection in place."""
    if isinstance(left, set) and isinstance(right, (set, frozenset)):
        if sign == "|":
            left.update(right)
        else:
            result = _operate(sign, left, right)
            left.clear()
            left.update(result)
    elif isinstance(left, dict) and sign == "|":
        left.update(right)
    elif isinstance(left, list) and sign == "+":
        left.extend(right)
    elif sign == "+" and not isinstance(left, int):
        left += right
    else:
        return _operate(sign, left, right)
    return left


def _as_number(thing: Any) -> Any:
    return int(thing) if isinstance(thing, bool) else thing


def sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + _as_number(item)
    return start
