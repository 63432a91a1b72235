"""Calls the API at random, with any arguments, and rolls back all that this does."""

from passwalk import rollback, save, step

state = [0]  # The seed.
things = []
ODDITIES = [0, 1, -1, 2**70, 0.5, True, None, "", "x", "i32", "ptr", "poison", "nsw", [], [1, 2], {}]
TEXTS = [
    "add i32 1, 2",
    "ret i32 0",
    "unreachable",
    "br label %entry",
    "br i1 true, label %for.cond, label %for.end",
    "phi i32 [ 0, %entry ]",
    "alloca i32",
    "load i32, ptr @total",
    "getelementptr i8, ptr %out, i32 %n",
    "call i32 @work(i32 0, ptr null)",
    "store i32 0, ptr null",
    "landingpad i32 cleanup",
]
ACTIONS = [
    # The actions.
]


def pick(choices):
    state[0] = (state[0] * 6364136223846793005 + 1442695040888963407) % 2**64
    return choices[(state[0] >> 33) % len(choices)]


def any_one():
    return pick(pick([things, things, things, ODDITIES, TEXTS]))


def run_module(module):
    for _ in range(12):
        function = pick(module.functions[1:])
        things.clear()
        things.extend(function.instructions + function.blocks * 3 + function.parameters)
        things.extend(function.loops * 3 + (function, module))
        with step("try anything"):
            save()
            for _ in range(700):
                try:
                    result = pick(ACTIONS[: pick([35, len(ACTIONS)])])(pick(things))
                    things.extend(result[:2] if isinstance(result, tuple) else [result] if result else [])
                except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
                    pass
            rollback()
