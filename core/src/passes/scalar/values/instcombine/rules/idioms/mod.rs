//! What C has no operator for, and programs spell out. Each such idiom becomes the intrinsic that
//! says it at once, which a vector instruction can often do.
//!
//! ```text
//! a < b ? a : b                  =>    smin(a, b)
//! a + b > 255 ? 255 : a + b      =>    uadd.sat(a, b)
//! x << 3 | x >> 29               =>    fshl(x, x, 3)
//! ```

mod extremes;
mod form;
mod permutations;
mod saturation;

use extremes::{absolute, float_extreme, library_extreme, min_or_max, narrow_extreme};
use permutations::{byte_swap, rotation};
use saturation::{clamped_sum, guarded_sum};

use crate::ir::{BinaryOp, CastOp};

super::define_rules! {
    "absolute-value": "make {r} an absolute value", "The select negates {x} or not, depending on its sign.",
    Rewrite Select => absolute(x) {
        "%n = sub nsw i8 0, %x   %t = icmp slt i8 %x, 0   %r = select i1 %t, i8 %n, i8 %x   ret i8 %r"
        "%n = sub i8 0, %x   %t = icmp sgt i8 %x, -1   %r = select i1 %t, i8 %x, i8 %n   ret i8 %r"
        "%n = sub nsw i8 0, %x   %t = icmp sgt i8 %x, 0   %r = select i1 %t, i8 %n, i8 %x   ret i8 %r"
        "%w = sext i8 %x to i32   %n = sub nsw i32 0, %w   %t = icmp slt i8 %x, 1
         %s = select i1 %t, i32 %n, i32 %w   %r = trunc i32 %s to i8   ret i8 %r"
        "%y = mul i8 %x, 37   %p = sub nsw i8 %x, %y   %q = sub nsw i8 %y, %x   %t = icmp sgt i8 %x, %y
         %r = select i1 %t, i8 %p, i8 %q   ret i8 %r"
        "%y = mul i8 %x, 37   %a = zext i8 %x to i32   %b = zext i8 %y to i32   %p = sub nsw i32 %a, %b
         %q = sub nsw i32 %b, %a   %t = icmp ult i8 %x, %y   %s = select i1 %t, i32 %q, i32 %p
         %r = trunc i32 %s to i8   ret i8 %r"
    }
    "guarded-sum": "make {r} a call of {callee}", "The select gives the limit of the type exactly when {sum} would wrap round.",
    Rewrite Select => guarded_sum(callee, sum) {
        "%y = mul i8 %x, 37   %s = add i8 %x, %y   %t = icmp ult i8 %s, %y   %r = select i1 %t, i8 -1, i8 %s   ret i8 %r"
        "%y = mul i8 %x, 37   %s = add i8 %x, %y   %t = icmp ule i8 %x, %s   %r = select i1 %t, i8 %s, i8 -1   ret i8 %r"
        "%y = mul i8 %x, 37   %s = sub i8 %x, %y   %t = icmp ugt i8 %x, %y   %r = select i1 %t, i8 %s, i8 0   ret i8 %r"
        "%y = mul i8 %x, 37   %a = zext i8 %x to i32   %b = zext i8 %y to i32   %d = sub nsw i32 %a, %b
         %t = icmp ult i8 %x, %y   %s = select i1 %t, i32 0, i32 %d   %r = trunc i32 %s to i8   ret i8 %r"
    }
    "min-or-max": "make {r} a call of {callee}", "The select only chooses the smaller or the greater of {x} and {y}.",
    Rewrite Select => min_or_max(callee, x, y) {
        "%y = mul i8 %x, 37   %t = icmp slt i8 %x, %y   %r = select i1 %t, i8 %x, i8 %y   ret i8 %r"
        "%y = mul i8 %x, 37   %t = icmp ule i8 %x, %y   %r = select i1 %t, i8 %y, i8 %x   ret i8 %r"
        "%t = icmp sgt i8 %x, -1   %r = select i1 %t, i8 %x, i8 0   ret i8 %r"
        "%t = icmp ult i8 %x, 10   %r = select i1 %t, i8 9, i8 %x   ret i8 %r"
        "%w = sext i8 %x to i32   %t = icmp ugt i8 %x, 200   %s = select i1 %t, i32 -56, i32 %w
         %r = trunc i32 %s to i8   ret i8 %r"
        "%w = zext i8 %x to i32   %p = mul i32 %w, 3   %n = trunc i32 %p to i8   %t = icmp sgt i32 %p, 255
         %r = select i1 %t, i8 -1, i8 %n   ret i8 %r"
        "%s = add nuw i8 %x, 10   %t = icmp ugt i8 %x, 245   %r = select i1 %t, i8 -1, i8 %s   ret i8 %r"
        "%m = call i8 @llvm.smax.i8(i8 %x, i8 -5)   %t = icmp sgt i8 %x, 20   %r = select i1 %t, i8 20, i8 %m   ret i8 %r"
        "%m = call i8 @llvm.smin.i8(i8 %x, i8 9)   %t = icmp sgt i8 %x, -1   %r = select i1 %t, i8 %m, i8 0   ret i8 %r"
    }
    "float-min-or-max": "make {r} a call of {callee}", "The select chooses the smaller or the greater of {x} and {y}, and the flags nnan and nsz rule out the cases in which {callee} would choose otherwise.",
    Rewrite Select => float_extreme(callee, x, y) {
        "%v = sitofp i8 %x to float   %t = fcmp nnan olt float %v, 9.0   %s = select nsz i1 %t, float %v, float 9.0
         %r = fptosi float %s to i8   ret i8 %r"
        "%v = sitofp i8 %x to float   %t = fcmp nnan ule float %v, 9.0   %s = select nsz i1 %t, float 9.0, float %v
         %r = fptosi float %s to i8   ret i8 %r"
    }
    "library-intrinsic": "make {r} a call of {callee}", "The C standard says that this function does what {callee} does, and passes know more about that.",
    Rewrite Call => library_extreme(callee) {
        "%w = sext i8 %x to i32   %s = call i32 @abs(i32 %w)   %r = trunc i32 %s to i8   ret i8 %r"
        "%v = sitofp i8 %x to float   %s = call float @fminf(float %v, float 9.0)   %r = fptosi float %s to i8   ret i8 %r"
    }
    "clamped-sum": "make {r} a call of {callee}", "{sum} is computed in a wider type only to be held within the range of {narrow}, which is what saturating arithmetic does.",
    Rewrite Call => clamped_sum(callee, sum, narrow) {
        "%y = mul i8 %x, 37   %a = zext i8 %x to i32   %b = zext i8 %y to i32   %s = add i32 %a, %b
         %m = call i32 @llvm.smin.i32(i32 %s, i32 255)   %r = trunc i32 %m to i8   ret i8 %r"
        "%a = zext i8 %x to i32   %s = add i32 %a, -40   %m = call i32 @llvm.smax.i32(i32 %s, i32 0)
         %r = trunc i32 %m to i8   ret i8 %r"
        "%y = mul i8 %x, 37   %a = sext i8 %x to i32   %b = sext i8 %y to i32   %s = sub i32 %a, %b
         %l = call i32 @llvm.smax.i32(i32 %s, i32 -128)   %m = call i32 @llvm.smin.i32(i32 %l, i32 127)
         %r = trunc i32 %m to i8   ret i8 %r"
        "%a = sext i8 %x to i32   %s = add i32 %a, 100   %l = call i32 @llvm.smin.i32(i32 %s, i32 127)
         %m = call i32 @llvm.smax.i32(i32 %l, i32 -128)   %r = trunc i32 %m to i8   ret i8 %r"
    }
    "narrow-extreme": "compute {r} in {narrow}", "Widening keeps the order of numbers, so it can be done afterwards.",
    Rewrite Call | Cast(CastOp::Trunc) => narrow_extreme(narrow) {
        "%y = mul i8 %x, 37   %a = zext i8 %x to i32   %b = zext i8 %y to i32
         %m = call i32 @llvm.smax.i32(i32 %a, i32 %b)   %r = trunc i32 %m to i8   ret i8 %r"
        "%a = sext i8 %x to i32   %m = call i32 @llvm.smin.i32(i32 %a, i32 -3)   %r = trunc i32 %m to i8   ret i8 %r"
        "%a = sext i8 %x to i32   %m = call i32 @llvm.abs.i32(i32 %a, i1 true)   %r = trunc i32 %m to i8   ret i8 %r"
    }
    "rotation": "make {r} a rotation", "The bits that one shift moves out of {x} are those that the other moves in.",
    Rewrite Binary(BinaryOp::Or) => rotation(x) {
        "%h = shl i8 %x, 3   %l = lshr i8 %x, 5   %r = or i8 %l, %h   ret i8 %r"
        "%n = urem i8 %x, 9   %m = sub i8 8, %n   %h = shl i8 %x, %m   %l = lshr i8 %x, %n   %r = or i8 %h, %l   ret i8 %r"
        "%y = mul i8 %x, 37   %n = and i8 %y, 7   %z = sub i8 0, %y   %m = and i8 %z, 7   %h = shl i8 %x, %n
         %l = lshr i8 %x, %m   %r = or i8 %h, %l   ret i8 %r"
        "%k = trunc i8 %x to i5   %j = sub i5 8, %k   %n = zext i5 %k to i8   %m = zext i5 %j to i8   %h = shl i8 %x, %n
         %l = lshr i8 %x, %m   %r = or i8 %h, %l   ret i8 %r"
    }
    "byte-swap": "make {r} a call of bswap", "These shifts and masks only put the bytes of {x} in the opposite order.",
    Rewrite Binary(BinaryOp::Or) => byte_swap(x) {
        "%w = zext i8 %x to i32   %v = mul i32 %w, 123456789   %b0 = shl i32 %v, 24   %m1 = and i32 %v, 65280
         %b1 = shl i32 %m1, 8   %s2 = lshr i32 %v, 8   %b2 = and i32 %s2, 65280   %b3 = lshr i32 %v, 24
         %p = or i32 %b0, %b1   %q = or i32 %p, %b2   %s = or i32 %q, %b3   %d = urem i32 %s, 251
         %r = trunc i32 %d to i8   ret i8 %r"
    }
}
