//! `and`, `or` and `xor`.

super::define_rules! {
    "neutral-mask": "{r} is {x}", "This constant changes no bit of {x}." {
        "(and|or|xor x -1|0|0) => x"
    }
    "absorbing-mask": "{r} is a constant", "This constant decides every bit, whatever {x} is." {
        "(and|or x 0|-1) => 0|-1"
    }
    "with-itself": "{r} combines {x} with itself", "Each bit of {x} meets itself, so the outcome is known beforehand." {
        "(and|or|xor x x) => x|x|0"
    }
    "with-complement": "{r} is a constant", "Each bit of {x} meets its opposite, so the outcome is the same for every {x}." {
        "(and|or|xor|add x (xor x -1)) => 0|-1|-1|-1"
    }
    "absorb": "{r} is {x}", "Where {y} could make a difference, {x} has already decided." {
        "(and|or x (or|and x y)) => x"
    }
    "repeat": "{r} is {a}", "{y} has already gone into {a}, and a second time changes nothing." {
        "(and|or a@(and|or x y) y) => a"
    }
    "xor-twice": "{r} is {x}", "The bits of {y} are flipped twice, which puts them back." {
        "(xor (xor x y) y) => x"
    }
    "all-bits-known": "{r} is a constant", "What is known about the bits of its operands settles every bit of {r}." {
        "(and|or|shl|lshr|ashr x y) if (known r) => (umin r)"
        "(trunc x) if (known r) => (umin r)"
    }
    "needless-mask": "{r} is {x}", "Every bit that {y} could clear is already clear in {x}." {
        "(and x y) if (ne (umin y) 0) && (subset (umax x) (umin y)) => x"
    }
    "needless-or": "{r} is {x}", "Every bit that {y} could set is already set in {x}." {
        "(or x y) if (subset (umax y) (umin x)) => x"
    }
    "gather-masks": "combine {C} and {D} in {r}", "{C} and {D} are applied to {x} one after the other, so one constant can do the work of both." {
        "(bitwise (bitwise x C) D) => (bitwise x (bitwise C D))"
    }
    "masked-away": "drop {y} from {r}", "{y} affects only bits that the mask {C} then clears." {
        "(and (or|xor x y) C) if (eq (and (umax y) C) 0) => (and x C)"
        "(and (add x y) C) if (pow2 (add C 1)) && (eq (and (umax y) C) 0) => (and x C)"
    }
    "overwritten-mask": "drop the mask {C} from {r}", "Every bit that {C} clears is then set by {D}." {
        "(or (and x C) D) if (eq (or C D) -1) => (or x D)"
    }
    "distribute": "factor {x} out of {r}", "Both sides combine something with {x}, which can be done once, afterwards." {
        "(or|xor|and (and|and|or x y) (and|and|or x z)) => (and|and|or x (or|xor|and y z))"
    }
    "de-morgan": "apply De Morgan's law to {r}", "Negating {x} and {y} separately takes more instructions than negating the result of the opposite operation." {
        "(and|or (xor x -1) (xor y -1)) => (xor (or|and x y) -1)"
    }
    "bits-that-differ": "make {r} one operation", "Going through the cases for a bit of {x} and a bit of {y} shows that one operation gives the same." {
        "(xor|sub (or x y) (and x y)) => (xor x y)"
        "(or (and x (xor y -1)) (and (xor x -1) y)) => (xor x y)"
        "(or|xor|add (and x y) (xor x y)) => (or x y)"
        "(add (and x y) (or x y)) => (add x y)"
        "(and|or x (or|and (xor x -1) y)) => (and|or x y)"
        "(xor (xor x z) (xor y z)) => (xor x y)"
    }
}
