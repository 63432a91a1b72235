//! Expressions that cannot overflow, and subscripts that stay in their arrays.

use super::{Generator, Index, Layout, Type};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It needs at most this many bits, its sign included. With more than 32 it is a `long`.
    Signed(u32),
    Unsigned,
    /// Any integer, of a type that may be signed.
    Unsure,
    Float,
}

pub struct Number {
    pub text: String,
    kind: Kind,
}

impl Number {
    pub fn of(text: &str, ty: Type) -> Self {
        let kind = match ty {
            _ if ty.is_float => Kind::Float,
            _ if ty.is_signed => Kind::Signed(ty.bits),
            _ if ty.bits < 32 => Kind::Signed(ty.bits + 1),
            _ => Kind::Unsigned,
        };
        Self::new(text.to_owned(), kind)
    }

    fn new(text: String, kind: Kind) -> Self {
        Self { text, kind }
    }
}

impl Generator {
    /// No float is ever turned into an integer, since it might not fit.
    pub(super) fn expression(&mut self, may_be_float: bool, room: u32) -> Number {
        if room == 0 || self.random.one_in(4) {
            return self.leaf(may_be_float);
        }
        let first = self.expression(may_be_float, room - 1);
        let (text, is_float) = (first.text.clone(), first.kind == Kind::Float);
        match self.random.below(14) {
            0 | 1 => {
                let (test, other) = (self.condition(room - 1), self.leaf(may_be_float));
                let text = format!("({test} ? {text} : {})", other.text);
                Number::new(text, either(first.kind, other.kind))
            }
            2 => {
                let (other, test) = (self.leaf(may_be_float), self.word(&["<", ">"]));
                let text = format!("({text} {test} {0} ? {text} : {0})", other.text);
                Number::new(text, either(first.kind, other.kind))
            }
            3 if !is_float => {
                let by = self.word(&[">> 1", ">> 3", ">> (s + 2)", "/ 3", "/ 4", "% 7"]);
                Number::new(format!("({text} {by})"), first.kind)
            }
            4 if !is_float => {
                let ty = self.integer_type();
                Number::of(&format!("({}){text}", ty.name), ty)
            }
            6 if matches!(first.kind, Kind::Signed(..=30)) => {
                let (low, high) =
                    *self
                        .random
                        .pick(&[(0, 255), (-128, 127), (0, 65535), (-32768, 32767)]);
                let text = match self.random.one_in(3) {
                    true => format!("({text} < 0 ? -{text} : {text})"),
                    false => {
                        format!("({text} < {low} ? {low} : {text} > {high} ? {high} : {text})")
                    }
                };
                Number::new(text, Kind::Signed(31))
            }
            // Dividing in the other iterations too would trap.
            5 if !is_float && self.random.one_in(3) => {
                let divisor = format!("(unsigned char){}", self.leaf(false).text);
                Number::new(format!("({divisor} ? {text} / {divisor} : 1)"), first.kind)
            }
            _ => {
                let second = self.expression(may_be_float, room - 1);
                let operator = match is_float || second.kind == Kind::Float {
                    true => self.word(&["+", "+", "-", "*"]),
                    false => self.word(&["+", "+", "+", "-", "*", "*", "&", "|", "^"]),
                };
                self.combine(first, operator, second)
            }
        }
    }

    /// In a type in which it cannot overflow, or else in one that wraps.
    pub(super) fn combine(&mut self, left: Number, operator: &str, right: Number) -> Number {
        let (a, b) = (left.text, right.text);
        let bits = match (left.kind, right.kind, operator) {
            (Kind::Signed(one), Kind::Signed(other), "*") => one + other,
            (Kind::Signed(one), Kind::Signed(other), "+" | "-") => one.max(other) + 1,
            (one, other, "&" | "|" | "^") => {
                return Number::new(format!("({a} {operator} {b})"), either(one, other));
            }
            (Kind::Float, ..) | (_, Kind::Float, _) => {
                return Number::new(format!("({a} {operator} {b})"), Kind::Float);
            }
            _ => u32::MAX,
        };
        let is_wide = |kind| matches!(kind, Kind::Signed(64));
        let wrapping = match is_wide(left.kind) || is_wide(right.kind) || self.random.one_in(8) {
            true => "unsigned long",
            false => "unsigned",
        };
        match bits {
            ..=32 => Number::new(format!("({a} {operator} {b})"), Kind::Signed(bits)),
            33..=64 if self.random.one_in(5) => {
                Number::new(format!("((long){a} {operator} {b})"), Kind::Signed(bits))
            }
            _ if left.kind == Kind::Unsigned && right.kind == Kind::Unsigned => {
                Number::new(format!("({a} {operator} {b})"), Kind::Unsigned)
            }
            _ => Number::new(
                format!("(({wrapping}){a} {operator} ({wrapping}){b})"),
                Kind::Unsigned,
            ),
        }
    }

    fn leaf(&mut self, may_be_float: bool) -> Number {
        let small = |text: String| Number::new(text, Kind::Signed(11));
        let (text, ty) = match self.random.below(16) {
            0 | 1 if may_be_float => {
                return Number::new(self.word(&["0.5f", "1.1f", "0.3"]).to_owned(), Kind::Float);
            }
            0 | 1 => return small(self.word(&["1", "2", "3", "7", "255", "(-5)"]).to_owned()),
            2 => return small(self.word(&["s", "n", "m"]).to_owned()),
            3 => return small(format!("(int){}", self.index().text)),
            4 if self.random.one_in(4) => {
                let text = format!("(s > 0 ? z[{}] : 0)", self.index().text);
                return Number::new(text, Kind::Signed(32));
            }
            5..=8 if !self.variables.is_empty() => self.random.pick(&self.variables).clone(),
            _ => self.place(1),
        };
        match ty.is_float && !may_be_float {
            true => small(format!("({text} > 1)")),
            false => Number::of(&text, ty),
        }
    }

    pub(super) fn condition(&mut self, room: u32) -> String {
        let test = self.word(&["<", "<=", ">", ">", ">=", "==", "!="]);
        match self.random.below(10) {
            0 | 1 => self.word(&["s > 0", "s & 1", "m < n", "z"]).to_owned(),
            2 => format!(
                "{} {test} {}",
                self.index().text,
                self.word(&["0", "5", "m", "n", "s", "n - 1"])
            ),
            3 if self.random.one_in(2) => format!("{} & 1", self.index().text),
            4 if room > 0 => {
                let (first, second) = (self.condition(room - 1), self.condition(room - 1));
                format!("({first}) {} ({second})", self.word(&["&&", "||"]))
            }
            5 | 6 => format!("{} {test} {}", self.place(0).0, self.leaf(true).text),
            _ => format!(
                "{} {test} {}",
                self.place(0).0,
                self.word(&["0", "3", "10"])
            ),
        }
    }

    /// One that lets a loop run for a while.
    pub(super) fn rare_condition(&mut self) -> String {
        match self.random.below(4) {
            0 => format!("{} {} m", self.index().text, self.word(&["==", ">", ">="])),
            1 => self.word(&["s == 3", "m == 8"]).to_owned(),
            _ => format!("{} == {}", self.place(0).0, self.word(&["0", "7", "s"])),
        }
    }

    /// That of any loop around, and mostly of the innermost.
    pub(super) fn index(&mut self) -> Index {
        match self.random.one_in(2) {
            true => self.random.pick(&self.indices).clone(),
            false => self.indices[self.indices.len() - 1].clone(),
        }
    }

    /// An element of an array.
    pub(super) fn place(&mut self, room: u32) -> (String, Type) {
        if let Some((pointer, ty)) = self.index().pointer.filter(|_| self.random.one_in(2)) {
            return (
                format!("{pointer}[{}]", self.word(&["0", "0", "0", "1", "-1"])),
                ty,
            );
        }
        let array = *self.random.pick(&self.arrays);
        let subscripts = match array.layout {
            Layout::Rows => {
                let [row, column] = self.two_indices().map(|it| it.text);
                let [down, right] =
                    [(); 2].map(|()| self.word(&["", "", "", "", "", " + 1", " + 2"]));
                format!("[{row}{down}][{column}{right}]")
            }
            Layout::Structs(count) => {
                let (index, field) = (self.index().text, self.word(&["x", "y", "z", "w"][..count]));
                format!("[{index}{}].{field}", self.word(&["", "", "", " + 1"]))
            }
            Layout::Flat if room > 0 && !self.is_tidy && self.random.one_in(12) => {
                format!("[{} & 63]", self.expression(false, 0).text)
            }
            Layout::Flat => format!("[{}]", self.subscript()),
        };
        (format!("{}{subscripts}", array.name), array.ty)
    }

    /// Those of two different loops, if there are two. The inner one is mostly first, which is the slow way.
    fn two_indices(&mut self) -> [Index; 2] {
        let count = self.indices.len();
        let first = self.random.below(count);
        let second = (first + 1 + self.random.below(count.max(2) - 1)) % count;
        let places = match self.random.one_in(2) {
            true => [first.max(second), first.min(second)],
            false => [first, second],
        };
        places.map(|place| self.indices[place].clone())
    }

    fn subscript(&mut self) -> String {
        let offsets = [
            " + 1", " - 1", " + 2", " - 3", " + 4", " - 8", " + 16", " - 16", " + n", " + s",
        ];
        let offset = if self.random.one_in(3) {
            self.word(&offsets)
        } else {
            ""
        };
        // An unsigned subscript must not go below 0.
        let spell = |index: Index, may_be_negative: bool| match index.is_unsigned {
            true if may_be_negative || offset.contains(['-', 's']) => {
                format!("(int){}", index.text)
            }
            _ => index.text,
        };
        if self.indices.len() > 1 && !self.random.one_in(5) {
            let row = self.word(&["n", "n", "m", "m", "48", "16", "1", "-n"]);
            let [i, j] = self.two_indices().map(|it| spell(it, row == "-n"));
            return format!("{i} * {row} + {j}{offset}");
        }
        let (index, kinds) = (self.index(), if self.is_tidy { 24 } else { 14 });
        match self.random.below(kinds) {
            0 => format!("-{}{offset}", spell(index, true)),
            1 => format!("n - {}{offset}", spell(index, true)),
            2 | 3 => format!(
                "{} * {}{offset}",
                self.word(&["2", "2", "3", "4"]),
                spell(index, false)
            ),
            4 => format!(
                "{} * {}{offset}",
                self.word(&["s", "-2"]),
                spell(index, true)
            ),
            5 => format!("0{offset}"),
            6 if !self.is_tidy => format!("(unsigned char)({} + 250)", index.text),
            _ => format!("{}{offset}", spell(index, false)),
        }
    }
}

/// The kind of a value that is one of two.
fn either(one: Kind, other: Kind) -> Kind {
    match (one, other) {
        (Kind::Float, _) | (_, Kind::Float) => Kind::Float,
        (Kind::Signed(one), Kind::Signed(other)) => Kind::Signed(one.max(other)),
        (Kind::Unsigned, Kind::Unsigned) => Kind::Unsigned,
        // A `long` takes in an `unsigned`, and so may a narrow value that C holds as a `long`.
        _ => Kind::Unsure,
    }
}
