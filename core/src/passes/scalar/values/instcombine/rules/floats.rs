//! Floats. Most of school algebra fails for them, because of rounding, NaN and the two zeros.
//! A fast-math flag gives up one of those, and so allows more.

super::define_rules! {
    "float-neutral": "{r} is {x}", "This constant leaves every float as it is, and so {x} too." {
        "(fadd x -0.0) if (ieee x) => x"
        "(fsub x 0.0) if (ieee x) => x"
        "(fmul|fdiv x 1.0) if (ieee x) => x"
    }
    "float-add-zero": "{r} is {x}", "Adding zero can only change the sign of a zero, and nsz says that this does not matter." {
        "(fadd|fsub.nsz x 0.0|-0.0) if (ieee x) => x"
    }
    "float-zero": "{r} is 0", "The fast-math flags rule out the values of {x} for which this is not 0." {
        "(fmul.nnan.nsz x 0.0) => 0.0"
        "(fsub.nnan x x) => 0.0"
    }
    "negate-twice": "{r} is {x}", "The sign of {x} is flipped twice." {
        "(fneg (fneg x)) => x"
    }
    "float-negation": "make {r} a negation", "This only flips the sign of {x}." {
        "(fsub -0.0 x) if (ieee x) => (fneg.fast? x)"
        "(fsub.nsz 0.0 x) if (ieee x) => (fneg.fast? x)"
        "(fmul|fdiv x -1.0) if (ieee x) => (fneg.fast? x)"
    }
    "float-absorb-negation": "drop the negation of {x} in {r}", "Changing a sign never rounds, so it can go into the operation next to it." {
        "(fadd|fsub y (fneg x)) => (fsub|fadd.fast? y x)"
        "(fmul|fdiv (fneg x) (fneg y)) => (fmul|fdiv.fast? x y)"
        "(fmul|fdiv (fneg x) C) => (fmul|fdiv.fast? x (fneg C))"
    }
    "divide-to-multiply": "make {r} a multiplication", "{C} is a power of two, so its inverse is exact, and multiplying is cheaper than dividing." {
        "(fdiv x C) if (exact_inverse C) => (fmul.fast? x (fdiv 1.0 C))"
    }
    "signed-zero-stays": "keep the addition of 0 in {r}", "If {x} is -0.0, adding 0.0 makes it +0.0; the flag nsz would allow dropping the addition." {
        "(fadd x 0.0) => missed"
    }
    "times-zero-stays": "keep the multiplication by 0 in {r}", "The product is NaN if {x} is infinite or NaN, and -0.0 if it is negative; the flags nnan and nsz would allow folding it." {
        "(fmul x 0.0) => missed"
    }
}
