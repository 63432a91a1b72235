//! Casts. C widens every `char` and `short` to `int` before it computes, so most of these rules
//! move work back to the narrow type, where the casts meet and cancel.

super::define_rules! {
    "cast-back": "{r} is {x}", "{x} is converted without loss, and then converted back." {
        "(trunc (zext|sext x)) => x"
        "(zext|sext (trunc.nuw|nsw x)) => x"
        "(zext|sext a@(trunc x)) if (ufits|sfits x a) => x"
        "(bitcast (bitcast x)) => x"
        "(fptrunc (fpext x)) if (ieee x) => x"
    }
    "same-type": "{r} is {x}", "{x} already has this type." {
        "(bitcast x) => x"
    }
    "two-casts": "cast {x} directly in {r}", "One cast takes {x} to the same value as these two do." {
        "(zext|sext|trunc (zext|sext|trunc x)) => (zext|sext|trunc x)"
        "(sext (zext x)) => (zext x)"
        "(trunc (zext|sext x)) => (zext|sext x)"
        "(trunc (zext|sext x)) => (trunc x)"
        "(sitofp|uitofp (zext x)) => (uitofp x)"
        "(sitofp (sext x)) => (sitofp x)"
        "(zext|sext a@(trunc x)) if (ufits|sfits x a) => (zext|sext x)"
        "(zext|sext a@(trunc x)) if (ufits|sfits x a) => (trunc x)"
    }
    "casts-to-mask": "make {r} a mask", "Cutting {x} short and filling it up with zeros only clears its high bits." {
        "(zext a@(trunc x)) => (and x (mask a))"
        "(zext (and (trunc x) C)) => (and x (zext C))"
    }
    "casts-to-shift": "make {r} one shift", "Cutting {x} down to its high bits and then extending their sign is what an arithmetic shift does." {
        "(sext a@(trunc (lshr x C))) if (eq C (sub (width x) (width a))) => (ashr x C)"
    }
    "zero-extend": "make {r} a zext", "{x} cannot be negative, so its sign extends as zeros." {
        "(sext x) if (nonneg x) => (zext.nneg x)"
    }
    "cut-off": "drop {C} from {r}", "{C} affects only bits of {x} that are then cut off." {
        "(trunc (and|or|xor|add x C)) if (eq (trunc:r C) -1|0|0|0) => (trunc x)"
    }
    "narrow-arithmetic": "compute {r} in the narrow type", "Only the low bits are kept, and those depend only on the low bits of {x} and {y}." {
        "(trunc (modular (zext x) y)) => (modular x (trunc y))"
        "(trunc (modular (sext x) y)) => (modular x (trunc y))"
        "(trunc (sub y (zext|sext x))) => (sub (trunc y) x)"
    }
    "narrow-shift": "shift {x} in its own type", "Shifting {x} by {C} gives the same bits without widening it first." {
        "(trunc (shl (zext|sext x) C)) if (ult C (width x)) => (shl x (trunc C))"
        "(trunc (ashr (sext x) C)) if (ult C (width x)) => (ashr x (trunc C))"
        "(lshr (zext x) C) if (ult C (width x)) => (zext (lshr x (trunc C)))"
    }
    "narrow-logic": "compute {r} before widening", "The bits that widening adds to {x} come out the same if it is done afterwards." {
        "(bitwise (zext x) (zext y)) => (zext (bitwise x y))"
        "(bitwise (sext x) (sext y)) => (sext (bitwise x y))"
        "(and (zext x) C) => (zext (and x (trunc C)))"
        "(and (sext x) C) if (ufits C x) => (zext (and x (trunc C)))"
        "(or|xor (zext x) C) if (ufits C x) => (zext (or|xor x (trunc C)))"
    }
    "narrow-division": "divide {x} in its own type", "Both operands fit the type of {x}, where division is cheaper." {
        "(udiv|urem (zext x) (zext y)) => (zext (udiv|urem x y))"
        "(udiv|urem (zext x) C) if (ufits C x) => (zext (udiv|urem x (trunc C)))"
    }
    "negate-bit": "make {r} one cast", "The truth value {c} widens to 0 or 1 with zext, and to 0 or -1 with sext." {
        "(sub 0 (zext|sext c)) if (eq (width c) 1) => (sext|zext c)"
    }
    "bit-to-number": "take the bit of {x} directly in {r}", "The comparison only asks for one bit of {x}, which can be moved into place." {
        "(zext (ne x 0)) if (eq (umax x) 1) => x"
        "(zext (eq x 0)) if (eq (umax x) 1) => (xor x 1)"
        "(zext|sext (slt x 0)) => (lshr|ashr x (add (width r) -1))"
    }
}
