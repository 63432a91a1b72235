"""What the engine gives every program."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # `lib.rs` gives these their values.
    _hash: Any = None
    _id: Any = None
    _print: Any = None

# Each object that has been asked for its id, with that. It is kept, so that no other takes its place.
_ids: dict[int, tuple[int, Any]] = {}


def _host(request: str) -> str:
    # Monty's own way to call its host suspends the program, which it cannot do inside `key=`, `map`
    # or `__repr__`. Only `print` reaches the host at once, and only an exception can come back.
    try:
        _print(request)
    except OSError as reply:
        return reply.args[0]
    raise RuntimeError("the host did not reply")


def id(thing: Any) -> int:
    """Monty's own is where the object lies, which differs from run to run."""
    return _ids.setdefault(_id(thing), (len(_ids) + 1, thing))[0]


def hash(thing: Any) -> int:
    """Monty's own is made from where an object lies."""
    number = _hash(thing)
    if thing is None or isinstance(thing, (str, bytes, int, float)):
        return number
    if isinstance(thing, tuple):
        return _hash(tuple([hash(item) for item in thing]))
    if isinstance(thing, frozenset):
        return _hash(sum([hash(item) for item in thing]) % (1 << 61))
    if hasattr(thing, "__hash__"):
        return thing.__hash__()
    if hasattr(thing, "__dataclass_fields__"):
        return hash(tuple([getattr(thing, name) for name in thing.__dataclass_fields__]))
    return id(thing)


class object:
    """Monty has no instance of its own, and `TOP = object()` is a common way to make a mark."""
