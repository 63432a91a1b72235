//! Scalar evolution: each integer and pointer as a formula of the iteration that its loop is in.
//!
//! ```text
//! %i    = phi i32 [ 0, %entry ], [ %next, %loop ]      {0,+,1}
//! %p    = getelementptr i32, ptr %a, i32 %i            {%a,+,4}
//! %next = add nsw i32 %i, 1                            {1,+,1}
//! ```
//!
//! The formulas are in whole numbers, but the program computes in bits. So there are two questions.
//! [`Evolution::modular`] gives a formula that has the value's low bits, which addition and
//! multiplication always keep. [`Evolution::exact`] gives the value itself, read as signed or
//! unsigned. That needs `nsw` or `nuw`, or a proof that nothing wraps.
//!
//! A formula holds wherever its value has been computed and is not poison.

mod bounds;
mod expr;
mod playing;
mod show;
#[cfg(test)]
mod tests;
mod trips;

use std::cell::{Cell, RefCell};

pub use bounds::Range;
pub use expr::{Atom, Expr, Reading, Term};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use trips::CountedExit;

use super::address::Address;
use super::loops::{Loop, Loops};
use crate::ir::*;

/// How many instructions back one question looks.
const DEEPEST: u32 = 40;
/// How many additions may lead from a phi back to itself.
const LONGEST_CYCLE: u32 = 10;
/// A formula with more atoms than this is no use to anyone.
const LARGEST_FORMULA: usize = 32;

/// Which of the two questions is asked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Modular,
    Exact { is_signed: bool },
}

impl Question {
    /// Whether an addition or a multiplication with these flags is the same on whole numbers.
    fn passes_through(self, flags: Flags) -> bool {
        match self {
            Self::Modular => true,
            Self::Exact { is_signed: true } => flags.contains(Flags::NSW),
            Self::Exact { is_signed: false } => flags.contains(Flags::NUW),
        }
    }

    fn passes_through_gep(self, flags: Flags) -> bool {
        let cannot_wrap = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
        self == Self::Modular || !self.is_signed() && cannot_wrap
    }

    fn is_signed(self) -> bool {
        self != Self::Exact { is_signed: false }
    }
}

/// `start + step * k`, where neither changes in the loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Affine {
    pub start: Expr,
    pub step: Expr,
}

impl Affine {
    pub fn at(&self, iteration: &Expr) -> Expr {
        self.start.plus(&self.step.times(iteration))
    }
}

/// Answers questions about a function as it is now. It works on demand, so making one is free.
pub struct Evolution<'a> {
    body: Body<'a>,
    loops: &'a Loops,
    dominators: &'a Dominators,
    /// If it is set, only this loop and those inside it count as loops.
    root: Option<&'a Loop>,
    /// Formulas that are taken not to be negative.
    assumptions: Vec<Expr>,
    formulas: RefCell<IndexMap<(Inst, Question), Expr, FxBuildHasher>>,
    /// By header. A loop that is being counted has none yet.
    exits: RefCell<FxHashMap<Block, Vec<CountedExit>>>,
    ranges: RefCell<FxHashMap<Value, Range>>,
    /// The phis whose cycles are being followed.
    open_phis: RefCell<Vec<Inst>>,
    depth: Cell<u32>,
}

impl<'a> Evolution<'a> {
    pub fn new(body: Body<'a>, loops: &'a Loops, dominators: &'a Dominators) -> Self {
        Self {
            body,
            loops,
            dominators,
            root: None,
            assumptions: Vec::new(),
            formulas: RefCell::default(),
            exits: RefCell::default(),
            ranges: RefCell::default(),
            open_phis: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    /// Takes the counters of the loops around `root` as plain values. Then the loops and the
    /// dominators need to be current only inside it, and code can be made for every invariant formula.
    pub fn within(self, root: &'a Loop) -> Self {
        Self {
            root: Some(root),
            ..self
        }
    }

    /// Takes it that these formulas are not negative. The caller must have the program check that.
    pub fn assuming(self, assumptions: Vec<Expr>) -> Self {
        Self {
            assumptions,
            ..self
        }
    }

    pub fn body(&self) -> Body<'a> {
        self.body
    }

    pub fn dominators(&self) -> &'a Dominators {
        self.dominators
    }

    /// The loops around a block that count as loops, the innermost first.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = &'a Loop> {
        let (loops, root) = (self.loops, self.root);
        let outward = std::iter::successors(loops.around(block), move |inner| {
            Some(&loops.all()[inner.parent?])
        });
        outward.take_while(move |each| root.is_none_or(|root| root.contains(each.header)))
    }

    /// How wide the value is, if it is an integer of at most 64 bits or a plain pointer.
    pub fn bits(&self, value: impl Into<Value>) -> Option<u32> {
        let (pool, ty) = (self.body.pool(), self.body.type_of(value));
        match pool.is_pointer(ty) {
            true => (pool.has_usual_offsets(ty)).then(|| pool.layout().index_bits),
            false => pool.int_bits(ty),
        }
        .filter(|&bits| bits <= 64)
    }

    /// A formula that agrees with the value in all of the value's bits, as seen from a block.
    pub fn modular(&self, value: impl Into<Value>, at: Block) -> Expr {
        self.formula(value.into(), Question::Modular, at)
    }

    /// The value as a whole number, as seen from a block.
    pub fn exact(&self, value: impl Into<Value>, is_signed: bool, at: Block) -> Expr {
        self.formula(value.into(), Question::Exact { is_signed }, at)
    }

    pub fn is_invariant(&self, expr: &Expr, current: &Loop) -> bool {
        !expr.mentions(&|atom| match *atom {
            Atom::Value(value, _) => !current.is_invariant(&self.body, value),
            Atom::Iteration(header, _) => current.contains(header),
            Atom::Unknown => true,
            Atom::Wrapped(..) | Atom::Max(..) | Atom::Quotient(..) => false,
        })
    }

    /// An invariant formula is affine too, with a step of 0.
    pub fn affine(&self, expr: &Expr, current: &Loop) -> Option<Affine> {
        let (start, step) = expr.split(&Atom::Iteration(current.header, 1));
        (self.is_invariant(&start, current) && self.is_invariant(&step, current))
            .then_some(Affine { start, step })
    }

    /// The value of an instruction of the loop, if each iteration adds the same to it.
    pub fn induction(&self, inst: Inst, current: &Loop) -> Option<Affine> {
        self.affine(&self.modular(inst, self.body.block_of(inst)), current)
    }

    /// The pointer that a pointer's formula counts from.
    pub fn base(&self, pointer: &Expr) -> Option<Value> {
        let base = |term: &Term| match term.factors[..] {
            [Atom::Value(value, _)] if term.coefficient == 1 && self.is_pointer(value) => {
                Some(value)
            }
            _ => None,
        };
        pointer.terms().iter().find_map(base)
    }

    /// What a formula comes to in one iteration of a loop, counted from 0.
    pub fn in_iteration(&self, expr: &Expr, header: Block, iteration: &Expr) -> Expr {
        expr.substitute(&|atom| match *atom {
            Atom::Iteration(of, order) if of == header => Some(self.binomial(iteration, order)),
            _ => None,
        })
    }

    fn binomial(&self, count: &Expr, order: u32) -> Expr {
        let falling = (1..order).map(|taken| count.offset(-i128::from(taken)));
        let product = falling.fold(count.clone(), |product, next| product.times(&next));
        let greatest = self.range(count).high.saturating_pow(order);
        match order == 1 || count.as_constant().is_some() || greatest <= u64::MAX.into() {
            true => product.quotient((1..=order).product::<u32>().into(), 64),
            false => Atom::Unknown.into(),
        }
    }

    fn is_pointer(&self, value: Value) -> bool {
        self.body.pool().is_pointer(self.body.type_of(value))
    }

    fn formula(&self, value: Value, question: Question, at: Block) -> Expr {
        let Some(bits) = self.bits(value) else {
            return Atom::Unknown.into();
        };
        let reading = Reading::new(bits, question.is_signed());
        let Value::Inst(inst) = value else {
            let (base, offset) = self.constant_address(value, question);
            return self.opaque(base, question, reading).offset(offset);
        };
        // After its loop, a value has no iteration to be a formula of.
        let home = self.loops_around(self.body.block_of(inst)).next();
        if home.is_some_and(|home| !home.contains(at))
            || self.depth.get() >= DEEPEST
            || self.open_phis.borrow().contains(&inst)
        {
            return self.opaque(value, question, reading);
        }
        if let Some(known) = self.formulas.borrow().get(&(inst, question)) {
            return known.clone();
        }
        self.depth.set(self.depth.get() + 1);
        let found = self.derive(inst, question, reading);
        self.depth.set(self.depth.get() - 1);
        let formula = (found.filter(|it| !it.is_unknown() && it.size() <= LARGEST_FORMULA))
            .unwrap_or_else(|| self.opaque(value, question, reading));
        (self.formulas.borrow_mut()).insert((inst, question), formula.clone());
        formula
    }

    /// Takes a constant such as `&table[3]` apart into `@table` and its offset. Any other value stays whole.
    fn constant_address(&self, mut value: Value, question: Question) -> (Value, i128) {
        let (pool, mut offset) = (self.body.pool(), 0);
        while let Some(ConstKind::Expr(gep)) = pool.as_const_kind(value)
            && let Op::Gep(stepped) = gep.op
            && question.passes_through_gep(gep.flags)
            && let operands = Vec::from_iter(gep.operands.iter().map(|&it| Value::Const(it)))
            && let Some(address) = Address::of_gep(pool, stepped, &operands)
            && let Some(bytes) = address.constant_offset()
        {
            (value, offset) = (address.base, offset + i128::from(bytes));
        }
        (value, offset)
    }

    /// A value that is not looked into. It has one spelling, so that equal formulas look equal.
    fn opaque(&self, value: Value, question: Question, reading: Reading) -> Expr {
        let pool = self.body.pool();
        let read_as = |is_signed| {
            Expr::from(Atom::Value(
                value,
                Reading {
                    is_signed,
                    ..reading
                },
            ))
        };
        match pool.as_int(value) {
            Some(number) => reading.wrap(number as i128).into(),
            // Each use of `undef` may see another number.
            None if pool.is_undef_or_poison(value) => Atom::Unknown.into(),
            None if !self.is_pointer(value) => {
                read_as(reading.is_signed || self.range_of_value(value).low >= 0)
            }
            None if question == (Question::Exact { is_signed: true }) => Atom::Unknown.into(),
            None => read_as(false),
        }
    }

    fn derive(&self, inst: Inst, question: Question, reading: Reading) -> Option<Expr> {
        let (block, direct) = (self.body.block_of(inst), self.by_operation(inst, question));
        match question {
            Question::Modular => Some(self.reduced(&direct?, reading.bits)),
            Question::Exact { .. } => {
                direct.or_else(|| Some(self.unwrapped(&self.modular(inst, block), reading, block)))
            }
        }
    }

    /// The formula that follows from those of the operands.
    fn by_operation(&self, inst: Inst, question: Question) -> Option<Expr> {
        use BinaryOp::*;
        let (block, flags) = (self.body.block_of(inst), self.body.flags(inst));
        let operand = |index| self.formula(self.body.operand(inst, index), question, block);
        let extended = |is_signed| self.exact(self.body.operand(inst, 0), is_signed, block);
        let constant = || self.body.pool().as_int(self.body.operand(inst, 1));
        let (bits, is_plain) = (self.bits(inst)?, question.passes_through(flags));
        Some(match self.body.op(inst) {
            Op::Binary(Add) if is_plain => operand(0).plus(&operand(1)),
            Op::Binary(Sub) if is_plain => operand(0).minus(&operand(1)),
            Op::Binary(Mul) if is_plain => operand(0).times(&operand(1)),
            Op::Binary(Shl) if is_plain => {
                operand(0).scaled(1 << constant().filter(|&count| count < bits.into())?)
            }
            Op::Binary(Or) if flags.contains(Flags::DISJOINT) => operand(0).plus(&operand(1)),
            Op::Binary(Xor) if question.is_signed() && constant() == Some(low_mask(bits)) => {
                operand(0).scaled(-1).offset(-1)
            }
            Op::Cast(CastOp::Trunc) if is_plain => operand(0),
            Op::Cast(CastOp::SExt) if question.is_signed() => extended(true),
            Op::Cast(CastOp::ZExt) => extended(flags.contains(Flags::NNEG)),
            Op::Cast(CastOp::BitCast) if self.is_pointer(inst.into()) => operand(0),
            Op::Gep(_) => self.offset_of_gep(inst, question)?.plus(&operand(0)),
            Op::Phi => self.recurrence(inst, question)?,
            _ => return None,
        })
    }

    /// The bytes that a `getelementptr` adds.
    fn offset_of_gep(&self, gep: Inst, question: Question) -> Option<Expr> {
        let Op::Gep(stepped) = self.body.op(gep) else {
            return None;
        };
        if !question.passes_through_gep(self.body.flags(gep)) {
            return None;
        }
        let (block, bits) = (self.body.block_of(gep), self.bits(gep)?);
        let address = Address::of_gep(self.body.pool(), stepped, self.body.operands(gep))?;
        let mut offset = Expr::from(i128::from(address.offset));
        for term in address.terms() {
            let index = match (self.bits(term.index)?, question) {
                (width, Question::Modular) if width >= bits => self.modular(term.index, block),
                (width, _) if width > bits => return None,
                _ => self.exact(term.index, true, block),
            };
            offset = offset.plus(&index.scaled(term.scale.into()));
        }
        Some(offset)
    }

    /// A phi of a header to which each iteration adds `{b,+,c}` is `{start,+,b,+,c}`.
    fn recurrence(&self, phi: Inst, question: Question) -> Option<Expr> {
        let header = self.body.block_of(phi);
        let current = self.loops_around(header).next()?;
        let mut inputs = self.body.incoming(phi);
        let (mut entering, mut returning) = (inputs.next()?, inputs.next()?);
        if current.contains(entering.1) {
            std::mem::swap(&mut entering, &mut returning);
        }
        if current.header != header || inputs.next().is_some() {
            return None;
        }
        self.open_phis.borrow_mut().push(phi);
        let added = self.added_since(phi, returning.0, question, LONGEST_CYCLE);
        let is_cycle = added.is_some() || self.adds_to(phi, returning.0);
        let followed = (!is_cycle).then(|| self.formula(returning.0, question, header));
        self.open_phis.borrow_mut().pop();

        let mut formula = self.formula(entering.0, question, header);
        if let Some(followed) = followed {
            return self.one_behind(&followed, &formula, current);
        }
        let chain = added?.chain(header);
        for (link, order) in chain.iter().zip(1..) {
            if !self.is_invariant(link, current) || order > expr::HIGHEST_ORDER {
                return None;
            }
            formula = formula.plus(&link.times(&Atom::Iteration(header, order).into()));
        }
        Some(formula)
    }

    /// Whether only additions lead from a phi to its `next` value. If a counter's do not, it follows another.
    pub fn adds_to(&self, phi: Inst, next: Value) -> bool {
        (self.added_since(phi, next, Question::Modular, LONGEST_CYCLE)).is_some()
    }

    /// Rotating a loop can leave a phi that only takes over another counter's value, an iteration late.
    fn one_behind(&self, followed: &Expr, start: &Expr, current: &Loop) -> Option<Expr> {
        let Affine { start: first, step } = self.affine(followed, current)?;
        (first.minus(&step) == *start).then(|| followed.minus(&step))
    }

    /// By how much `value` exceeds the phi, if only additions lead from one to the other.
    fn added_since(&self, phi: Inst, value: Value, question: Question, room: u32) -> Option<Expr> {
        let (inst, header) = (value.as_inst()?, self.body.block_of(phi));
        if inst == phi {
            return Some(0.into());
        }
        let (room, flags) = (room.checked_sub(1)?, self.body.flags(inst));
        let before = |index| self.added_since(phi, self.body.operand(inst, index), question, room);
        let other = |index| self.formula(self.body.operand(inst, index), question, header);
        let is_sum = match self.body.op(inst) {
            Op::Gep(_) => return Some(before(0)?.plus(&self.offset_of_gep(inst, question)?)),
            Op::Binary(BinaryOp::Sub) if question.passes_through(flags) => {
                return Some(before(0)?.minus(&other(1)));
            }
            Op::Binary(BinaryOp::Add) => question.passes_through(flags),
            Op::Binary(BinaryOp::Or) => flags.contains(Flags::DISJOINT),
            _ => false,
        };
        let through = |index: usize| Some(before(index)?.plus(&other(1 - index)));
        is_sum.then(|| through(0).or_else(|| through(1)))?
    }

    /// The simplest formula with the same low bits.
    pub fn reduced(&self, expr: &Expr, bits: u32) -> Expr {
        let opened = expr.with_factors(&|atom| match atom {
            Atom::Wrapped(inner, reading) if reading.bits >= bits => {
                Some(self.reduced(inner, bits))
            }
            _ => None,
        });
        let wrap = |coefficient| Some(Reading::new(bits, true).wrap(coefficient));
        (self.read_as(&opened, Reading::new(bits, true)))
            .with_coefficients(wrap)
            .expect("every coefficient wraps")
    }

    /// Reads the integers that are at least this wide with this sign, which keeps the low bits.
    fn read_as(&self, expr: &Expr, wanted: Reading) -> Expr {
        let is_signed = wanted.is_signed;
        expr.with_factors(&|atom| match *atom {
            Atom::Value(value, Reading { bits, .. })
                if bits >= wanted.bits && !self.is_pointer(value) =>
            {
                Some(self.opaque(
                    value,
                    Question::Exact { is_signed },
                    Reading { bits, is_signed },
                ))
            }
            _ => None,
        })
    }

    /// The number that has the low bits of `expr`. That is `expr` itself where it surely fits.
    pub fn unwrapped(&self, expr: &Expr, reading: Reading, at: Block) -> Expr {
        let modular = self.reduced(expr, reading.bits);
        // Reduced, the 200 of an unsigned byte has become -56.
        let constant = reading.wrap(modular.constant_part());
        let lifted = modular.varying_part().offset(constant);
        let candidates = [self.read_as(&modular, reading), modular.clone(), lifted];
        let fits = |(place, candidate): &(usize, &Expr)| {
            !candidates[..*place].contains(candidate) && self.fits(candidate, reading, at)
        };
        let found = candidates.iter().enumerate().find(fits);
        found.map_or_else(|| modular.wrapped(reading), |(_, it)| it.clone())
    }
}
