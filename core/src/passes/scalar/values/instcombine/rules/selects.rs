//! Selects, and pairs of conditions.
//!
//! `select c, x, false` is not `and c, x`: where `c` is false, the select shields its user from an
//! `x` that is poison. So such a pair is merged only if both halves test the same value.

super::define_rules! {
    "known-condition": "{r} is {x}", "The condition is a constant, so the select always chooses {x}." {
        "(select true x y) => x"
        "(select false y x) => x"
    }
    "same-arms": "{r} is {x}", "Both arms are {x}, so the condition {c} does not matter." {
        "(select c x x) => x"
    }
    "equal-arms": "{r} is {y}", "The select chooses {x} only when that equals {y}." {
        "(select (eq x y) x y) if (integer x) => y"
        "(select (ne x y) y x) if (integer x) => y"
    }
    "select-truth": "{r} is the truth of {c}", "Choosing between these two constants only converts the truth value {c}." {
        "(select c true false) => c"
        "(select c c false) => c"
        "(select c true c) => c"
        "(select c false true) => (xor c true)"
        "(select c 1|-1 0) => (zext|sext c)"
    }
    "select-opposite": "make {r} the opposite comparison", "The select gives 1 exactly when the comparison of {x} and {y} fails." {
        "(select (cmp x y) 0 1) => (zext (cmp_opposite x y))"
    }
    "negated-condition": "exchange the arms of {r}", "Exchanging the arms saves negating {c}." {
        "(select (xor c true) x y) => (select c y x)"
    }
    "condition-again": "look through the inner select of {r}", "Within an arm of {r}, it is already known which way {c} goes." {
        "(select c (select c x y) z) => (select c x z)"
        "(select c x (select c y z)) => (select c x z)"
    }
    "into-arms": "compute {r} on each arm", "Both arms, {C} and {D}, are constants, so the result for each can be worked out now." {
        "(cmp (select c C D) E) => (select c (cmp C E) (cmp D E))"
        "(modular (select c C D) E) => (select c (modular C E) (modular D E))"
        "(shift (select c C D) E) => (select c (shift C E) (shift D E))"
        "(zext|sext|trunc (select c C D)) => (select c (zext|sext|trunc C) (zext|sext|trunc D))"
    }
    "out-of-arms": "select before computing {r}", "Both arms do the same thing, to {x} or to {y}, so it is enough to choose first and do it once." {
        "(select c (zext|sext x) (zext|sext y)) => (zext|sext (select c x y))"
        "(select c (modular x z) (modular y z)) => (modular.nuw?.nsw? (select c x y) z)"
    }
    "range-check": "make {r} one range check", "Once the lower bound is subtracted, a value of {x} that was below it wraps round to a large unsigned number, so one comparison checks both bounds." {
        "(and (sgt|ugt x C) (slt|ult x D)) if (slt|ult C D) => (ult (add x (xor C -1)) (add D (xor C -1)))"
        "(select (sgt|ugt x C) (slt|ult x D) false) if (slt|ult C D) => (ult (add x (xor C -1)) (add D (xor C -1)))"
        "(select (slt|ult x D) (sgt|ugt x C) false) if (slt|ult C D) => (ult (add x (xor C -1)) (add D (xor C -1)))"
        "(or (slt|ult x C) (sgt|ugt x D)) if (sle|ule C D) => (ugt (sub x C) (sub D C))"
        "(select (slt|ult x C) true (sgt|ugt x D)) if (sle|ule C D) => (ugt (sub x C) (sub D C))"
        "(select (sgt|ugt x D) true (slt|ult x C)) if (sle|ule C D) => (ugt (sub x C) (sub D C))"
    }
    "either-comparison": "make {r} one comparison", "Both conditions compare {x} with {y}, and one predicate says the same." {
        "(or (slt|ult|sgt|ugt x y) (eq x y)) => (sle|ule|sge|uge x y)"
        "(and (sle|ule|sge|uge x y) (ne x y)) => (slt|ult|sgt|ugt x y)"
        "(or (slt|ult x y) (sgt|ugt x y)) => (ne x y)"
    }
    "both-zero": "test {x} and {y} together in {r}", "{x} and {y} are both 0 exactly when their or is." {
        "(and|or (eq|ne x 0) (eq|ne y 0)) => (eq|ne (or x y) 0)"
    }
    "plain-logic": "make {r} a logical operation", "{x} cannot be poison, so the select has nothing to shield its users from." {
        "(select c x false) if (defined x) => (and c x)"
        "(select c true x) if (defined x) => (or c x)"
    }
    "needless-freeze": "{r} is {x}", "{x} is neither poison nor undefined, so there is nothing to freeze." {
        "(freeze x) if (defined x) => x"
    }
}
