//! The many ways to write a loop that ends.

use super::{Generator, INT, Index, Layout, TYPES, Type};

/// `head { ... } tail`, and the index that its body sees.
struct Form {
    head: String,
    tail: String,
    index: Index,
}

impl Form {
    fn new(head: String, text: String, ty: Type) -> Self {
        let index = Index {
            text,
            is_unsigned: !ty.is_signed && ty.bits >= 32,
            pointer: None,
        };
        let tail = String::new();
        Self { head, tail, index }
    }
}

impl Generator {
    pub(super) fn write_loop(&mut self) {
        let bound = self.bound();
        let form = match self.random.below(if self.is_tidy { 24 } else { 12 }) {
            0 | 1 => self.wrapping(&bound),
            2 => self.near_the_limit(&bound),
            3 | 4 => self.with_pointer(&bound),
            5 => self.tested_at_bottom(&bound),
            6..=8 => self.downwards(&bound),
            _ => self.upwards(&bound),
        };
        if self.indices.len() + 1 == self.depth && form.tail.is_empty() {
            self.write_pragma();
        }
        self.block(&form.head, &form.tail, |this| {
            this.indices.push(form.index);
            match this.indices.len() == this.depth {
                true => this.write_body(),
                false => this.write_around_inner_loop(),
            }
            this.indices.pop();
        });
    }

    /// It makes a pass keep code that would not pay, which is otherwise never run.
    fn write_pragma(&mut self) {
        let (width, copies) = (
            self.word(&["2", "4", "8", "16"]),
            self.word(&["1", "2", "4"]),
        );
        match self.random.below(12) {
            0..=2 => self.line(format!(
                "#pragma clang loop vectorize_width({width}) interleave_count({copies})"
            )),
            3 => self.line(format!("#pragma unroll {copies}")),
            _ => {}
        }
    }

    /// An `int` that is not negative. It is at most 300 in a nest of one loop, 42 in two and 14 in three.
    fn bound(&mut self) -> String {
        let constants: &[u32] = match self.depth {
            1 => &[0, 1, 3, 4, 8, 16, 17, 31, 64, 100, 129, 131, 200, 256],
            2 => &[1, 2, 3, 8, 16, 17, 20, 33, 40],
            _ => &[1, 2, 4, 7, 11],
        };
        match self.indices.last() {
            Some(outer) if self.random.one_in(if self.is_tidy { 16 } else { 4 }) => {
                format!("(int){}", outer.text)
            }
            _ if self.random.one_in(4) => self.random.pick(constants).to_string(),
            _ => self.word(&["n", "n", "n", "m", "m", "(n / 2)"]).to_owned(),
        }
    }

    /// A counter that is declared before the nest, and is sometimes used after it.
    fn counter(&mut self, ty: Type) -> String {
        let name = self.declare("i", ty.name, "0");
        if self.random.one_in(if self.is_tidy { 16 } else { 3 }) {
            self.results.push((name.clone(), ty));
        }
        name
    }

    /// A type that holds every bound, and a little more.
    fn roomy_type(&mut self) -> Type {
        match self.integer_type() {
            ty if self.random.one_in(2) && (ty.bits > 8 || self.depth > 1) => ty,
            _ => *self.random.pick(&[INT, INT, INT, TYPES[6], TYPES[7]]),
        }
    }

    fn stride(&mut self) -> u32 {
        *self.random.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 3, 4])
    }

    fn upwards(&mut self, bound: &str) -> Form {
        let (ty, stride) = (self.roomy_type(), self.stride());
        let i = self.counter(ty);
        let start = match self.indices.last() {
            Some(outer) if !self.is_tidy && self.random.one_in(5) => outer.text.clone(),
            _ => self
                .word(&["0", "0", "0", "0", "1", "2", "(s & 3)"])
                .to_owned(),
        };
        let head = match self.random.below(9) {
            0 => format!("for ({i} = 0; {i} != {bound} / {stride} * {stride}; {i} += {stride})"),
            1 => format!("for ({i} = {start}; {i} <= {bound}; {i} += {stride})"),
            2 => format!("for ({i} = {start}; {i} + {stride} <= {bound}; {i} += {stride})"),
            3 if !self.is_tidy => format!("for ({i} = {start}; {i} < {bound}; {i} += s + 3)"),
            4 if !self.is_tidy => format!("for ({i} = {start}; {i} < {bound} && {i} < m; {i}++)"),
            _ => format!("for ({i} = {start}; {i} < {bound}; {i} += {stride})"),
        };
        Form::new(head, i, ty)
    }

    fn downwards(&mut self, bound: &str) -> Form {
        let (ty, stride) = (self.roomy_type(), self.stride());
        let i = self.counter(ty);
        let head = match self.random.below(5) {
            0 | 1 if ty.is_signed => format!("for ({i} = {bound} - 1; {i} >= 0; {i} -= {stride})"),
            0 => format!("for ({i} = {bound}; {i} >= {stride}; {i} -= {stride})"),
            1 | 2 => format!("for ({i} = {bound}; {i}-- > 0;)"),
            3 => format!("for ({i} = {bound}; {i} != 0; {i}--)"),
            _ => format!("for ({i} = {bound}; {i} > 0; {i}--)"),
        };
        Form::new(head, i, ty)
    }

    /// Its counter goes over the end of its type. C allows that for all but `int` and `long`.
    fn wrapping(&mut self, bound: &str) -> Form {
        let place = *self.random.pick(&[0, 0, 1, 1, 2, 3, 5, 7]);
        let (ty, unsigned) = (TYPES[place], TYPES[place | 1]);
        let (i, name) = (self.counter(ty), ty.name);
        let (sign, step) = *self.random.pick(&[("+", "++"), ("+", "++"), ("-", "--")]);
        let short_of_it = self.word(&["1", "5", "20", "(s + 3)", "m"]);
        let start = format!(
            "({name})({}ul - {sign}{short_of_it})",
            u64::from(ty.is_signed) << (ty.bits - 1)
        );
        let end = format!("({name})({start} {sign} {bound})");
        let head = format!("for ({i} = {start}; {i} != {end}; {i}{step})");
        match self.random.below(5) {
            // An odd stride comes to every byte.
            0 if ty.bits == 8 && self.depth == 1 => Form::new(
                format!("for ({i} = {start}; {i} != {end}; {i} += 3)"),
                i,
                ty,
            ),
            1 | 2 if ty.bits == 8 && self.depth == 1 => Form::new(head, i, ty),
            _ if sign == "+" => Form::new(
                head,
                format!("({})({i} - {start})", unsigned.name),
                unsigned,
            ),
            _ => Form::new(
                head,
                format!("({})({start} - {i})", unsigned.name),
                unsigned,
            ),
        }
    }

    /// Its counter stops just short of the end of its type.
    fn near_the_limit(&mut self, bound: &str) -> Form {
        let (ty, stride) = (TYPES[2 + self.random.below(6)], self.stride());
        let (i, test) = (self.counter(ty), self.word(&["<", "<="]));
        let greatest = u64::MAX >> (64 - ty.bits + u32::from(ty.is_signed));
        let last = greatest - u64::from(stride) + u64::from(test == "<");
        let end = format!("({}){last}ul", ty.name);
        let head = format!("for ({i} = {end} - {bound}; {i} {test} {end}; {i} += {stride})");
        Form::new(head, format!("({i} - ({end} - {bound}))"), ty)
    }

    fn with_pointer(&mut self, bound: &str) -> Form {
        let array = *self.random.pick(&self.arrays);
        if array.layout != Layout::Flat {
            return self.upwards(bound);
        }
        let (a, stride) = (array.name, self.stride());
        let p = self.declare("p", &format!("{} *", array.ty.name), &a.to_string());
        let head = match self.random.below(4) {
            0 => format!("for ({p} = {a}; {p} != {a} + {bound}; {p}++)"),
            1 => format!("for ({p} = {a} + {bound}; {p} > {a}; {p} -= {stride})"),
            2 => {
                let left = self.counter(INT);
                format!("for ({p} = {a}, {left} = {bound}; {left}--; {p}++)")
            }
            _ => format!("for ({p} = {a}; {p} < {a} + {bound}; {p} += {stride})"),
        };
        let mut form = Form::new(head, format!("({p} - {a})"), TYPES[6]);
        if self.random.one_in(4) {
            self.results.push((form.index.text.clone(), TYPES[6]));
        }
        form.index.pointer = Some((p, array.ty));
        form
    }

    fn tested_at_bottom(&mut self, bound: &str) -> Form {
        let (ty, stride) = (self.roomy_type(), self.stride());
        let i = self.counter(ty);
        let mut form = Form::new(format!("{i} = 0; do"), i.clone(), ty);
        form.tail = format!(" while (({i} += {stride}) < {bound});");
        form
    }
}
