//! Terms, and the table that shares them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use elsa::FrozenIndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::simplify::NormalForms;
use crate::{Number, numbers};

/// A bit vector. One of a single bit is a condition. A term comes after its operands in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

/// A function of which a proof knows only that equal arguments give equal results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(crate) u32);

/// What a [`Function`] gives, at the arguments where that is known.
pub type Meaning = Rc<dyn Fn(&[&Number]) -> Option<Number>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(Number),
    Unknown(u32),
    Apply(Function),
    Not,
    And,
    Xor,
    /// `[condition, if true, if false]`
    Choose,
    Add,
    Sub,
    Mul,
    /// Dividing by 0 gives 0, and leaves all of the dividend over.
    Div(Sign),
    Rem(Sign),
    /// A shift by the width or more shifts every bit out.
    ShiftLeft,
    ShiftRight(Sign),
    /// The bits from this one up.
    Extract(u32),
    /// `[high, low]`
    Concat,
    SignExtend,
    Equal,
    Less(Sign),
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub operands: SmallVec<[Term; 3]>,
    pub width: u32,
}

pub struct Terms {
    nodes: FrozenIndexSet<Box<Node>, FxBuildHasher>,
    count: Cell<u32>,
    /// The width of each function's result, and its meaning.
    functions: RefCell<Vec<(u32, Option<Meaning>)>>,
    by_name: RefCell<FxHashMap<String, Function>>,
    favourites: RefCell<FxHashMap<Term, Vec<Number>>>,
    pub(crate) forms: NormalForms,
}

impl Default for Terms {
    fn default() -> Self {
        let terms = Self {
            nodes: FrozenIndexSet::default(),
            count: Cell::new(0),
            functions: RefCell::default(),
            by_name: RefCell::default(),
            favourites: RefCell::default(),
            forms: NormalForms::default(),
        };
        let truths = [terms.number(1, 0), terms.number(1, 1)];
        assert_eq!(truths, [Term::FALSE, Term::TRUE]);
        terms
    }
}

impl Terms {
    /// How many terms there are.
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    pub(crate) fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    /// The term as it is given, or its value if all its operands are constants.
    pub(crate) fn make(&self, op: Op, operands: &[Term], width: u32) -> Term {
        let operands = SmallVec::from_slice(operands);
        let node = Node {
            op,
            operands,
            width,
        };
        let constants = node.operands.iter().map(|&it| self.as_constant(it));
        let constants: Option<SmallVec<[&Number; 3]>> = constants.collect();
        if let Some(value) = constants.and_then(|it| numbers::compute(self, &node, &it)) {
            return self.constant(width, value);
        }
        let index = self.nodes.insert_full(Box::new(node)).0 as u32;
        self.count.set(self.count().max(index + 1));
        Term(index)
    }

    /// The value is cut to the width.
    pub fn constant(&self, width: u32, value: Number) -> Term {
        self.make(Op::Constant(numbers::cut(value, width)), &[], width)
    }

    pub fn number(&self, width: u32, value: u128) -> Term {
        self.constant(width, value.into())
    }

    pub fn ones(&self, width: u32) -> Term {
        self.constant(width, numbers::all_ones(width))
    }

    /// The number in which only this bit is set.
    pub fn power_of_two(&self, width: u32, bit: u32) -> Term {
        self.constant(width, Number::from(1_u8) << bit)
    }

    pub fn truth(&self, holds: bool) -> Term {
        if holds { Term::TRUE } else { Term::FALSE }
    }

    pub fn as_constant(&self, term: Term) -> Option<&Number> {
        match &self.node(term).op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// A constant that fits 128 bits.
    pub fn as_number(&self, term: Term) -> Option<u128> {
        self.as_constant(term)?.try_into().ok()
    }

    /// A new unknown.
    pub fn unknown(&self, width: u32) -> Term {
        self.make(Op::Unknown(self.count()), &[], width)
    }

    /// A new unknown, with the values that are worth trying for it.
    pub fn unknown_among(&self, width: u32, favourites: Vec<Number>) -> Term {
        let unknown = self.unknown(width);
        self.favourites.borrow_mut().insert(unknown, favourites);
        unknown
    }

    pub(crate) fn favourites(&self, unknown: Term) -> Option<Vec<Number>> {
        self.favourites.borrow().get(&unknown).cloned()
    }

    /// A new function. It must always be given arguments of the same widths.
    pub fn function(&self, width: u32, meaning: Option<Meaning>) -> Function {
        let mut functions = self.functions.borrow_mut();
        functions.push((width, meaning));
        Function(functions.len() as u32 - 1)
    }

    /// The function with this name, which is new the first time.
    pub fn function_named(&self, name: String, width: u32, meaning: Option<Meaning>) -> Function {
        let mut by_name = self.by_name.borrow_mut();
        *(by_name.entry(name)).or_insert_with(|| self.function(width, meaning))
    }

    pub fn apply(&self, function: Function, arguments: &[Term]) -> Term {
        let width = self.functions.borrow()[function.0 as usize].0;
        self.make(Op::Apply(function), arguments, width)
    }

    pub(crate) fn meaning(&self, function: Function, arguments: &[&Number]) -> Option<Number> {
        let (width, meaning) = &self.functions.borrow()[function.0 as usize];
        Some(numbers::cut(meaning.as_ref()?(arguments)?, *width))
    }

    /// The terms and all that they are made of, each after its operands.
    pub(crate) fn cone(&self, roots: &[Term], looks_into: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut cone, mut pending) = (Vec::new(), roots.to_vec());
        let mut seen = FxHashSet::default();
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                cone.push(term);
                pending.extend(self.node(term).operands.iter().filter(|_| looks_into(term)));
            }
        }
        cone.sort_unstable();
        cone
    }

    /// The unknowns that a term depends on, with the results of functions.
    pub fn unknowns_in(&self, term: Term) -> Vec<Term> {
        let mut cone = self.cone(&[term], |_| true);
        cone.retain(|&it| matches!(self.node(it).op, Op::Unknown(_) | Op::Apply(_)));
        cone
    }

    /// For each candidate, whether it has an unknown in common with `subject`.
    pub fn are_related(&self, subject: Term, candidates: &[Term]) -> Vec<bool> {
        let mut related: FxHashSet<Term> = self.unknowns_in(subject).into_iter().collect();
        for term in self.cone(candidates, |_| true) {
            if (self.node(term).operands.iter()).any(|operand| related.contains(operand)) {
                related.insert(term);
            }
        }
        candidates.iter().map(|it| related.contains(it)).collect()
    }

    /// Whether two terms have an unknown or a function in common.
    pub fn may_be_linked(&self, first: Term, second: Term) -> bool {
        let sources = |root| {
            let unknowns = self.unknowns_in(root).into_iter();
            FxHashSet::from_iter(unknowns.map(|it| &self.node(it).op))
        };
        !sources(first).is_disjoint(&sources(second))
    }

    pub fn is_unknown(&self, term: Term) -> bool {
        matches!(self.node(term).op, Op::Unknown(_))
    }
}
