//! Comparisons of integers and pointers.

super::define_rules! {
    "compare-with-itself": "{r} is a constant", "{x} always equals itself." {
        "(eq|uge|ule|sge|sle x x) => true"
        "(ne|ugt|ult|sgt|slt x x) => false"
    }
    "truth-again": "{r} is {c}", "This only asks whether {c} is true, which {c} already says." {
        "(ne|eq c false|true) => c"
        "(ne (zext|sext c) 0) => c"
        "(eq (zext c) 1) => c"
    }
    "never-zero": "{r} is a constant", "{x} is never zero." {
        "(eq|ne x 0) if (nonzero x) => false|true"
    }
    "bits-differ": "{r} is a constant", "Some bit of {x} is known to differ from that bit of {C}, so they are never equal." {
        "(eq|ne x C) if (ne (or (and C (umax x)) (umin x)) C) => false|true"
        "(eq|ne (sext x) C) if (ne (sext (trunc:x C)) C) => false|true"
    }
    "out-of-range": "{r} is a constant", "All the values that {x} can have lie on the same side of {C}." {
        "(ult|ule|slt|sle x C) if (ult|ule|slt|sle (umax|umax|smax|smax x) C) => true"
        "(ugt|uge|sgt|sge x C) if (ugt|uge|sgt|sge (umin|umin|smin|smin x) C) => true"
        "(ult|ule|slt|sle x C) if (uge|ugt|sge|sgt (umin|umin|smin|smin x) C) => false"
        "(ugt|uge|sgt|sge x C) if (ule|ult|sle|slt (umax|umax|smax|smax x) C) => false"
    }
    "below-divisor": "{r} is a constant", "A remainder is always less than its divisor {y}." {
        "(ult|uge (urem x y) y) => true|false"
    }
    "not-true": "make {r} a negation", "This asks whether {c} is false." {
        "(eq|ne c false|true) => (xor c true)"
    }
    "negate-comparison": "turn the comparison in {r} round", "Negating a comparison of {x} and {y} is making the opposite comparison." {
        "(xor (cmp x y) true) => (cmp_opposite x y)"
    }
    "compare-narrow": "compare {x} without widening it", "Widening keeps the order of numbers, and both sides fit the type of {x}." {
        "(cmp (zext x) C) if (ufits C x) => (cmp_unsigned x (trunc C))"
        "(cmp (sext x) C) if (sfits C x) => (cmp x (trunc C))"
        "(cmp (zext x) (zext y)) => (cmp_unsigned x y)"
        "(cmp (sext x) (sext y)) => (cmp x y)"
    }
    "compare-wide": "compare {x} without cutting it", "The bits that are cut off {x} make no difference to the answer." {
        "(unsigned a@(trunc x) C) if (ufits x a) => (unsigned x (zext C))"
        "(eq|ne (and (trunc x) C) D) => (eq|ne (and x (zext C)) (zext D))"
    }
    "strict-comparison": "make {r} strict", "Between integers, allowing {C} itself is the same as a strict comparison with its neighbour, and one form for both lets other rules match." {
        "(ule|sle x C) if (ne C -1|MAX) => (ult|slt x (add C 1))"
        "(uge|sge x C) if (ne C 0|MIN) => (ugt|sgt x (sub C 1))"
    }
    "compare-with-zero": "compare {x} with 0 in {r}", "No unsigned number is below 0, so this only asks whether {x} is 0." {
        "(ugt x 0) => (ne x 0)"
        "(ult x 1) => (eq x 0)"
        "(sgt x 0) if (nonneg x) => (ne x 0)"
    }
    "single-bit": "compare {x} with 0 in {r}", "{x} is either 0 or {C}, and one form for both tests lets other rules match." {
        "(eq|ne x C) if (pow2 C) && (eq (umax x) C) => (ne|eq x 0)"
    }
    "solve-for": "compare {x} directly in {r}", "Undoing the operation on both sides leaves {x} alone on the left, and a constant on the right." {
        "(eq|ne (add x C) D) => (eq|ne x (sub D C))"
        "(eq|ne (sub C x) D) => (eq|ne x (sub C D))"
        "(eq|ne (xor x C) D) => (eq|ne x (xor C D))"
        "(slt|sgt (add.nsw x C) D) => (slt|sgt x (sub.nsw D C))"
        "(ult|ugt (add.nuw x C) D) => (ult|ugt x (sub.nuw D C))"
        "(eq|ne (shl.nuw x y) 0) => (eq|ne x 0)"
        "(signed (shl.nsw x y) 0) => (signed x 0)"
        "(eq|ne (lshr.exact x y) 0) => (eq|ne x 0)"
        "(eq|ne (ashr.exact x y) 0) => (eq|ne x 0)"
        "(eq (lshr x C) 0) => (ult x (shl 1 C))"
        "(ne (lshr x C) 0) => (uge x (shl 1 C))"
        "(eq|ne (udiv x C) 0) => (ult|uge x C)"
        "(ult (udiv x C) D) => (ult x (mul.nuw C D))"
        "(ult (lshr x C) D) => (ult x (shl.nuw D C))"
    }
    "compare-difference": "compare {x} with {y} directly", "How the difference of {x} and {y} compares with 0 is how they compare with each other." {
        "(eq|ne (sub x y) 0) => (eq|ne x y)"
        "(eq|ne (xor x y) 0) => (eq|ne x y)"
        "(slt|sgt (sub.nsw x y) 0) => (slt|sgt x y)"
        "(sgt|slt (sub.nsw x y) -1|1) if (ugt (width x) 1) => (sge|sle x y)"
    }
    "same-on-both-sides": "cancel {z} in {r}", "{z} is applied to both sides in a way that keeps their order, so it drops out." {
        "(eq|ne (add x z) (add y z)) => (eq|ne x y)"
        "(eq|ne (xor x z) (xor y z)) => (eq|ne x y)"
        "(eq|ne (add x z) z) => (eq|ne x 0)"
        "(signed (add.nsw x z) (add.nsw y z)) => (signed x y)"
        "(signed (add.nsw x z) z) => (signed x 0)"
    }
    "test-bits-in-place": "test the bits of {x} where they are", "Shifting the mask {D} costs nothing, and then {x} need not be shifted." {
        "(eq|ne (and (lshr x C) D) E) => (eq|ne (and x (shl.nuw D C)) (shl.nuw E C))"
    }
    "test-sign": "test the sign of {x} in {r}", "The highest bit of {x} is set exactly when it is negative." {
        "(ne|eq (and x MIN) 0) => (slt|sge x 0)"
    }
    "test-high-bits": "make {r} a range check", "The mask {C} keeps all the high bits of {x}, which are clear exactly when it is small." {
        "(eq|ne (and x C) 0) if (pow2 (sub 0 C)) => (ult|uge x (sub 0 C))"
    }
    "test-low-bits": "test the low bits of {x} in {r}", "Whatever its sign, {x} is a multiple of the power of two {C} exactly when its low bits are clear." {
        "(eq|ne (srem x C) 0) if (pow2 C) => (eq|ne (and x (add C -1)) 0)"
    }
}
