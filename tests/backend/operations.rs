//! Every operation at many types, each as a small function that `operations.c` calls.
//!
//! A case is IR that computes `%r` from `%a`, `%b` and `%c`. In its text `$T` is their type, `$S`
//! its suffix, and `$M` a mask for it. No case may yield poison, whatever its inputs.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

pub struct Case {
    pub body: String,
}

#[derive(Clone, Copy, PartialEq)]
struct Type {
    is_float: bool,
    bits: u32,
    /// 0 for a scalar.
    lanes: u32,
}

const fn int(bits: u32) -> Type {
    Type {
        is_float: false,
        bits,
        lanes: 0,
    }
}

const FLOAT: Type = Type {
    is_float: true,
    ..int(32)
};
const DOUBLE: Type = Type {
    is_float: true,
    ..int(64)
};

const LONG_DOUBLE: Type = Type {
    is_float: true,
    ..int(80)
};

impl Type {
    fn times(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    fn mask(self) -> Self {
        int(1).times(self.lanes)
    }

    fn constant(self, value: impl Display) -> String {
        match self.lanes {
            0 if self == LONG_DOUBLE => as_long_double(&value.to_string()),
            0 => value.to_string(),
            _ => format!("splat ({} {value})", self.times(0)),
        }
    }

    /// As it is spelled in an intrinsic's name.
    fn suffix(self) -> String {
        let scalar = format!("{}{}", if self.is_float { 'f' } else { 'i' }, self.bits);
        if self.lanes == 0 {
            scalar
        } else {
            format!("v{}{scalar}", self.lanes)
        }
    }

    /// An odd width is cut from a larger one, so that the bits above it are not clear.
    fn load(self, name: char) -> String {
        let offset = match self.times(0) {
            DOUBLE => 128,
            FLOAT => 256,
            LONG_DOUBLE => 384,
            _ => 0,
        };
        let at = format!("%at.{name} = getelementptr i8, ptr %p{name}, i64 {offset}\n");
        let whole = int(self.bits.next_power_of_two().max(8)).times(self.lanes);
        match self.is_float || whole.bits == self.bits {
            true => format!("{at}%{name} = load {self}, ptr %at.{name}, align 16\n"),
            false => format!(
                "{at}%whole.{name} = load {whole}, ptr %at.{name}, align 16\n\
                 %{name} = trunc {whole} %whole.{name} to {self}\n"
            ),
        }
    }

    /// NaNs may differ in their bits, and so may the padding of an odd width.
    fn store(self) -> String {
        let padded = int(self.bits.next_multiple_of(8)).times(self.lanes);
        let (ty, stored) = match self.is_float {
            true => (
                self,
                format!(
                    "select {} %nan, {self} {}, {self} %r",
                    self.mask(),
                    self.constant("42.0")
                ),
            ),
            false if padded == self => return format!("store {self} %r, ptr %out\n"),
            false => (padded, format!("zext {self} %r to {padded}")),
        };
        let test = if self.is_float {
            format!("%nan = fcmp uno {self} %r, %r\n")
        } else {
            String::new()
        };
        format!("{test}%stored = {stored}\nstore {ty} %stored, ptr %out\n")
    }
}

/// Respells a positive `double`, since IR has only one way to write a `long double`.
fn as_long_double(double: &str) -> String {
    let bits = match double.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
        None => double.parse::<f64>().unwrap().to_bits(),
    };
    let (exponent, significand) = ((bits >> 52) + 16383 - 1023, 1 << 63 | bits << 11);
    format!("0xK{exponent:04X}{significand:016X}")
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.lanes, self.is_float, self.bits) {
            (0, true, 32) => write!(out, "float"),
            (0, true, 64) => write!(out, "double"),
            (0, true, _) => write!(out, "x86_fp80"),
            (0, false, bits) => write!(out, "i{bits}"),
            (lanes, ..) => write!(out, "<{lanes} x {}>", self.times(0)),
        }
    }
}

#[derive(Default)]
struct Cases(Vec<Case>);

impl Cases {
    fn add(&mut self, ty: Type, result: Type, text: impl AsRef<str>) {
        let text = (text.as_ref().replace("; ", "\n"))
            .replace("$T", &ty.to_string())
            .replace("$M", &ty.mask().to_string())
            .replace("$S", &ty.suffix());
        let used = ['a', 'b', 'c']
            .into_iter()
            .filter(|it| text.contains(&format!("%{it}")));
        let loads: String = used.map(|name| ty.load(name)).collect();
        let body = format!("{loads}{text}\n{}", result.store());
        self.0.push(Case { body });
    }

    fn call(&mut self, ty: Type, names: &str, arguments: &str) {
        for name in names.split(' ') {
            self.add(ty, ty, format!("%r = call $T @llvm.{name}.$S({arguments})"));
        }
    }

    fn comparisons(&mut self, ty: Type, op: &str, predicates: &str, constants: &[&str]) {
        let extended = int(ty.bits.max(2)).times(ty.lanes);
        for predicate in predicates.split(' ') {
            let test = format!("%m = {op} {predicate} $T %a");
            self.add(
                ty,
                extended,
                format!("{test}, %b; %r = sext $M %m to {extended}"),
            );
            self.add(
                ty,
                ty,
                format!("{test}, %b; %r = select $M %m, $T %b, $T %a"),
            );
            for constant in constants {
                let constant = ty.constant(constant);
                self.add(
                    ty,
                    ty,
                    format!("{test}, {constant}; %r = select $M %m, $T %b, $T %c"),
                );
            }
        }
    }

    fn integer_arithmetic(&mut self, ty: Type, constants: &[i64]) {
        let fitting = constants
            .iter()
            .filter(|it| it.unsigned_abs() >> (ty.bits - 1).min(63) == 0);
        let constants: Vec<String> = fitting.map(|it| ty.constant(it)).collect();
        let divisions = if ty.bits > 2 && ty.bits <= 128 {
            " udiv sdiv urem srem"
        } else {
            ""
        };
        for op in format!("add sub mul and or xor{divisions}").split(' ') {
            let (one, two) = (ty.constant(1), ty.constant(2));
            match divisions.contains(&format!(" {op}")) {
                true => self.add(ty, ty, format!("%h = or $T %b, {two}; %d = xor $T %h, {one}; %n = icmp eq $T %d, {}; %s = select $M %n, $T {two}, $T %d; %r = {op} $T %a, %s", ty.constant(-1))),
                false => self.add(ty, ty, format!("%r = {op} $T %a, %b")),
            }
            for constant in &constants {
                self.add(ty, ty, format!("%r = {op} $T %a, {constant}"));
            }
        }
        let counts = BTreeSet::from([0, 1, ty.bits / 2, ty.bits - 1]);
        for op in ["shl", "lshr", "ashr"].into_iter().filter(|_| ty.bits > 2) {
            let (most, mask) = (
                ty.constant(ty.bits - 1),
                ty.constant(ty.bits.next_power_of_two() - 1),
            );
            self.add(ty, ty, format!("%k = and $T %b, {mask}; %n = call $T @llvm.umin.$S($T %k, $T {most}); %r = {op} $T %a, %n"));
            for count in &counts {
                self.add(ty, ty, format!("%r = {op} $T %a, {}", ty.constant(count)));
            }
        }
        self.call(
            ty,
            "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat",
            "$T %a, $T %b",
        );
        self.call(ty, "abs ctlz cttz", "$T %a, i1 false");
        self.call(
            ty,
            if ty.bits.is_multiple_of(16) {
                "ctpop bitreverse bswap"
            } else {
                "ctpop bitreverse"
            },
            "$T %a",
        );
        if ty.bits > 2 && (ty.bits <= 128 || ty.bits.is_power_of_two()) {
            self.call(ty, "fshl fshr", "$T %a, $T %b, $T %c");
            self.call(ty, "fshl fshr", "$T %a, $T %a, $T %c");
            self.call(
                ty,
                "fshl fshr",
                &format!("$T %a, $T %b, $T {}", ty.constant(3)),
            );
        }
        let constants: &[&str] = if ty.lanes == 0 {
            &["0", "1", "-1"]
        } else {
            &[]
        };
        self.comparisons(
            ty,
            "icmp",
            "eq ne ugt uge ult ule sgt sge slt sle",
            constants,
        );
    }

    fn resizes(&mut self, ty: Type, widths: &[u32]) {
        for other in widths.iter().map(|&bits| int(bits).times(ty.lanes)) {
            let ops: &[&str] = if other.bits < ty.bits {
                &["trunc"]
            } else {
                &["zext", "sext"]
            };
            for op in ops.iter().filter(|_| other != ty) {
                self.add(ty, other, format!("%r = {op} $T %a to {other}"));
            }
        }
    }

    fn float_arithmetic(&mut self, ty: Type, widths: &[u32]) {
        for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
            self.add(ty, ty, format!("%r = {op} $T %a, %b"));
            self.add(ty, ty, format!("%r = {op} $T %a, {}", ty.constant("2.5")));
        }
        self.add(ty, ty, "%r = fneg $T %a");
        self.call(
            ty,
            "fabs sqrt floor ceil trunc round rint roundeven sin exp",
            "$T %a",
        );
        self.call(ty, "copysign pow", "$T %a, $T %b");
        // LLVM has no code for these.
        if ty != LONG_DOUBLE {
            self.call(ty, "minimum maximum", "$T %a, $T %b");
        }
        self.call(ty, "fma fmuladd", "$T %a, $T %b, $T %c");
        for name in ["minnum", "maxnum"] {
            self.add(
                ty,
                ty,
                format!(
                    "%m = call $T @llvm.{name}.$S($T %a, $T %b); %r = fadd $T %m, zeroinitializer"
                ),
            );
        }
        let predicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
        self.comparisons(ty, "fcmp", predicates, &["1.0"]);
        for classes in [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 516] {
            self.add(
                ty,
                ty.mask(),
                format!("%r = call $M @llvm.is.fpclass.$S($T %a, i32 {classes})"),
            );
        }
        let (op, other) = if ty.bits == 32 {
            ("fpext", DOUBLE)
        } else {
            ("fptrunc", FLOAT)
        };
        self.add(
            ty,
            other.times(ty.lanes),
            format!("%r = {op} $T %a to {}", other.times(ty.lanes)),
        );
        for integer in widths.iter().map(|&bits| int(bits).times(ty.lanes)) {
            for (sign, bits) in [('s', integer.bits - 1), ('u', integer.bits.min(127))] {
                self.add(integer, ty, format!("%r = {sign}itofp $T %a to {ty}"));
                self.add(
                    ty,
                    integer,
                    format!(
                        "%r = call {integer} @llvm.fpto{sign}i.sat.{}.$S($T %a)",
                        integer.suffix()
                    ),
                );
                let limit = ty.constant(format!("0x{:016X}", 2f64.powi(bits as i32).to_bits()));
                let kept = if sign == 's' { "%a" } else { "%s" };
                self.add(ty, integer, format!("%s = call $T @llvm.fabs.$S($T %a); %m = fcmp olt $T %s, {limit}; %x = select $M %m, $T {kept}, $T zeroinitializer; %r = fpto{sign}i $T %x to {integer}"));
            }
        }
    }

    fn movements(&mut self, ty: Type) {
        let (count, lane) = (ty.lanes, ty.times(0));
        let patterns: [(u32, &dyn Fn(u32) -> u32); 19] = [
            (count, &|_| 0),
            (count, &|_| count - 1),
            (count, &|it| count - 1 - it),
            (count, &|it| it + 1),
            (count, &|it| it ^ 1),
            (count, &|it| it + count * (it % 2)),
            (count, &|it| it / 2 + count * (it % 2)),
            (count, &|it| (it + count) / 2 + count * (it % 2)),
            (count, &|it| it * it * 5 + it * 2 + 3),
            (count.div_ceil(2), &|it| it + count / 2),
            (2 * count, &|it| it),
            (count, &|it| it + count - 1),
            (count, &|it| it + count / 2),
            (count, &|it| it * 2),
            (count, &|it| it * 3 % count),
            (count, &|it| it / 2),
            (count, &|it| (it ^ 2) % count + count * (it / 2 % 2)),
            (count, &|it| (it + 1) % 4 + it / 4 * 4),
            (2 * count, &|it| it / 2 + count * (it % 2)),
        ];
        for (length, pattern) in patterns {
            let mask: Vec<String> = (0..length)
                .map(|it| format!("i32 {}", pattern(it) % (2 * count)))
                .collect();
            self.add(
                ty,
                ty.times(length),
                format!(
                    "%r = shufflevector $T %a, $T %b, <{length} x i32> <{}>",
                    mask.join(", ")
                ),
            );
        }
        let variable = format!("%w = load i32, ptr %pc; %i = urem i32 %w, {count}");
        for index in [
            "0",
            &(count / 2).to_string(),
            &(count - 1).to_string(),
            "%i",
        ] {
            self.add(
                ty,
                lane,
                format!("{variable}; %r = extractelement $T %a, i32 {index}"),
            );
            self.add(ty, ty, format!("{variable}; %e = extractelement $T %b, i32 0; %r = insertelement $T %a, {lane} %e, i32 {index}"));
        }
        if !ty.is_float {
            self.add(
                ty,
                lane,
                format!(
                    "%x = xor $T %a, %b; %r = extractelement $T %x, i32 {}",
                    count - 1
                ),
            );
        }
        let (whole, bits) = (int(ty.bits * count), int(count));
        let less = if ty.is_float { "fcmp olt" } else { "icmp slt" };
        self.add(ty, whole, format!("%r = bitcast $T %a to {whole}"));
        self.add(whole, ty, format!("%r = bitcast $T %a to {ty}"));
        self.add(
            ty,
            bits,
            format!("%m = {less} $T %a, %b; %r = bitcast $M %m to {bits}"),
        );
        let other = int(32).times(count);
        self.add(ty, other, format!("%m = {less} $T %a, %b; %n = {less} $T %c, %b; %x = or $M %m, %n; %r = zext $M %x to {other}"));
        self.add(
            ty,
            ty,
            "%y = load i8, ptr %pc; %w = trunc i8 %y to i1; %r = select i1 %w, $T %a, $T %b",
        );
        for name in "add mul and or xor smin umax"
            .split(' ')
            .filter(|_| !ty.is_float)
        {
            self.add(
                ty,
                lane,
                format!("%r = call {lane} @llvm.vector.reduce.{name}.$S($T %a)"),
            );
        }
        if ty.is_float {
            self.add(
                ty,
                lane,
                format!("%r = call {lane} @llvm.vector.reduce.fadd.$S({lane} 1.0, $T %a)"),
            );
        }
        if ty.bits >= 8 && ty.bits.is_power_of_two() {
            self.add(ty, ty, format!("%m = {less} $T %a, %b; %r = call $T @llvm.masked.load.$S.p0(ptr %pc, i32 1, $M %m, $T %a)"));
            self.add(ty, ty, format!("%m = {less} $T %a, %b; store $T %c, ptr %out, align 1; call void @llvm.masked.store.$S.p0($T %a, ptr %out, i32 1, $M %m); %r = load $T, ptr %out, align 1"));
        }
    }

    /// Masks of lanes of two widths, joined in each way and then used in each way.
    fn masks(&mut self, ty: Type, other: Type) {
        let (count, bits) = (ty.lanes, int(ty.lanes));
        let reversed: Vec<String> = (0..count).rev().map(|it| format!("i32 {it}")).collect();
        let both = format!(
            "%m = icmp ugt $T %a, %b; %o = load {other}, ptr %pc, align 1; %n = icmp sgt {other} %o, zeroinitializer"
        );
        let joins = [
            "%x = and $M %m, %n".to_owned(),
            "%x = select $M %n, $M splat (i1 true), $M %m".to_owned(),
            "%y = xor $M %n, splat (i1 true); %x = xor $M %y, %m".to_owned(),
            "%y = trunc $T %b to $M; %x = select $M %y, $M %m, $M %n".to_owned(),
            format!("%x = shufflevector $M %m, $M poison, <{count} x i32> <{}>", reversed.join(", ")),
            "%y = extractelement $M %n, i32 1; br i1 %y, label %l, label %k; l:; br label %j; k:; br label %j; j:; %x = phi $M [%m, %l], [%n, %k]".to_owned(),
        ];
        for join in joins {
            self.add(
                ty,
                ty,
                format!("{both}; {join}; %r = select $M %x, $T %a, $T %b"),
            );
            self.add(
                ty,
                other,
                format!("{both}; {join}; %z = zext $M %x to {other}; %r = add {other} %z, %o"),
            );
            self.add(
                ty,
                bits,
                format!("{both}; {join}; %r = bitcast $M %x to {bits}"),
            );
        }
        for name in ["or", "and", "xor"] {
            self.add(ty, int(1), format!("%m = icmp uge $T %a, %b; %r = call i1 @llvm.vector.reduce.{name}.v{count}i1($M %m)"));
        }
    }

    /// What C computes in a wider type, and the processor on the narrow lanes.
    fn promoted(&mut self, ty: Type, wide: Type) {
        let (suffix, half) = (wide.suffix(), 1i64 << (ty.bits - 1));
        let number = |value: i64| wide.constant(value);
        let limit = |name: &str, value: &str, bound: i64| {
            format!(
                "call {wide} @llvm.{name}.{suffix}({wide} {value}, {wide} {})",
                number(bound)
            )
        };
        let mut bodies = vec![
            format!(
                "%s = add {wide} %x, {one}; %t = add {wide} %s, %y; %w = lshr {wide} %t, {one}",
                one = number(1)
            ),
            format!(
                "%s = mul {wide} %x, %y; %w = lshr {wide} %s, {}",
                number(ty.bits.into())
            ),
            format!(
                "%s = mul {wide} %x, {}; %w = ashr {wide} %s, {}",
                number(101),
                number(ty.bits.into())
            ),
            format!(
                "%s = sub {wide} %x, %y; %w = call {wide} @llvm.abs.{suffix}({wide} %s, i1 false)"
            ),
        ];
        for (least, most) in [(-half, half - 1), (0, 2 * half - 1), (0, half - 1)] {
            let (lower, upper) = (limit("smax", "%s", least), limit("smin", "%t", most));
            bodies.push(format!(
                "%d = add {wide} %x, %x; %s = sub {wide} %d, %y; %t = {lower}; %w = {upper}"
            ));
        }
        for op in ["zext", "sext"] {
            let both = format!("%x = {op} $T %a to {wide}; %y = {op} $T %b to {wide}");
            self.add(ty, wide, format!("{both}; %r = mul {wide} %x, %y"));
            self.add(ty, wide, format!("{both}; %s = sub {wide} %x, %y; %r = call {wide} @llvm.abs.{suffix}({wide} %s, i1 false)"));
            let lane = wide.times(0);
            let addends = [
                format!("%w = {op} $T %c to {wide}"),
                format!("%w = mul {wide} %x, %y"),
                format!(
                    "%s = sub {wide} %x, %y; %w = call {wide} @llvm.abs.{suffix}({wide} %s, i1 false)"
                ),
            ];
            for addend in addends {
                let start = format!("{both}; {addend}; %o = xor {wide} %x, %y");
                self.add(ty, wide, format!("{start}; %r = add {wide} %o, %w"));
                self.add(ty, lane, format!("{start}; %t = add {wide} %o, %w; %r = call {lane} @llvm.vector.reduce.add.{suffix}({wide} %t)"));
            }
            self.add(ty, wide, format!("{both}; %m = icmp ult $T %a, %b; %n = icmp slt $T %c, %b; %s = add {wide} %y, %x; %t = select $M %m, {wide} %s, {wide} %x; %r = select $M %n, {wide} %x, {wide} %t"));
            for body in &bodies {
                self.add(
                    ty,
                    ty,
                    format!("{both}; {body}; %r = trunc {wide} %w to $T"),
                );
            }
        }
    }

    fn shifts_by_a_splat(&mut self, ty: Type) {
        let (lane, count, most) = (ty.times(0), ty.lanes, ty.bits - 1);
        for op in ["shl", "lshr", "ashr"] {
            self.add(ty, ty, format!("%k = load {lane}, ptr %pc; %n = and {lane} %k, {most}; %i = insertelement $T poison, {lane} %n, i32 0; %s = shufflevector $T %i, $T poison, <{count} x i32> zeroinitializer; %r = {op} $T %a, %s"));
        }
    }
}

pub fn integers() -> Vec<Case> {
    const WIDTHS: &[u32] = &[1, 5, 8, 16, 24, 32, 40, 64, 72, 128, 200];
    const CONSTANTS: &[i64] = &[
        1,
        2,
        3,
        7,
        10,
        -3,
        -8,
        255,
        641,
        1 << 30,
        -1_000_003,
        0xffff_ffff,
        1 << 40,
        i64::MAX,
    ];
    let mut cases = Cases::default();
    for ty in WIDTHS.iter().copied().map(int) {
        cases.integer_arithmetic(ty, if ty.bits <= 64 { CONSTANTS } else { &[7, -8] });
        cases.resizes(ty, WIDTHS);
        for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"]
            .into_iter()
            .filter(|_| ty.bits <= 128)
        {
            let call = format!("%s = call {{$T, i1}} @llvm.{name}.with.overflow.$S($T %a, $T %b)");
            cases.add(
                ty,
                ty,
                format!("{call}; %r = extractvalue {{$T, i1}} %s, 0"),
            );
            cases.add(
                ty,
                int(1),
                format!("{call}; %r = extractvalue {{$T, i1}} %s, 1"),
            );
        }
        cases.add(ty, int(8), "%r = call i8 @llvm.scmp.i8.$S($T %a, $T %b)");
        cases.add(ty, int(1), "%x = and $T %a, %b; %r = icmp eq $T %x, 0");
    }
    cases.0
}

pub fn floats() -> Vec<Case> {
    let mut cases = Cases::default();
    for ty in [FLOAT, DOUBLE] {
        cases.float_arithmetic(ty, &[8, 24, 32, 63, 64, 128]);
        for lanes in [2, 3, 8] {
            cases.float_arithmetic(ty.times(lanes), &[8, 32, 64]);
        }
    }
    cases.0
}

pub fn long_doubles() -> Vec<Case> {
    let (mut cases, ty) = (Cases::default(), LONG_DOUBLE);
    cases.float_arithmetic(ty, &[8, 24, 32, 63, 64, 128]);
    for narrow in [FLOAT, DOUBLE] {
        cases.add(narrow, ty, format!("%r = fpext $T %a to {ty}"));
    }
    cases.add(ty, DOUBLE, "%r = fptrunc $T %a to double");
    cases.add(ty, int(80), "%r = bitcast $T %a to i80");
    cases.add(ty, int(64), "%r = call i64 @llvm.lrint.i64.$S($T %a)");
    cases.add(ty, ty, "%r = call $T @llvm.powi.$S.i32($T %a, i32 3)");
    cases.add(ty, ty, "%r = call $T @llvm.ldexp.$S.i32($T %a, i32 -70)");
    cases.add(
        ty,
        ty,
        "%x = fmul $T %a, %b; %y = fsub $T %x, %c; %r = fdiv $T %y, %x",
    );
    cases.0
}

pub fn vectors() -> Vec<Case> {
    let mut cases = Cases::default();
    for (bits, lanes) in [(8, 4), (8, 32), (16, 16), (32, 3), (32, 8), (64, 4), (5, 2)] {
        cases.integer_arithmetic(int(bits).times(lanes), &[2, 5, 7, 10, -3, -8]);
        if bits >= 8 {
            cases.shifts_by_a_splat(int(bits).times(lanes));
        }
    }
    for (narrow, wide, lanes) in [
        (8, 16, 32),
        (8, 32, 16),
        (16, 32, 4),
        (16, 32, 16),
        (32, 64, 8),
        (8, 64, 3),
        (8, 64, 16),
        (8, 32, 32),
        (16, 32, 8),
    ] {
        let [narrow, wide] = [narrow, wide].map(|bits| int(bits).times(lanes));
        cases.promoted(narrow, wide);
        cases.masks(narrow, wide);
        cases.masks(wide, narrow);
    }
    cases.movements(int(8).times(32));
    for lane in [int(1), int(8), int(16), int(32), int(64), FLOAT, DOUBLE] {
        for ty in [2, 3, 4, 8, 16].map(|lanes| lane.times(lanes)) {
            cases.movements(ty);
            cases.resizes(ty, if ty.is_float { &[] } else { &[8, 16, 32, 64] });
        }
    }
    cases.0
}

/// The declaration that a call of an intrinsic needs.
fn declaration(line: &str) -> Option<String> {
    let (head, arguments) = line.split_once("call ")?.1.split_once('(')?;
    let types = arguments
        .split(", ")
        .map(|argument| match argument.find('>') {
            Some(end) => &argument[..=end],
            None => argument.split(' ').next().unwrap(),
        });
    Some(format!(
        "declare {head}({})\n",
        types.collect::<Vec<_>>().join(", ")
    ))
}

pub fn module(cases: &[Case]) -> String {
    let lines = cases.iter().flat_map(|case| case.body.lines());
    let declarations: BTreeSet<String> = lines.filter_map(declaration).collect();
    let layout = "target datalayout = \"e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\n";
    let (mut text, mut table) = (layout.to_owned(), String::new());
    text.extend(declarations);
    for (number, Case { body }) in cases.iter().enumerate() {
        let head =
            format!("define internal void @case{number}(ptr %pa, ptr %pb, ptr %pc, ptr %out)");
        text += &format!("{head} {{\n{body}ret void\n}}\n");
        table += &format!("ptr @case{number}, ");
    }
    text + &format!(
        "@cases = constant [{} x ptr] [{table}ptr null]\n",
        cases.len() + 1
    )
}
