//! Compares two states that should be the same, through the IR's ordinary readers alone.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::analysis::Analyses;
use crate::ir::*;
use crate::text::view;
use crate::trace::{Captured, Piece, State, sentence};

/// One respect in which a rollback must be exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[non_exhaustive]
pub enum Facet {
    #[strum(serialize = "text")]
    Text,
    #[strum(serialize = "handles")]
    Handles,
    #[strum(serialize = "use-list order")]
    UseOrder,
    #[strum(serialize = "names")]
    Names,
    #[strum(serialize = "flags and metadata")]
    FlagsAndMetadata,
    /// Loaded profiles count among these.
    #[strum(serialize = "cached analyses")]
    Analyses,
    #[strum(serialize = "order of cases")]
    CaseOrder,
    #[strum(serialize = "order of phi inputs")]
    PhiOrder,
}

impl Facet {
    /// Those of two states of one history. There, the handles show the order of operands too.
    pub const OF_STATES: [Self; 6] = [
        Self::Text,
        Self::Handles,
        Self::UseOrder,
        Self::Names,
        Self::FlagsAndMetadata,
        Self::Analyses,
    ];

    /// Those that text can show.
    pub const OF_FILES: [Self; 6] = [
        Self::Text,
        Self::Names,
        Self::FlagsAndMetadata,
        Self::CaseOrder,
        Self::PhiOrder,
        Self::UseOrder,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub facet: Facet,
    pub global: Option<Global>,
    /// The instruction, block or parameter that differs.
    pub local: Option<Value>,
    /// "the users of %x"
    pub what: String,
    pub expected: String,
    pub found: String,
}

impl Difference {
    /// Whether the other is about the same thing, whatever it found there.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        (self.facet, self.global, self.local, &self.what)
            == (other.facet, other.global, other.local, &other.what)
    }
}

/// `analyses` is the cache that a pass would consult after the rollback.
pub fn differences(saved: &State, now: &State, analyses: &Analyses) -> Vec<Difference> {
    compare(saved, now, analyses, None)
}

/// What is found now about the subject of an earlier difference. It looks at little else.
pub fn difference_like(
    earlier: &Difference,
    saved: &State,
    now: &State,
    analyses: &Analyses,
) -> Option<Difference> {
    let mut found = compare(saved, now, analyses, Some(earlier)).into_iter();
    found.find(|difference| difference.has_subject_of(earlier))
}

fn compare(
    saved: &State,
    now: &State,
    analyses: &Analyses,
    focus: Option<&Difference>,
) -> Vec<Difference> {
    let mut comparison = Comparison {
        focus,
        ..Comparison::new([&saved.module, &now.module])
    };
    comparison.modules(analyses);
    comparison.global = None;
    if !std::rc::Rc::ptr_eq(&saved.profiles, &now.profiles) {
        comparison.report(
            Facet::Analyses,
            None,
            "the loaded profiles",
            ["those at the save".into(), "others".into()],
        );
    }
    if saved.machine != now.machine {
        comparison.report(
            Facet::Text,
            None,
            "the machine code",
            ["that at the save".into(), "other code".into()],
        );
    }
    comparison.found
}

pub(super) struct Comparison<'a> {
    /// At the save, and now.
    pub sides: [&'a Module; 2],
    /// If given, other functions and values than this one's may be skipped.
    focus: Option<&'a Difference>,
    pub global: Option<Global>,
    pub found: Vec<Difference>,
}

pub(super) const ABSENT: &str = "nothing";

impl<'a> Comparison<'a> {
    pub fn new(sides: [&'a Module; 2]) -> Self {
        Self {
            sides,
            focus: None,
            global: None,
            found: Vec::new(),
        }
    }

    pub fn report(
        &mut self,
        facet: Facet,
        local: Option<Value>,
        what: &str,
        [expected, found]: [String; 2],
    ) {
        self.found.push(Difference {
            facet,
            global: self.global,
            local,
            what: what.to_owned(),
            expected,
            found,
        });
    }

    /// Reports a difference if `show` gives different text on the two sides.
    fn shown(
        &mut self,
        facet: Facet,
        local: Option<Value>,
        what: &str,
        show: impl Fn(&'a Module) -> String,
    ) {
        let shown = self.sides.map(show);
        if shown[0] != shown[1] {
            self.report(facet, local, what, shown);
        }
    }

    fn modules(&mut self, analyses: &Analyses) {
        let [saved, now] = self.sides;
        if saved.preamble() != now.preamble() {
            let lines = |module| {
                [view::preamble(module), view::trailer(module)]
                    .concat()
                    .join("\n")
            };
            self.report(
                Facet::Text,
                None,
                "the module's preamble",
                self.sides.map(lines),
            );
        }
        let lists = self
            .sides
            .map(|module| module.globals().collect::<Vec<_>>());
        let (lasting, strays) = sort_out(&lists);
        for (side, global) in strays {
            self.global = Some(global);
            self.stray(
                side,
                None,
                "a global",
                view::header(self.sides[side], global),
            );
        }
        if let Some(pair) = first_disorder(&lasting) {
            self.global = Some(pair[0]);
            self.report(
                Facet::Text,
                None,
                "the order of the globals",
                [saved.spell(pair[0]), now.spell(pair[1])],
            );
        }
        for &global in &lasting[0] {
            if self.focus.is_some_and(|focus| focus.global != Some(global)) {
                continue;
            }
            self.global = Some(global);
            self.headers(global);
            // A body that has not been written to since the clone is still the very same one.
            if let [Some(before), Some(after)] = self.sides.map(|module| module.body(global))
                && !std::ptr::eq(before, after)
            {
                self.bodies(global);
                if self
                    .focus
                    .is_none_or(|focus| focus.facet == Facet::Analyses)
                {
                    self.dominators(global, analyses);
                }
            }
        }
    }

    /// Something that only one side has.
    fn stray(&mut self, side: usize, local: Option<Value>, what: &str, text: String) {
        let (what, shown) = about_stray(side, what, text);
        self.report(Facet::Handles, local, &what, shown.clone());
        self.report(Facet::Text, local, &what, shown);
    }

    fn headers(&mut self, global: Global) {
        let [before, after] = self.sides.map(|module| module.header(global));
        if before != after {
            let what = format!("the header of {}", self.sides[0].spell(global));
            let lines = self.sides.map(|module| view::header(module, global));
            let facet = if before.name == after.name {
                Facet::FlagsAndMetadata
            } else {
                Facet::Names
            };
            self.report(facet, None, &what, lines.clone());
            self.report(Facet::Text, None, &what, lines);
        }
    }

    fn bodies(&mut self, global: Global) {
        let lists = self
            .sides
            .map(|module| everything_in(module.function(global)));
        let (lasting, strays) = sort_out(&lists);
        // Whether the analyses are right depends on whether anything else differs.
        let focus = self.focus.filter(|focus| focus.facet != Facet::Analyses);
        let matters = |value: Value| focus.is_none_or(|focus| focus.local == Some(value));
        for (side, value) in strays.into_iter().filter(|&(_, value)| matters(value)) {
            let what = if value.as_block().is_some() {
                "a block"
            } else {
                "an instruction"
            };
            self.stray(
                side,
                Some(value),
                what,
                line(self.sides[side], global, value),
            );
        }
        if let Some(pair) = first_disorder(&lasting) {
            let lines = [0, 1].map(|side| line(self.sides[side], global, pair[side]));
            self.report(
                Facet::Handles,
                Some(pair[0]),
                "a line that is out of place",
                lines.clone(),
            );
            self.report(
                Facet::Text,
                Some(pair[0]),
                "a line that is out of place",
                lines,
            );
        }
        for &value in lasting[0].iter().filter(|&&value| matters(value)) {
            self.values(global, value);
        }
        self.shown(Facet::Names, None, "the next free number", |module| {
            module.function(global).counter().to_string()
        });
    }

    fn values(&mut self, global: Global, value: Value) {
        let [before, after] = self.sides.map(|module| module.function(global));
        let local = Some(value);
        let about =
            |part: &str, module| format!("the {part} of {}", mention(module, global, value));
        if before.name(value) != after.name(value) {
            self.report(
                Facet::Names,
                local,
                &about("name", self.sides[0]),
                [before.spell(value), after.spell(value)],
            );
        }
        let uses =
            [before, after].map(|function| function.uses(value).chain(function.weak_uses(value)));
        if !uses[0].clone().eq(uses[1].clone()) {
            let users = |side: usize| {
                let user = |operand| {
                    mention(
                        self.sides[side],
                        global,
                        [before, after][side].user(operand).into(),
                    )
                };
                uses[side].clone().map(user).collect::<Vec<_>>().join(", ")
            };
            self.report(
                Facet::UseOrder,
                local,
                &about("users", self.sides[0]),
                [users(0), users(1)],
            );
        }
        let lines = self.sides.map(|module| line(module, global, value));
        if let Value::Inst(inst) = value {
            let trimmings = |data: &InstData| (data.flags, data.attachments, data.origin);
            if trimmings(before.inst(inst)) != trimmings(after.inst(inst)) {
                self.report(
                    Facet::FlagsAndMetadata,
                    local,
                    &about("flags or metadata", self.sides[0]),
                    lines.clone(),
                );
            }
            if before.operands(inst) != after.operands(inst)
                || before.operand_slots(inst) != after.operand_slots(inst)
            {
                self.report(
                    Facet::Handles,
                    local,
                    &about("operands", self.sides[0]),
                    lines.clone(),
                );
            }
        }
        if lines[0] != lines[1] {
            self.report(Facet::Text, local, &about("line", self.sides[0]), lines);
        }
    }

    /// What the cache gives now must be what was true at the save.
    fn dominators(&mut self, global: Global, analyses: &Analyses) {
        let [before, after] = self.sides.map(|module| module.function(global));
        let expected = Dominators::new(before);
        let cached = analyses.of_function::<Dominators>(self.sides[1], global);
        if let Some(block) = before
            .blocks()
            .find(|&block| expected.parent(block) != cached.parent(block))
        {
            let spell = |parent: Option<Block>| {
                parent.map_or(ABSENT.to_owned(), |parent| after.spell(parent))
            };
            let what = format!("the immediate dominator of {}", before.spell(block));
            self.report(
                Facet::Analyses,
                Some(block.into()),
                &what,
                [spell(expected.parent(block)), spell(cached.parent(block))],
            );
        } else if (before.cfg_stamp(), before.body_stamp())
            != (after.cfg_stamp(), after.body_stamp())
            // A body that really differs is right to have other analyses.
            && self.found.last().is_none_or(|last| last.global != self.global)
        {
            let what = format!(
                "the results for {} from before the save",
                self.sides[0].spell(global)
            );
            self.report(
                Facet::Analyses,
                None,
                &what,
                ["valid again".to_owned(), "not found".to_owned()],
            );
        }
    }
}

/// What to report of something that only one side has: what it is, and the text on each side.
pub(super) fn about_stray(side: usize, what: &str, text: String) -> (String, [String; 2]) {
    let mut shown = [ABSENT.to_owned(), ABSENT.to_owned()];
    shown[side] = text;
    let what = format!("{what} that is {}", ["missing", "left over"][side]);
    (what, shown)
}

/// Parameters, blocks, instructions and debug records, in order.
pub(super) fn everything_in(function: &Function) -> Vec<Value> {
    let with_insts = |block: Block| {
        std::iter::once(block.into()).chain(function.insts_and_records(block).map(Value::Inst))
    };
    function
        .args()
        .map(Value::Arg)
        .chain(function.blocks().flat_map(with_insts))
        .collect()
}

/// Each list without what the other lacks, and those strays, each with its side.
pub(super) fn sort_out<T: Copy + Eq + std::hash::Hash>(
    lists: &[Vec<T>; 2],
) -> ([Vec<T>; 2], Vec<(usize, T)>) {
    let mut strays = Vec::new();
    if lists[0] == lists[1] {
        return (lists.clone(), strays);
    }
    let lasting = [0, 1].map(|side| {
        let other: FxHashSet<T> = lists[1 - side].iter().copied().collect();
        strays.extend(
            lists[side]
                .iter()
                .filter(|item| !other.contains(item))
                .map(|&item| (side, item)),
        );
        lists[side]
            .iter()
            .copied()
            .filter(|item| other.contains(item))
            .collect()
    });
    (lasting, strays)
}

pub(super) fn first_disorder<T: Copy + Eq>([expected, found]: &[Vec<T>; 2]) -> Option<[T; 2]> {
    expected
        .iter()
        .zip(found)
        .find(|(a, b)| a != b)
        .map(|(&a, &b)| [a, b])
}

pub(super) fn line(module: &Module, global: Global, value: Value) -> String {
    let function = module.function(global);
    let text = match value {
        Value::Inst(inst) => view::inst(module, function, inst),
        Value::Block(block) => view::label(function, block),
        _ => function.spell(value),
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn mention(module: &Module, global: Global, value: Value) -> String {
    sentence(
        module,
        "{0}",
        &[Captured::new(module, Some(global), value.into())],
    )
    .iter()
    .map(Piece::text)
    .collect()
}
