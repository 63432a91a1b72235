"""All that a script can use. The editor's help and the reference in the docs are made from this file.

Each object is only a number by which the host knows a thing. Reading an attribute or calling a
method asks the host.
"""

from __future__ import annotations

import json as _json
from collections import deque as _deque
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    def _host(request: str) -> str: ...


class Module:
    """The whole program."""

    functions: tuple[Function, ...]
    """The functions that have a body."""
    variables: tuple[Value, ...]
    """The global variables."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __repr__(self) -> str:
        return "<module>"

    def lookup(self, name: str) -> Any:
        """The function or global variable with this name, or None."""
        return _ask("lookup", name)

    def define(self, text: str) -> Any:
        """Adds variables, declarations and functions from IR text, and gives the last of them."""
        return _ask("define", text)

    def execute(self, *variables: Value) -> Execution:
        """Runs the program as it is now, on its input. It keeps the contents of these variables."""
        output, status, executed, contents = _ask("execute", variables)
        return Execution(output, status, executed, dict(zip(variables, contents)))

    def set_counts(self, blocks: dict[Block, int], edges: dict[Block, list[int]] | None = None) -> None:
        """Loads a profile: how often each block ran, and perhaps each edge to its successors."""
        _ask("set_counts", list(blocks.items()), list((edges or {}).items()))


class Execution:
    """One run of the program."""

    def __init__(self, output: str, status: int, executed: int, contents: dict[Value, list[int]]) -> None:
        self.output: str = output
        """What it wrote to standard output."""
        self.status: int = status
        """Its exit status."""
        self.executed: int = executed
        """How many instructions ran."""
        self.contents: dict[Value, list[int]] = contents
        """The unsigned integers in each variable that was asked for, at the end."""


class Function:
    """A function. It can also stand as an operand."""

    name: str
    """As `@main`."""
    module: Module
    """The module that it is in."""
    parameters: tuple[Value, ...]
    """Its parameters."""
    return_type: str
    """As `i32` or `void`."""
    blocks: tuple[Block, ...]
    """In the order of the text. A declaration has none."""
    entry: Block | None
    """Its first block."""
    instructions: tuple[Value, ...]
    """Those of all its blocks, in the order of the text."""
    reverse_postorder: tuple[Block, ...]
    """The blocks that can be reached. Each comes before its successors, but for back edges."""
    loops: tuple[Loop, ...]
    """Its natural loops. Each comes before the loops around it."""
    users: tuple[Value, ...]
    """The instructions that call it or take its address."""
    is_internal: bool
    """No other module can name it."""
    cost: int
    """The sum of its instructions' costs."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __repr__(self) -> str:
        return _mention(self)

    def add_block(self, name: str = "") -> Block:
        """Adds an empty block at the end. Give it a terminator before the step ends."""
        return _ask("add_block", self, name)

    def erase(self) -> None:
        """Takes it out of the module. Nothing else may use it."""
        _ask("erase", self)


class Block:
    """A basic block. Looping over it gives its instructions."""

    name: str
    """As `%entry`."""
    function: Function
    """The function that it is in."""
    instructions: tuple[Value, ...]
    """From its phis to its terminator."""
    phis: tuple[Value, ...]
    """The phis at its start."""
    terminator: Value | None
    """Its last instruction, such as `br` or `ret`."""
    predecessors: tuple[Block, ...]
    """One for each edge that enters it, so a block may come twice."""
    successors: tuple[Block, ...]
    """One for each edge that leaves it. For a branch: if true, if false. For a switch: the default, and then the cases."""
    is_reachable: bool
    """Some path leads to it from the entry."""
    is_erased: bool
    """It is no longer in its function."""
    dominator: Block | None
    """Its immediate dominator."""
    children: tuple[Block, ...]
    """The blocks that it immediately dominates."""
    frontier: tuple[Block, ...]
    """Its dominance frontier."""
    post_dominator: Block | None
    """Its immediate post-dominator."""
    loop: Loop | None
    """The innermost loop that it is in."""
    frequency: float
    """How often it runs for each call: an estimate, unless the IR has a profile."""
    count: int | None
    """How often it ran, if a profile says, as after `profile-run`."""
    edge_counts: tuple[int, ...] | None
    """How often each edge to its successors was taken, if a loaded profile says."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __repr__(self) -> str:
        return _mention(self)

    def __iter__(self) -> Any:
        return iter(_get(self, "instructions"))

    def dominates(self, other: Block | Value) -> bool:
        """Every path from the entry to `other` passes through it. It dominates itself."""
        return _ask("dominates", self, other)

    def insert_at_start(self, text: str) -> Value:
        """Adds one instruction from IR text, after the phis."""
        return _ask("insert_at_start", self, text)

    def insert_at_end(self, text: str) -> Value:
        """Adds one instruction from IR text, before the terminator if there is one."""
        return _ask("insert_at_end", self, text)

    def add_phi(self, type: str, name: str = "") -> Value:
        """Adds a phi with no inputs. Give it one for each predecessor before the step ends."""
        return _ask("add_phi", self, type, name)

    def split_edge(self, successor: Block | int) -> Block:
        """Puts a new block on the edge to a successor, or on the edge with this index."""
        return _ask("split_edge", self, successor)

    def set_successor(self, index: int, target: Block) -> None:
        """Leads an edge elsewhere. The old target's phis forget it, and the new one's must be told."""
        _ask("set_successor", self, index, target)

    def rename(self, name: str) -> None:
        """A name that is taken gets a number after it."""
        _ask("rename", self, name)

    def erase(self) -> None:
        """Erases it with all that is in it. When the step ends, nothing may branch to it."""
        _ask("erase", self)


class Value:
    """An instruction, a parameter or a constant. An attribute that does not apply is None, False or empty."""

    name: str
    """As it is written in an operand: `%sum`, `@table` or `7`. Printing a value gives this."""
    type: str
    """As `i32`, `ptr` or `void`."""
    width: int | None
    """How many bits an integer or a float has."""
    text: str
    """Its whole line of IR."""
    is_instruction: bool
    """It is an instruction."""
    is_parameter: bool
    """It is a parameter of its function."""
    is_constant: bool
    """It is a number, `null`, `undef`, `poison`, the address of a global, or the like."""
    is_erased: bool
    """It is no longer in its function. Its name, type, opcode and kind can still be read, and nothing else."""
    is_undefined: bool
    """It is `undef` or `poison`."""
    is_variable: bool
    """It is an `alloca` that is only loaded and stored whole, so that `mem2reg` could promote it."""
    value: int | float | None
    """The number that a constant is. An integer is signed, but an `i1` is 0 or 1."""
    unsigned: int | None
    """The same integer, without a sign."""
    initializer: Value | None
    """What a global variable holds at first."""
    is_read_only: bool
    """It is a global variable that always holds its initializer."""
    users: tuple[Value, ...]
    """The instructions that have it as an operand, each once."""
    opcode: str | None
    """As `add`, `load`, `icmp`, `phi`, `call` or `br`. An atomic load is `load atomic`."""
    operands: tuple[Value, ...]
    """In the order of the text, without blocks. In a call, what is called comes last. A switch has what it tests, and then its cases."""
    predicate: str | None
    """That of a comparison, as `slt`."""
    flags: tuple[str, ...]
    """As `nsw`, `inbounds` or `volatile`."""
    operation: str | None
    """All but its operands. Two that have no effect, read no memory and are no `phi`, `alloca`, `freeze` or `call` are equal if this and their operands are."""
    element_type: str | None
    """What an `alloca` holds, or a `getelementptr` steps over."""
    address: Value | None
    """Where a `load` or a `store` goes."""
    stored: Value | None
    """What a `store` writes."""
    callee: Function | None
    """The function that a call names."""
    arguments: tuple[Value, ...]
    """Those of a call."""
    incoming: tuple[tuple[Value, Block], ...]
    """Each input of a phi, with the block that it comes from."""
    block: Block | None
    """The block that an instruction is in."""
    function: Function | None
    """The function that an instruction or a parameter is in."""
    next: Value | None
    """The instruction after it in its block."""
    previous: Value | None
    """The instruction before it in its block."""
    is_terminator: bool
    """It ends a block."""
    is_commutative: bool
    """Its two operands can change places."""
    has_side_effects: bool
    """It must stay even if nothing uses it: it may write memory or not return, or it is a terminator."""
    reads_memory: bool
    """It may read memory."""
    writes_memory: bool
    """It may write memory."""
    can_speculate: bool
    """It is harmless to run where the program would not have. A load must still see the same memory."""
    cost: int
    """Its cost on the target, where an `add` costs 1."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __repr__(self) -> str:
        return _mention(self)

    def dominates(self, other: Value | Block) -> bool:
        """It is computed before `other` on every path. A constant or a parameter always is."""
        return _ask("dominates", self, other)

    def may_alias(self, other: Value, analysis: str | None = None) -> bool:
        """Two loads or stores may reach the same bytes. `analysis` also asks "steensgaard", "andersen" or "dsa"."""
        return _ask("may_alias", self, other, analysis)

    def may_write(self, access: Value, analysis: str | None = None) -> bool:
        """This instruction may change the bytes that a load or a store reaches."""
        return _ask("may_write", self, access, analysis)

    def may_read(self, access: Value, analysis: str | None = None) -> bool:
        """This instruction may read the bytes that a load or a store reaches."""
        return _ask("may_read", self, access, analysis)

    def fold(self, operands: Iterable[Operand] | None = None) -> Value | None:
        """The constant that it gives on its own operands, or on these, which may be `poison` or an address. None unless all are constants, and for a phi, a load or a division by zero."""
        return _ask("fold", self, None if operands is None else list(operands))

    def successor_for(self, tested: Operand) -> Block | None:
        """Where a conditional branch or a switch goes if it tests this. None unless that is a number."""
        return _ask("successor_for", self, tested)

    def erase(self) -> None:
        """Erases an instruction that nothing uses. Erasing a terminator leaves phis as they are."""
        _ask("erase", self)

    def replace_with(self, new: Operand) -> Value:
        """Gives its users another value and erases it. Text may also be a new instruction, even a terminator."""
        return _ask("replace_with", self, new)

    def replace_uses(self, new: Operand) -> None:
        """Gives its users another value, and leaves it where it is. `new` itself goes on using it."""
        _ask("replace_uses", self, new)

    def set_operand(self, index: int, new: Operand) -> None:
        """Changes one of its `operands`."""
        _ask("set_operand", self, index, new)

    def set_flags(self, *flags: str) -> None:
        """Gives it these flags and no others."""
        _ask("set_flags", self, flags)

    def insert_before(self, text: str) -> Value:
        """Adds one instruction from IR text, as in `f"shl {x.type} {x}, 3"`. It may begin with `%name =`."""
        return _ask("insert_before", self, text)

    def insert_after(self, text: str) -> Value:
        """Adds one instruction from IR text after it, and after any phis."""
        return _ask("insert_after", self, text)

    def move_before(self, other: Value) -> None:
        """Moves it. In another block, it loses the metadata that may be untrue there."""
        _ask("move_before", self, other)

    def move_to(self, block: Block) -> None:
        """Moves it to the end of a block, before the terminator."""
        _ask("move_to", self, block)

    def add_incoming(self, value: Operand, block: Block) -> None:
        """Gives a phi an input."""
        _ask("add_incoming", self, value, block)

    def remove_incoming(self, block: Block) -> None:
        """Takes an input from a phi."""
        _ask("remove_incoming", self, block)

    def split_block(self, name: str = "") -> Block:
        """Moves it and all after it to a new block, which the old one jumps to."""
        return _ask("split_block", self, name)

    def rename(self, name: str) -> None:
        """A name that is taken gets a number after it."""
        _ask("rename", self, name)


class Loop:
    """A natural loop. `x in loop` tells whether a block or an instruction is in it."""

    header: Block
    """The block by which it is entered."""
    blocks: tuple[Block, ...]
    """Those of inner loops too, in reverse postorder."""
    instructions: tuple[Value, ...]
    """Those of all its blocks. A definition comes before its uses, but for those in phis."""
    preheader: Block | None
    """The only block outside that leads to the header, if that leads nowhere else."""
    latches: tuple[Block, ...]
    """The blocks that branch back to the header."""
    exits: tuple[Block, ...]
    """The blocks outside that it branches to."""
    parent: Loop | None
    """The loop around it."""
    depth: int
    """1 for an outermost loop."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __repr__(self) -> str:
        return f"the loop at {_get(self, 'header')}"

    def __contains__(self, thing: Block | Value) -> bool:
        return _ask("contains", self, thing)

    def make_preheader(self) -> Block | None:
        """Its preheader, which is added if need be. None if its entries cannot be led elsewhere."""
        return _ask("make_preheader", self)


class Temporary:
    """A value that needs a register. `allocate(function, values)` gets them in the order of their starts."""

    def __init__(self, index: int, facts: list[Any]) -> None:
        self._index = index
        self.name: str = facts[0]
        """Its virtual register, with the IR value that it holds: `v3 (%sum)`."""
        self.start: int = facts[1]
        """The first position in the code at which it is live."""
        self.end: int = facts[2]
        """The last. Two values can share a register if one ends before the other starts."""
        self.cost: float = facts[3]
        """How often it is read or written in one call, which is what spilling it costs."""
        self.registers: tuple[str, ...] = tuple(facts[4])
        """Those that it may have, the cheapest first. Calls and fixed operands have ruled out the others."""
        self.hints: tuple[str, ...] = tuple(facts[5])
        """Those of its `registers` that it is copied to or from. Having one saves that move."""
        self.neighbors: tuple[Temporary, ...] = ()
        """The values that it interferes with. It must not share a register with any."""
        self.copies: tuple[Temporary, ...] = ()
        """The values that it is copied to or from, the busiest first. Sharing a register saves that move."""

    def __repr__(self) -> str:
        return self.name


if TYPE_CHECKING:
    Operand = Value | Function | int | float | str


def constant(type: str, value: float | str) -> Value:
    """A constant, such as `constant("i32", 7)` or `constant("ptr", "null")`. An integer is cut to the width."""
    return _ask("constant", type, value)


def step(title: str, why: str = "") -> _Step:
    """`with step(...):` makes the edits inside it one step. If the user vetoes it, the block ends at its first edit."""
    return _Step(_words(title, why))


def missed(title: str, why: str = "") -> None:
    """Puts into the history that something was not done, and why."""
    _ask("missed", *_words(title, why))


def save() -> None:
    """Opens a checkpoint. They nest."""
    _ask("save")


def rollback() -> None:
    """Undoes every edit since the latest open checkpoint, and closes that."""
    _ask("rollback")


def accept() -> None:
    """Keeps the edits since the latest open checkpoint, and closes that."""
    _ask("accept")


def print(*things: Any, sep: str = " ", end: str = "\n", file: Any = None, flush: bool = False) -> None:
    """Writes to the Console view, or to the command's standard error."""
    _ask("print", sep.join([str(thing) for thing in things]) + end)


def show(place: Block | Value, label: str, value: Any) -> None:
    """Shows a set, a dict or a note on a block or an instruction, in the Analyses view."""
    _show(place, str(label), value)


def next_round() -> None:
    """What is shown from now on belongs to the next round."""
    _ask("next_round")


def dataflow(
    function: Function,
    direction: str,
    meet: Callable[[Any, Any], Any],
    boundary: Any,
    transfer: Callable[[Block, Any], Any],
    initial: Any = None,
    edge: Callable[[Block, Block, Any], Any] | None = None,
    title: str = "Your analysis",
) -> tuple[dict[Block, Any], dict[Block, Any]]:
    """Solves a "forward" or "backward" problem and shows its rounds. Gives the values at the start and at the end of each block."""
    if direction not in ("forward", "backward"):
        raise ValueError(f'the direction is "forward" or "backward", not {direction!r}')
    is_forward = direction == "forward"
    order = _get(function, "reverse_postorder")[:: 1 if is_forward else -1]
    met = {block: initial for block in order}
    passed_on = dict(met)
    starts, ends = (met, passed_on) if is_forward else (passed_on, met)
    at_boundary = set(order[:1]) if is_forward else _ends_of(order)

    def arriving(block: Block) -> Any:
        """None if nothing arrives."""
        value = None
        for other in _get(block, "predecessors" if is_forward else "successors"):
            next_value = _copy(passed_on.get(other))
            if edge and next_value is not None:
                next_value = edge(other, block, next_value) if is_forward else edge(block, other, next_value)
            if next_value is not None:
                value = next_value if value is None else _given("meet", meet(value, next_value))
        return _copy(boundary) if value is None and block in at_boundary else value

    def show_both(block: Block) -> None:
        _show(block, "in", "?" if starts[block] is None else starts[block])
        _show(block, "out", "?" if ends[block] is None else ends[block])

    _ask("begin_analysis", str(title))
    for block in order:
        show_both(block)
    for _ in range(_MOST_ROUNDS):
        _ask("next_round")
        changing = None
        for block in order:
            before = (met[block], passed_on[block])
            value = arriving(block)
            if value is not None:
                met[block] = value
                passed_on[block] = _given("transfer", transfer(block, _copy(value)))
            if before == (met[block], passed_on[block]):
                _ask("visit", block)
            else:
                changing = f"{block} still goes from {before[1]} to {passed_on[block]}"
                show_both(block)
        if changing is None:
            _ask("end_analysis")
            return starts, ends
    raise RuntimeError(
        f"after {_MOST_ROUNDS} rounds, {changing}. Meet and transfer must be monotone, and an object"
        " of your own class needs `__eq__` and must not be changed"
    )


# The rest is how the above is done.

_MOST_ROUNDS = 200
_COLLECTIONS = (set, frozenset, dict, list, tuple)

# A thing's number says which class it has.
_CLASSES = (Module, Function, Block, Value, Loop)
_things: dict[int, Any] = {}

# The attributes that have been read since the IR last changed.
_known: dict[tuple[int, str], Any] = {}

# The things that were last turned into text. A step's words are searched for them.
_mentioned: _deque[Any] = _deque(maxlen=12)

_line = [0]

# A script may use the name for a class of its own.
_Temporary = Temporary

_ERRORS = {
    "AttributeError": AttributeError,
    "IndexError": IndexError,
    "RuntimeError": RuntimeError,
    "TypeError": TypeError,
    "ValueError": ValueError,
    "SystemExit": SystemExit,
}


class _Step:
    def __init__(self, words: list[Any]) -> None:
        self._words = words
        self._line = _line[0]

    def __enter__(self) -> None:
        _line[0] = self._line
        _ask("begin_step", *self._words)

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        """Swallows the exception with which a refused edit leaves the block."""
        return _ask("end_step", kind is not None)


def _allocate(allocator: Callable[[Function, list[Temporary]], Any], function: Function) -> None:
    rows = _ask("temporaries")
    values = [_Temporary(index, row) for index, row in zip(range(len(rows)), rows)]
    for value, row in zip(values, rows):
        value.neighbors = tuple([values[index] for index in row[6]])
        value.copies = tuple([values[index] for index in row[7]])
    homes = allocator(function, list(values))
    if not isinstance(homes, dict):
        raise TypeError("allocate must return a dict that gives each value a register, or None to spill it")
    _ask("homes", [[key._index if type(key) is _Temporary else None, home] for key, home in homes.items()])


def _words(title: str, why: str) -> list[Any]:
    return [str(title), str(why), list(_mentioned)]


def _show(place: Block | Value, label: str, value: Any) -> None:
    _ask("show", place, label, _members(value), isinstance(value, _COLLECTIONS))


def _members(value: Any) -> list[str]:
    if isinstance(value, dict):
        return sorted([f"{key}: {item}" for key, item in value.items()])
    if isinstance(value, (set, frozenset)):
        return sorted([str(member) for member in value])
    return [str(member) for member in value] if isinstance(value, _COLLECTIONS) else [str(value)]


def _copy(value: Any) -> Any:
    """So that a transfer function may change what it is given."""
    if isinstance(value, list):
        return [_copy(item) for item in value]
    copy = value.copy() if isinstance(value, (set, dict)) else value
    if isinstance(value, dict):
        copy.update({key: _copy(item) for key, item in value.items() if isinstance(item, (set, dict, list))})
    return copy


def _ends_of(postorder: tuple[Block, ...]) -> set[Block]:
    """The blocks where a backward problem starts: the exits, and those of loops that never end."""
    exits = [block for block in postorder if not _get(block, "successors")]
    reach_exit, worklist = set(exits), list(exits)
    while worklist:
        others = {block for block in _get(worklist.pop(), "predecessors") if block not in reach_exit}
        reach_exit.update(others)
        worklist.extend(others)
    return set(exits) | (set(postorder) - reach_exit)


def _given(by: str, value: Any) -> Any:
    if value is None:
        raise TypeError(f"{by} gave None; it must return the new value")
    return value


def _at(line: int) -> dict[str, Any]:
    _line[0] = line
    return {}


def _get(owner: Any, name: str) -> Any:
    if type(owner) not in _CLASSES:
        return getattr(owner, name)
    key = (owner._number, name)
    if key not in _known:
        _known[key] = _decode(_json.loads(_host(f'["get",0,"{name}",{{"thing":{key[0]}}}]')))
    return _known[key]


def _plain(owner: Any, name: str) -> Any:
    if type(owner) in _CLASSES:
        raise TypeError(f"`{name}` can only be read: it is no method, and cannot be assigned to")
    return owner


def _mention(thing: Any) -> str:
    _mentioned.append(thing)
    return _get(thing, "name")


def _ask(name: str, *arguments: Any) -> Any:
    request = [name, _line[0]] + [_encode(argument) for argument in arguments]
    return _decode(_json.loads(_host(_json.dumps(request))))


def _encode(value: Any) -> Any:
    kind = type(value)
    if kind in _CLASSES:
        return {"thing": value._number}
    if kind is str or kind is bool or value is None:
        return value
    if kind is int:
        return {"int": str(value % (1 << 128))}
    if kind is float:
        return {"float": repr(value)}
    if kind is list or kind is tuple:
        return [_encode(item) for item in value]
    return {"other": kind.__name__}


def _decode(reply: list[Any]) -> Any:
    kind, content = reply
    if kind == "plain":
        return content
    if kind == "thing":
        return _thing(content)
    if kind == "things":
        return tuple([_things.get(number) or _thing(number) for number in content])
    if kind == "changed":
        _known.clear()
        return _decode(content)
    if kind == "tuple":
        return tuple([_decode(item) for item in content])
    raise _ERRORS[kind](content)


def _thing(number: int) -> Any:
    if number not in _things:
        _things[number] = _CLASSES[number % len(_CLASSES)](number)
    return _things[number]
