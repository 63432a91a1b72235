//! The table of rules, and an index that finds the few which could fit an instruction.

use std::sync::LazyLock;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use strum::IntoEnumIterator;

use super::pattern::{self, Author, Pattern, Term, Variable};
use super::{Rewrite, Site, rules};
use crate::ir::*;
use crate::trace::{Rule, SharedRule};

/// One rule, as it is written down.
pub struct WrittenRule {
    pub name: &'static str,
    /// In the title and the reason of a pattern, `{x}` stands for what the variable matched.
    pub title: &'static str,
    pub why: &'static str,
    /// For a rule that no pattern can express.
    pub code: Option<Code>,
    /// Its patterns. For a rule that is code: examples in IR, on which the tests check it.
    pub lines: &'static [&'static str],
}

pub struct Code {
    pub stage: Stage,
    pub fits: fn(Shape) -> bool,
    /// A name for each fact that `find` gives after the instruction itself, which is `r`.
    pub facts: &'static [&'static str],
    pub find: fn(&Site) -> Option<Rewrite>,
}

/// The rules of an earlier stage are tried first. Within a stage they go in the table's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Finds a constant, or a value that already exists.
    Simplify,
    Rewrite,
    /// Says why nothing was done.
    Explain,
}

/// Lists rules, each in one of two forms:
///
/// ```text
/// "name": "title", "reason" { "pattern" ... }
/// "name": "title", "reason", Stage Shapes => function(fact, ...) { "example" ... }
/// ```
macro_rules! define_rules {
    ($($name:literal: $title:literal, $why:literal $(, $stage:ident $shapes:pat => $find:ident($($fact:ident),*))? { $($line:literal)+ })*) => {
        pub const RULES: &[super::WrittenRule] = &[$(super::WrittenRule {
            name: $name,
            title: $title,
            why: $why,
            code: super::define_rules!(@code $($stage $shapes => $find($($fact),*))?),
            lines: &[$($line),+],
        }),*];
    };
    (@code) => { None };
    (@code $stage:ident $shapes:pat => $find:ident($($fact:ident),*)) => {
        Some(super::Code {
            stage: super::Stage::$stage,
            fits: |shape| {
                use super::Shape::*;
                matches!(shape, $shapes)
            },
            facts: &[$(stringify!($fact)),*],
            find: $find,
        })
    };
}
pub(super) use define_rules;

/// As much of a value as the index tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp,
    FNeg,
    Select,
    Phi,
    Freeze,
    Alloca,
    Load,
    Store,
    Gep,
    Call,
    Branch,
    Switch,
    /// It takes an aggregate or a vector apart.
    Extract,
    /// It puts one together.
    Insert,
    Constant,
    Other,
}

impl Shape {
    fn all() -> impl Iterator<Item = Self> {
        use Shape::*;
        [
            FCmp, FNeg, Select, Phi, Freeze, Alloca, Load, Store, Gep, Call, Branch, Switch,
            Extract, Insert,
        ]
        .into_iter()
        .chain(BinaryOp::iter().map(Binary))
        .chain(CastOp::iter().map(Cast))
        .chain(IntPredicate::iter().map(ICmp))
    }

    pub fn of_op(op: Op) -> Self {
        match op {
            Op::Binary(op) => Self::Binary(op),
            Op::Cast(op) => Self::Cast(op),
            Op::ICmp(predicate) => Self::ICmp(predicate),
            Op::FCmp(_) => Self::FCmp,
            Op::FNeg => Self::FNeg,
            Op::Select => Self::Select,
            Op::Phi => Self::Phi,
            Op::Freeze => Self::Freeze,
            Op::Alloca(..) => Self::Alloca,
            Op::Load(_) => Self::Load,
            Op::Store(_) => Self::Store,
            Op::Gep(_) => Self::Gep,
            Op::Call(_) => Self::Call,
            Op::Br => Self::Branch,
            Op::Switch => Self::Switch,
            Op::ExtractValue(_) | Op::ExtractElement => Self::Extract,
            Op::InsertValue(_) | Op::InsertElement | Op::ShuffleVector => Self::Insert,
            _ => Self::Other,
        }
    }

    fn of_value(function: &Function, value: Value) -> Self {
        match value {
            Value::Inst(inst) => Self::of_op(function.op(inst)),
            Value::Const(_) => Self::Constant,
            Value::Arg(_) | Value::Block(_) => Self::Other,
        }
    }

    /// `None` if values of any shape fit the term.
    fn of_term(term: &Term) -> Option<Self> {
        match term {
            Term::Inst(inst) => Some(Self::of_op(inst.op)),
            _ => term.is_constant().then_some(Self::Constant),
        }
    }
}

/// One way in which a rule can apply.
pub struct Candidate {
    pub rule: SharedRule,
    pub method: Method,
    stage: Stage,
    /// What the first two operands must be. This alone turns most candidates down.
    operands: [Option<Shape>; 2],
}

pub enum Method {
    /// With the variables that the reason mentions.
    Pattern(Pattern, Vec<Variable>),
    Code(&'static Code),
}

impl Candidate {
    pub fn apply(&self, site: &Site) -> Option<Rewrite> {
        match &self.method {
            Method::Code(code) => (code.find)(site),
            Method::Pattern(..) if site.pool().is_vector(site.data().ty) => None,
            Method::Pattern(pattern, mentioned) => {
                let (bindings, edit) = pattern.apply(site)?;
                let facts = mentioned
                    .iter()
                    .map(|&variable| bindings.get(variable).into());
                Some(Rewrite {
                    facts: facts.collect(),
                    edit,
                })
            }
        }
    }
}

pub fn entries() -> impl Iterator<Item = &'static WrittenRule> {
    rules::SUBJECTS.iter().copied().flatten()
}

/// Built on first use.
pub static INDEX: LazyLock<FxHashMap<Shape, Vec<Candidate>>> = LazyLock::new(|| {
    let mut index = FxHashMap::<Shape, Vec<Candidate>>::default();
    for (shape, candidate) in entries().flat_map(candidates) {
        index.entry(shape).or_default().push(candidate);
    }
    for candidates in index.values_mut() {
        candidates.sort_by_key(|candidate| candidate.stage);
    }
    index
});

fn candidates(entry: &'static WrittenRule) -> Vec<(Shape, Candidate)> {
    let rule = rule_of(entry);
    if let Some(code) = &entry.code {
        let candidate = || Candidate {
            rule: rule.clone(),
            method: Method::Code(code),
            stage: code.stage,
            operands: [None; 2],
        };
        let shapes = Shape::all().filter(|&shape| (code.fits)(shape));
        return shapes.map(|shape| (shape, candidate())).collect();
    }
    let candidate = |pattern: Pattern| {
        let shape = Shape::of_term(&pattern.left).expect("a pattern begins with an instruction");
        let stage = match pattern.right {
            None => Stage::Explain,
            Some(_) if pattern.makes_no_instruction() => Stage::Simplify,
            Some(_) => Stage::Rewrite,
        };
        let operands =
            [0, 1].map(|index| pattern.left.operands().get(index).and_then(Shape::of_term));
        let variable = |name| {
            pattern
                .variable(name)
                .expect("a reason mentions only what is matched")
        };
        let mentioned = rule.text().facts.split(' ').map(variable).collect();
        let method = Method::Pattern(pattern, mentioned);
        (
            shape,
            Candidate {
                rule: rule.clone(),
                method,
                stage,
                operands,
            },
        )
    };
    entry
        .lines
        .iter()
        .copied()
        .flat_map(patterns_of)
        .map(candidate)
        .collect()
}

pub fn patterns_of(line: &str) -> Vec<Pattern> {
    pattern::parse(line, Author::Passwalk)
        .unwrap_or_else(|mistake| panic!("{line}: {}", mistake.message))
}

/// The facts of a pattern are the root, and the variables that it mentions.
fn rule_of(entry: &WrittenRule) -> SharedRule {
    let texts = [entry.title, entry.why].into_iter();
    let mut names = IndexSet::<&str, FxBuildHasher>::from_iter(["r"]);
    match &entry.code {
        Some(code) => names.extend(code.facts),
        None => names.extend(texts.flat_map(|text| text.split(['{', '}']).skip(1).step_by(2))),
    }

    let rule = Rule {
        name: entry.name.to_owned(),
        facts: Vec::from_iter(names).join(" "),
        title: entry.title.to_owned(),
        why: entry.why.to_owned(),
    };
    rule.into()
}

/// Every rule up to `last_stage` that applies to the instruction, best first.
pub fn rewrites<'a>(
    site: &'a Site,
    last_stage: Stage,
) -> impl Iterator<Item = (&'static SharedRule, Rewrite)> + 'a {
    let data = site.data();
    let shapes = [0, 1].map(|index| {
        data.operands
            .get(index)
            .map(|&operand| Shape::of_value(site, operand))
    });
    let could_fit = move |candidate: &&Candidate| {
        let fits = |index: usize| {
            candidate.operands[index].is_none() || candidate.operands[index] == shapes[index]
        };
        fits(0) && fits(1)
    };
    let candidates = INDEX
        .get(&Shape::of_op(data.op))
        .map_or(&[][..], Vec::as_slice);
    candidates
        .iter()
        .take_while(move |candidate| candidate.stage <= last_stage)
        .filter(could_fit)
        .filter_map(|candidate| Some((&candidate.rule, candidate.apply(site)?)))
}
