//! Shifts.

super::define_rules! {
    "shift-by-zero": "{r} is {x}", "A shift by 0 leaves {x} as it is." {
        "(shift x 0) => x"
    }
    "shift-of-nothing": "{r} is a constant", "The bits that come in equal those that go out, so shifting by {x} changes nothing." {
        "(shift 0 x) => 0"
        "(ashr -1 x) => -1"
    }
    "shift-back": "{r} is {x}", "The first shift loses no bit of {x}, so the second one restores it." {
        "(lshr|ashr (shl.nuw|nsw x y) y) => x"
        "(shl (lshr|ashr.exact x y) y) => x"
        "(ashr (shl x C) C) if (ult C (sign_bits x)) => x"
    }
    "gather-shifts": "combine the shifts in {r}", "Shifting {x} by {C} and then by {D} is one shift by their sum." {
        "(shift (shift x C) D) if (ult (add.nuw C D) (width x)) => (shift.nuw?.nsw?.exact? x (add C D))"
        "(ashr (ashr x C) D) if (uge (add.nuw C D) (width x)) => (ashr x (add (width r) -1))"
    }
    "shifts-to-mask": "make {r} a mask", "Shifting {x} by {C} and back only clears the bits that fell off." {
        "(lshr (shl x C) C) => (and x (lshr -1 C))"
        "(shl (lshr|ashr x C) C) => (and x (shl -1 C))"
    }
    "opposite-shifts": "combine the shifts in {r}", "Shifting {x} by {C} loses no bit, so only the difference to {D} matters." {
        "(lshr|ashr (shl.nuw|nsw x C) D) => (shl.nuw|nsw x (sub.nuw C D))"
        "(lshr|ashr (shl.nuw|nsw x C) D) => (lshr|ashr x (sub.nuw D C))"
        "(shl (lshr|ashr.exact x C) D) => (shl x (sub.nuw D C))"
        "(shl (lshr|ashr.exact x C) D) => (lshr|ashr.exact x (sub.nuw C D))"
    }
    "shift-field": "move the field of {x} just once", "The bits that {D} picks can be shifted straight to where they end up, and be masked there." {
        "(shl (and (lshr x C) D) E) => (and (lshr x (sub.nuw C E)) (shl D E))"
    }
    "mask-shifted-out": "drop the mask {C} from {r}", "The bits of {x} that {C} clears are shifted out anyway." {
        "(shl (and x C) D) if (subset (lshr -1 D) C) => (shl x D)"
        "(lshr (and x C) D) if (subset (shl -1 D) C) => (lshr x D)"
    }
    "shift-once": "shift once in {r}", "{x} and {y} are shifted by the same amount, so they can be combined first." {
        "(add|sub|and|or|xor (shl x z) (shl y z)) => (shl (add|sub|and|or|xor x y) z)"
        "(bitwise (lshr x z) (lshr y z)) => (lshr (bitwise x y) z)"
    }
    "logical-shift": "make the shift of {x} logical", "The copies of the sign of {x} are zeros or are never looked at, so plain zeros will do." {
        "(ashr x y) if (nonneg x) => (lshr.exact? x y)"
        "(and (ashr x C) D) if (subset D (lshr -1 C)) => (and (lshr x C) D)"
    }
}
