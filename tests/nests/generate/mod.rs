//! Makes a C function with a loop nest from a seed. It has no undefined behaviour for the arguments
//! that `driver.c` passes, whatever its arrays hold.
//!
//! `n` and `m` are bounds, `s` is from -2 to 3, and `z` is null unless `s` is positive.

mod expressions;
mod loops;
mod statements;

use std::ops::Range;

use super::random::Random;

/// In the order that the driver knows them by.
const TYPES: [Type; 10] = [
    Type::int("signed char", 8, true),
    Type::int("unsigned char", 8, false),
    Type::int("short", 16, true),
    Type::int("unsigned short", 16, false),
    Type::int("int", 32, true),
    Type::int("unsigned", 32, false),
    Type::int("long", 64, true),
    Type::int("unsigned long", 64, false),
    Type::float("float", 32),
    Type::float("double", 64),
];
const INT: Type = TYPES[4];
/// The places in [`TYPES`] of the types of data, the usual ones several times.
const USUAL_TYPES: [usize; 16] = [0, 1, 1, 2, 3, 4, 4, 4, 4, 5, 5, 6, 7, 8, 8, 9];
/// The length of a row of a two-dimensional array.
const ROW: usize = 48;

#[derive(Clone, Copy, PartialEq)]
struct Type {
    name: &'static str,
    bits: u32,
    is_signed: bool,
    is_float: bool,
}

impl Type {
    const fn int(name: &'static str, bits: u32, is_signed: bool) -> Self {
        Self {
            name,
            bits,
            is_signed,
            is_float: false,
        }
    }

    const fn float(name: &'static str, bits: u32) -> Self {
        Self {
            is_float: true,
            ..Self::int(name, bits, true)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Flat,
    Rows,
    /// Structs with this many fields.
    Structs(usize),
}

#[derive(Clone, Copy)]
struct Array {
    name: char,
    ty: Type,
    layout: Layout,
    is_restrict: bool,
}

/// What the body of a loop may use to tell its iterations apart.
#[derive(Clone)]
struct Index {
    /// From 0 to one more than the loop's bound. In a nest of one loop it may be any byte instead.
    text: String,
    /// Whether arithmetic on it would be unsigned.
    is_unsigned: bool,
    /// The pointer that the loop moves, if it has one.
    pointer: Option<(String, Type)>,
}

struct Generator {
    random: Random,
    depth: usize,
    /// Keeps to what the loop passes can transform, so that they are not only tested on saying no.
    is_tidy: bool,
    arrays: Vec<Array>,
    /// Those of the loops around the code that is being written.
    indices: Vec<Index>,
    declarations: Vec<String>,
    /// Variables that expressions may read.
    variables: Vec<(String, Type)>,
    /// What the function's result is made from.
    results: Vec<(String, Type)>,
    /// A variable that the next statement must add to.
    building: Option<(String, Type)>,
    lines: Vec<String>,
    indent: usize,
}

/// A whole program, which prints a line with the seed and a checksum for each nest.
pub fn program(seeds: Range<u64>) -> String {
    let (mut functions, mut rows) = (String::new(), String::new());
    for seed in seeds {
        let nest = nest(seed);
        functions += &nest.function;
        rows += &format!(
            "  {{{seed}, nest{seed}, {}, {{{}}}}},\n",
            nest.depth, nest.arrays
        );
    }
    let nests = format!("{functions}static const struct nest nests[] = {{\n{rows}  {{0}}}};\n");
    include_str!("../driver.c").replace("#include \"nests.inc\"\n", &nests)
}

pub struct Nest {
    pub depth: usize,
    /// It is named `nest` and the seed.
    function: String,
    /// As the driver's table has them.
    arrays: String,
}

pub fn nest(seed: u64) -> Nest {
    let mut random = Random(seed.wrapping_mul(0x2545_f491_4f6c_dd1d));
    let mut generator = Generator {
        depth: *random.pick(&[1, 1, 1, 1, 1, 2, 2, 2, 3]),
        is_tidy: random.one_in(2),
        random,
        arrays: Vec::new(),
        indices: Vec::new(),
        declarations: Vec::new(),
        variables: Vec::new(),
        results: Vec::new(),
        building: None,
        lines: Vec::new(),
        indent: 1,
    };
    generator.choose_arrays();
    generator.write_loop();
    Nest {
        depth: generator.depth,
        function: generator.function(seed),
        arrays: generator.describe_arrays(),
    }
}

impl Generator {
    fn choose_arrays(&mut self) {
        let (common, layout) = (self.data_type(), self.layout());
        let all_restrict = self.random.one_in(3) || self.is_tidy && self.depth > 1;
        for name in ['a', 'b', 'c'] {
            let is_odd = self.random.one_in(4);
            let array = Array {
                name,
                ty: if is_odd { self.data_type() } else { common },
                layout: if is_odd { self.layout() } else { layout },
                is_restrict: all_restrict || self.random.one_in(6),
            };
            self.arrays.push(array);
        }
    }

    fn layout(&mut self) -> Layout {
        match self.depth {
            1 if self.random.one_in(7) => Layout::Structs(2 + self.random.below(3)),
            2.. if self.random.one_in(3) => Layout::Rows,
            _ => Layout::Flat,
        }
    }

    fn data_type(&mut self) -> Type {
        TYPES[*self.random.pick(&USUAL_TYPES)]
    }

    fn integer_type(&mut self) -> Type {
        TYPES[*self.random.pick(&USUAL_TYPES[..13])]
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.below(words.len())]
    }

    /// A new variable of the function.
    fn declare(&mut self, stem: &str, ty: &str, start: &str) -> String {
        let name = format!("{stem}{}", self.declarations.len());
        self.declarations.push(format!("{ty} {name} = {start};"));
        name
    }

    fn line(&mut self, text: String) {
        self.lines.push("  ".repeat(self.indent) + &text);
    }

    /// `head {`, what `inside` writes, and `} tail`.
    fn block(&mut self, head: &str, tail: &str, inside: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{"));
        self.indent += 1;
        inside(self);
        self.indent -= 1;
        self.line(format!("}}{tail}"));
    }

    fn function(&self, seed: u64) -> String {
        let mut text =
            format!("__attribute__((noinline)) unsigned long nest{seed}(int n, int m, int s");
        for array in &self.arrays {
            let qualifier = if array.is_restrict { "restrict " } else { "" };
            text += &format!(", void *{qualifier}p{}", array.name);
        }
        text += ", const int *z) {\n";
        for (place, array) in self.arrays.iter().enumerate() {
            let (name, ty) = (array.name, array.ty.name);
            let twin = self.arrays[..place].iter().find(|it| it.is_like(array));
            text += &match (array.layout, twin) {
                (Layout::Flat, _) => format!("  {ty} *{name} = p{name};\n"),
                (Layout::Rows, _) => format!("  {ty} (*{name})[{ROW}] = p{name};\n"),
                (_, Some(twin)) => format!("  struct of_{} *{name} = p{name};\n", twin.name),
                (Layout::Structs(count), None) => {
                    let fields = ["x", "y", "z", "w"][..count].join(", ");
                    format!("  struct of_{name} {{ {ty} {fields}; }} *{name} = p{name};\n")
                }
            };
        }
        text.extend(self.declarations.iter().map(|it| format!("  {it}\n")));
        text.extend(self.lines.iter().map(|it| format!("{it}\n")));
        let term = |(place, (name, ty)): (usize, &(String, Type))| match ty.is_float {
            true => format!(" + {}ul * bits({name})", 2 * place + 1),
            false => format!(" + {}ul * {name}", 2 * place + 1),
        };
        let terms: String = self.results.iter().enumerate().map(term).collect();
        text + &format!("done:\n  return 0{terms};\n}}\n\n")
    }

    fn describe_arrays(&self) -> String {
        let first = &self.arrays[0];
        let describe = |array: &Array| {
            let may_overlap = array.name != first.name
                && array.is_like(first)
                && !(array.is_restrict || first.is_restrict);
            let elements = match array.layout {
                _ if !may_overlap => 0,
                Layout::Structs(count) => count as u32,
                Layout::Flat | Layout::Rows => 1,
            };
            let place = TYPES.iter().position(|&ty| ty == array.ty).unwrap();
            format!("{{{place}, {}}}", elements * array.ty.bits / 8)
        };
        let arrays: Vec<String> = self.arrays.iter().map(describe).collect();
        arrays.join(", ")
    }
}

impl Array {
    fn is_like(&self, other: &Self) -> bool {
        (self.ty, self.layout) == (other.ty, other.layout)
    }
}
