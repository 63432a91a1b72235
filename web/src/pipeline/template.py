"""Writes additions of a constant as subtractions."""

from passwalk import Function, step


# This runs on each function. Hover over a name for help.
def run(function: Function) -> None:
    for inst in function.instructions:
        if inst.opcode != "add":
            continue
        x, number = inst.operands[0], inst.operands[1].value
        if number is not None:
            why = f"Adding {number} subtracts {-number}."
            with step(f"flip {inst}", why):
                inst.replace_with(f"sub {x.type} {x}, {-number}")
    print(function, "costs", function.cost)
