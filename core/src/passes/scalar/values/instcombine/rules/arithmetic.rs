//! Sums, products and quotients, and making them cheaper.

super::define_rules! {
    "add-zero": "{r} is {x}", "Adding or subtracting 0 leaves {x} as it is." {
        "(add|sub x 0) => x"
    }
    "times-one": "{r} is {x}", "Multiplying or dividing by 1 leaves {x} as it is." {
        "(mul|udiv|sdiv x 1) => x"
    }
    "times-zero": "{r} is 0", "Whatever {x} is, 0 times it is 0." {
        "(mul x 0) => 0"
    }
    "divide-zero": "{r} is 0", "0 divided by {x} is 0, and leaves nothing over." {
        "(udiv|sdiv|urem|srem 0 x) => 0"
    }
    "minus-itself": "{r} is 0", "{x} minus itself is 0." {
        "(sub x x) => 0"
    }
    "divide-by-itself": "{r} divides {x} by itself", "{x} goes into itself exactly once, and dividing by 0 is undefined anyway." {
        "(udiv|sdiv x x) => 1"
        "(urem|srem x x) => 0"
    }
    "no-remainder": "{r} is 0", "This division of {x} can leave nothing over." {
        "(urem|srem x 1) => 0"
        "(srem x -1) => 0"
    }
    "small-dividend": "{x} is less than its divisor", "The bits of {x} show that it is less than {y}, so the quotient is 0 and all of it is left over." {
        "(udiv|urem x y) if (ult (umax x) (umin y)) => 0|x"
    }
    "cancel-term": "cancel {y} in {r}", "{y} is both added and subtracted, so it drops out." {
        "(sub (add x y) y) => x"
        "(add (sub x y) y) => x"
        "(sub y (sub y x)) => x"
        "(sub y (add x y)) => (sub 0 x)"
        "(sub (sub y x) y) => (sub 0 x)"
        "(sub (add x y) (add z y)) => (sub x z)"
        "(add (sub x y) (sub y z)) => (sub x z)"
    }
    "cancel-factor": "cancel {y} in {r}", "{x} is multiplied by {y} without overflow, and then divided by it again." {
        "(udiv|sdiv (mul.nuw|nsw x y) y) => x"
        "(mul (udiv|sdiv.exact x y) y) => x"
    }
    "subtract-constant": "make {r} an addition", "Subtracting {C} is adding its negative, and one form for both lets other rules match." {
        "(sub x C) if (ne C MIN) => (add.nsw? x (sub 0 C))"
    }
    "gather-constants": "combine {C} and {D} in {r}", "The two operations on {x} can be regrouped so that {C} and {D} meet, and are combined now." {
        "(add (add x C) D) => (add.nsw? x (add.nsw C D))"
        "(add (add x C) D) => (add x (add C D))"
        "(add (sub C x) D) => (sub (add C D) x)"
        "(add (or.disjoint x C) D) => (add x (add C D))"
        "(sub D (add x C)) => (sub (sub D C) x)"
        "(sub D (sub C x)) => (add x (sub D C))"
        "(mul (mul x C) D) => (mul.nsw? x (mul.nsw C D))"
        "(mul (mul x C) D) => (mul x (mul C D))"
        "(mul (shl x C) D) => (mul x (shl D C))"
        "(shl (mul x C) D) => (mul x (shl C D))"
        "(udiv (udiv x C) D) => (udiv x (mul.nuw C D))"
    }
    "add-negation": "drop the negation of {y} in {r}", "Adding the negative of {y} is subtracting {y}, and the other way round." {
        "(add x (sub 0 y)) => (sub.nsw? x y)"
        "(sub x (sub 0 y)) => (add.nsw? x y)"
    }
    "negate-difference": "turn {r} round", "The negative of {x} minus {y} is {y} minus {x}." {
        "(sub 0 (sub x y)) => (sub.nsw? y x)"
    }
    "negate-product": "drop a negation in {r}", "The minus sign on {x} can go into the other factor." {
        "(mul (sub 0 x) (sub 0 y)) => (mul x y)"
        "(mul (sub 0 x) C) => (mul x (sub 0 C))"
        "(sub 0 (mul x C)) => (mul x (sub 0 C))"
    }
    "times-minus-one": "make {r} a negation", "Multiplying or dividing {x} by -1 only changes its sign." {
        "(mul|sdiv x -1) => (sub.nsw? 0 x)"
    }
    "complement": "{r} uses the complement of {x}", "In two's complement, flipping every bit of {x} gives -1 minus {x}." {
        "(sub -1 x) => (xor x -1)"
        "(add (xor x -1) C) => (sub (add C -1) x)"
        "(xor (add x C) -1) => (sub (xor C -1) x)"
        "(xor (sub C x) -1) => (add x (xor C -1))"
    }
    "common-factor": "factor {x} out of {r}", "Both terms are multiples of {x}, so one multiplication does for both." {
        "(add|sub (mul x C) x) => (mul x (add|sub C 1))"
        "(add|sub (shl x C) x) => (mul x (add|sub (shl 1 C) 1))"
        "(add|sub (mul x y) (mul x z)) => (mul x (add|sub y z))"
    }
    "remainder": "make {r} a remainder", "Taking from {x} the largest multiple of {y} that fits leaves the remainder." {
        "(sub x (mul (udiv|sdiv x y) y)) => (urem|srem x y)"
    }
    "one-bit-arithmetic": "make {r} a logical operation", "On single bits such as {x}, a sum is an xor and a product is an and." {
        "(add|sub|mul x y) if (eq (width x) 1) => (xor|xor|and x y)"
    }
    "double": "make {r} a shift", "{x} plus itself is {x} shifted left by one." {
        "(add x x) if (ugt (width x) 1) => (shl.nuw?.nsw? x 1)"
    }
    "multiply-to-shift": "make {r} a shift", "{C} is a power of two, so a shift multiplies {x} by it more cheaply." {
        "(mul x C) if (pow2 C) && (ne C MIN) => (shl.nuw?.nsw? x (log2 C))"
    }
    "divide-to-shift": "make {r} a shift", "The divisor is a power of two and no negative number is rounded, so a shift divides {x} more cheaply." {
        "(udiv x C) if (pow2 C) => (lshr.exact? x (log2 C))"
        "(udiv x (shl 1 y)) => (lshr.exact? x y)"
        "(sdiv.exact x C) if (pow2 C) && (ne C MIN) => (ashr.exact x (log2 C))"
    }
    "remainder-to-mask": "make {r} a mask", "{C} is a power of two, so the remainder is just the low bits of {x}." {
        "(urem x C) if (pow2 C) => (and x (add C -1))"
    }
    "unsigned-division": "make {r} unsigned", "Neither {x} nor {y} can be negative, and unsigned division is simpler." {
        "(sdiv|srem x y) if (nonneg y) && (nonneg x) => (udiv|urem.exact? x y)"
    }
    "signed-division-stays": "keep {r} a division", "{C} is a power of two, but {x} may be negative, and a shift or a mask would round it down and not towards 0; an unsigned type would allow it." {
        "(sdiv|srem x C) if (pow2 C) && (sgt C 1) => missed"
    }
}
