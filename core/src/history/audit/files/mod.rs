//! The audit of somebody else's rollback, from the IR at the save and the IR after the revert.
//!
//! Two files share no handles, and one instruction too many shifts all later numbers. So first each
//! thing is paired with its counterpart ([`pairing`]). Then each pair is compared, with every name
//! spelled as at the save ([`spelling`]). A difference is reported under the one facet that says most.

mod metadata;
mod pairing;
mod spelling;
mod use_order;

use self::metadata::Nodes;
use self::pairing::Pairs;
use self::spelling::{Spelling, bare};
use super::compare::{Comparison, about_stray, first_disorder, line, mention};
use super::{Difference, Facet};
use crate::ir::*;
use crate::text::{self, ConstantOrder, view};

/// One file, read with its use lists as LLVM has them.
pub struct File<'a> {
    pub module: Module,
    constant_orders: Vec<ConstantOrder>,
    text: &'a str,
    /// The span at which the text begins.
    base: u32,
    line_ends: Vec<usize>,
}

impl<'a> File<'a> {
    /// Gives the reader's warnings too, or else its errors.
    pub fn read(text: &'a str, base: u32) -> Result<(Self, Vec<Complaint>), Vec<Complaint>> {
        let (reading, constant_orders) = text::read_with_use_order(text, base);
        let (module, warnings) = reading?;
        let file = Self {
            module,
            constant_orders,
            text,
            base,
            line_ends: text::line_ends(text).collect(),
        };
        Ok((file, warnings))
    }

    fn line_of(&self, span: Span) -> usize {
        let start = span.start.saturating_sub(self.base) as usize;
        1 + self.line_ends.partition_point(|&end| end < start)
    }
}

/// The globals and values that the differences name are those of the first file.
pub fn differences(files: [&File; 2]) -> Vec<Difference> {
    let modules = files.map(|file| &file.module);
    let globals = pairing::of_globals(modules);
    let mut audit = Audit {
        files,
        comparison: Comparison::new(modules),
        spelling: Spelling::new(modules, &globals),
        nodes: Nodes::default(),
    };
    audit.preambles();
    audit.globals(&globals);
    audit.comparison.global = None;
    audit.uses_of_constants();
    audit.comparison.found
}

/// Each array of two has what was saved, and then what is there now.
struct Audit<'a> {
    files: [&'a File<'a>; 2],
    comparison: Comparison<'a>,
    spelling: Spelling<'a>,
    nodes: Nodes,
}

/// What `of_side` gives for each side.
fn both<T>(of_side: impl FnMut(usize) -> T) -> [T; 2] {
    [0, 1].map(of_side)
}

impl<'a> Audit<'a> {
    fn module(&self, side: usize) -> &'a Module {
        &self.files[side].module
    }

    fn stray(&mut self, side: usize, what: &str, text: String) {
        let (what, shown) = about_stray(side, what, text);
        self.comparison.report(Facet::Text, None, &what, shown);
    }

    fn preambles(&mut self) {
        let lines = both(|side| view::preamble(self.module(side)));
        let (_, strays) = super::compare::sort_out(&both(|side| Vec::from_iter(&lines[side])));
        for (side, line) in strays {
            self.stray(side, "a line of the module", line.clone());
        }
        self.named_metadata();
    }

    fn globals(&mut self, globals: &Pairs<Global>) {
        for &(side, global) in &globals.strays {
            self.stray(side, "a global", view::header(self.module(side), global));
        }
        if let Some(pair) = first_disorder(&globals.in_each_order) {
            let names = pair.map(|[saved, _]| self.module(0).spell(saved));
            let what = "the order of the globals";
            self.comparison.report(Facet::Text, None, what, names);
        }
        for &pair in &globals.in_each_order[0] {
            self.comparison.global = Some(pair[0]);
            match both(|side| self.module(side).body(pair[side])) {
                [Some(_), Some(_)] => self.functions(pair),
                _ => {
                    self.spelling.leave_function();
                    self.headers(pair);
                }
            }
        }
    }

    fn headers(&mut self, pair: [Global; 2]) {
        let names = both(|side| self.module(side).spell(pair[side]));
        let about = |part: &str| format!("the {part} of {}", names[0]);
        let lines = both(|side| view::header(self.module(side), pair[side]));
        if !is_same(both(|side| self.module(side).name_text(pair[side]))) {
            let what = about("name");
            self.comparison
                .report(Facet::Names, None, &what, names.clone());
        }
        let headers = both(|side| self.module(side).header(pair[side]));
        let attached =
            both(|side| metadata::attached(self.module(side), headers[side].attachments));
        let code = both(|side| spelling::without_attachments(&lines[side], &attached[side]));
        if !is_same(both(|side| self.spelling.of(side, &code[side]))) {
            let shown = both(|side| self.spelling.with_attributes(side, &lines[side]));
            self.comparison
                .report(Facet::Text, None, &about("header"), shown);
        }
        self.attachments(None, &about("metadata"), &attached, &lines);
    }

    fn functions(&mut self, globals: [Global; 2]) {
        let bodies = both(|side| Body::of(self.module(side), globals[side]));
        let locals = pairing::of_locals(bodies);
        self.spelling.enter_function(bodies, &locals);
        self.headers(globals);
        let line = |side: usize, value| line(bodies[side].module, globals[side], value);
        for &(side, value) in &locals.strays {
            let what = match value {
                Value::Block(_) => "a block",
                Value::Arg(_) => "a parameter",
                _ => "an instruction",
            };
            self.stray(side, what, line(side, value));
        }
        if let Some(pairs) = first_disorder(&locals.in_each_order) {
            let lines = both(|side| line(side, pairs[side][side]));
            let what = "a line that is out of place";
            self.comparison
                .report(Facet::Text, Some(pairs[0][0]), what, lines);
        }
        for &pair in &locals.in_each_order[0] {
            self.names(bodies, pair);
            if let [Value::Inst(saved), Value::Inst(now)] = pair {
                self.instructions(bodies, [saved, now]);
            }
            self.uses_of_local(bodies, pair, &locals);
        }
    }

    /// A number is no name: it says only how many unnamed values come before.
    fn names(&mut self, bodies: [Body; 2], pair: [Value; 2]) {
        if !is_same(both(|side| {
            bodies[side].pool().name_text(bodies[side].name(pair[side]))
        })) {
            let names = both(|side| bodies[side].spell(pair[side]));
            let what = about(bodies[0], "name", pair[0]);
            self.comparison
                .report(Facet::Names, Some(pair[0]), &what, names);
        }
    }

    fn instructions(&mut self, bodies: [Body; 2], pair: [Inst; 2]) {
        let local = Some(pair[0].into());
        let about = |part| about(bodies[0], part, pair[0].into());
        let lines = both(|side| line(self.module(side), bodies[side].global(), pair[side].into()));
        if !is_same(both(|side| {
            self.spelling.of(side, &bare(bodies[side], pair[side]))
        })) {
            let (facet, part) = match bodies[0].op(pair[0]) {
                _ if !self.is_only_reordered(bodies, pair) => (Facet::Text, "line"),
                Op::Phi => (Facet::PhiOrder, "inputs"),
                _ => (Facet::CaseOrder, "cases"),
            };
            let shown = both(|side| self.spelling.with_attributes(side, &lines[side]));
            self.comparison.report(facet, local, &about(part), shown);
        }
        if !is_same(both(|side| bodies[side].flags(pair[side]))) {
            let what = about("flags");
            self.comparison
                .report(Facet::FlagsAndMetadata, local, &what, lines.clone());
        }
        let attached = both(|side| metadata::of_inst(bodies[side], pair[side]));
        self.attachments(local, &about("metadata"), &attached, &lines);
    }

    /// Whether two phis have the same inputs, or two switches the same cases, in some order.
    fn is_only_reordered(&self, bodies: [Body; 2], pair: [Inst; 2]) -> bool {
        let fixed = match both(|side| bodies[side].op(pair[side])) {
            [Op::Phi, Op::Phi] => 0,
            [Op::Switch, Op::Switch] => 1,
            _ => return false,
        };
        is_same(both(|side| {
            let body = bodies[side];
            let spell = |&value: &Value| {
                let ty = body.pool().show_type(body.type_of(value));
                let text = view::value(body.module, &body, value);
                self.spelling.of(side, &format!("{ty} {text}"))
            };
            let entries = body.operands(pair[side]).chunks(2);
            let mut entries: Vec<Vec<String>> =
                entries.map(|it| it.iter().map(spell).collect()).collect();
            entries[fixed..].sort();
            entries
        }))
    }
}

fn is_same<T: PartialEq>([saved, now]: [T; 2]) -> bool {
    saved == now
}

/// "the users of %x"
fn about(body: Body, part: &str, value: Value) -> String {
    format!(
        "the {part} of {}",
        mention(body.module, body.global(), value)
    )
}
