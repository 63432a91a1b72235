//! Both sides of a rule as terms, for one choice of types. The right side follows `draft.rs`.

use std::collections::VecDeque;

use passwalk_logic::{Number, Term as Formula, Terms};
use rustc_hash::FxHashMap;

use super::super::choices::Choices;
use super::super::questions::Question;
use super::super::typing::{Typing, can_give, is_well_typed};
use super::super::{InstTerm, Literal, Pattern, Term, Variable, trial};
use super::WIDTHS;
use crate::ir::semantics::{Computation, Format, Operation, Scalar};
use crate::ir::*;
use crate::prove::Obstacle;
use crate::prove::values::{self, Computed, Lane, Sort, floats};

pub struct Sides {
    ty: Type,
    pub left: Lane,
    pub right: Lane,
    /// When the right side has undefined behaviour.
    pub trap: Formula,
}

impl Sides {
    pub fn refines(&self, t: &Terms) -> Formula {
        t.and(t.not(self.trap), self.left.is_refined_by(t, self.right))
    }
}

pub struct Case<'a> {
    pub t: &'a Terms,
    pub pool: &'a Pool,
    pub pattern: &'a Pattern,
    pub choices: &'a mut Choices,
    /// What must hold for the rule to apply, with the left side free of undefined behaviour.
    pub needs: Vec<Formula>,
    pub unknowns: Vec<Formula>,
    /// Values to take in place of the unknowns, in their order.
    given: Option<VecDeque<Number>>,
    bound: [Option<(Lane, Type)>; Variable::MOST],
    /// Each matched instruction, with when it has each of the flags that it could have.
    matched: Vec<(Op, Vec<(Flags, Formula)>)>,
    /// For each value that a question is about: the bits that are known to be set, and that may be.
    pub known_bits: FxHashMap<Lane, [Formula; 2]>,
    /// When each `freeze` of the left side gets to choose.
    left_freezes: Vec<Formula>,
    frozen: Vec<Lane>,
    trap: Formula,
    pub widest: u32,
    /// Why the terms do not say all that the rule does.
    pub obstacle: Option<Obstacle>,
}

impl<'a> Case<'a> {
    pub fn new(
        t: &'a Terms,
        pool: &'a Pool,
        pattern: &'a Pattern,
        choices: &'a mut Choices,
        given: Option<VecDeque<Number>>,
    ) -> Self {
        Self {
            t,
            pool,
            pattern,
            choices,
            needs: Vec::new(),
            unknowns: Vec::new(),
            given,
            bound: Default::default(),
            matched: Vec::new(),
            known_bits: FxHashMap::default(),
            left_freezes: Vec::new(),
            frozen: Vec::new(),
            trap: Formula::FALSE,
            widest: 0,
            obstacle: None,
        }
    }

    /// `None` if the rule does not apply with these types.
    pub fn sides(&mut self) -> Option<Sides> {
        let (pattern, types) = (self.pattern, self.types());
        let ty = self.choices.among(&types)?;
        let left = self.left(&pattern.left, ty)?;
        self.bound[Variable::ROOT.index] = Some((left, ty));
        for condition in &pattern.conditions {
            let holds = self.constant(condition, Some(Type::I1))?.0.bits;
            self.needs.push(holds);
        }
        self.needs.push(
            self.t
                .not(std::mem::replace(&mut self.trap, Formula::FALSE)),
        );
        let right = self.right(pattern.right.as_ref()?, Some(ty))?.0;
        Some(Sides {
            ty,
            left,
            right,
            trap: self.trap,
        })
    }

    fn types(&self) -> Vec<Type> {
        let integers = WIDTHS.iter().map(|&width| self.pool.int_type(width));
        integers.chain([Type::FLOAT, Type::DOUBLE]).collect()
    }

    fn format(&self, ty: Type) -> Format {
        Format::of(self.pool, ty).expect("a rule is about numbers")
    }

    pub fn unknown(&mut self, format: Format) -> Formula {
        let unknown = match self.given.as_mut().and_then(VecDeque::pop_front) {
            Some(value) => self.t.constant(format.bits(), value),
            None => Lane::unknown(self.t, format).bits,
        };
        self.unknowns.push(unknown);
        unknown
    }

    fn literal(&self, literal: Literal, ty: Type) -> Option<Lane> {
        let bits = self
            .t
            .number(self.format(ty).bits(), literal.bits(self.pool, ty)?);
        Some(Lane::new(bits, Sort::of(self.format(ty))))
    }

    fn left(&mut self, term: &Term, ty: Type) -> Option<Lane> {
        self.widest = self.widest.max(self.pool.int_bits(ty).unwrap_or(0));
        match term {
            Term::Literal(literal) => self.literal(*literal, ty),
            Term::Inst(inst) => self.left_inst(inst, ty),
            Term::Question(..) => None,
            Term::Variable(variable) => {
                let (lane, own_type) = self.bound[variable.index]
                    .unwrap_or_else(|| (self.variable(*variable, ty), ty));
                self.bound[variable.index] = Some((lane, own_type));
                (own_type == ty).then_some(lane)
            }
        }
    }

    fn variable(&mut self, variable: Variable, ty: Type) -> Lane {
        let (t, format) = (self.t, self.format(ty));
        // There are few powers of two, and with each a product is just a shift.
        let is_power = Term::Question(Question::Pow2, vec![Term::Variable(variable)]);
        if let (Format::Int(width), true) = (format, self.pattern.conditions.contains(&is_power)) {
            return Lane::integer(t.power_of_two(width, self.choices.below(width as usize) as u32));
        }
        let lane = Lane::new(self.unknown(format), Sort::of(format));
        match variable.is_constant {
            true => lane,
            false => lane.spoilt_if(t, self.unknown(Format::Int(1))),
        }
    }

    fn left_inst(&mut self, term: &InstTerm, ty: Type) -> Option<Lane> {
        let mut types = self.types();
        types.retain(|&operand| can_give(self.pool, term.op, operand, ty));
        let operand_type = self.choices.among(&types)?;
        let mut operands = Vec::new();
        for (index, operand) in term.operands.iter().enumerate() {
            let ty = if term.op == Op::Select && index == 0 {
                Type::I1
            } else {
                operand_type
            };
            operands.push((self.left(operand, ty)?, ty));
        }
        let mut flags = Vec::new();
        for flag in (term.op.allowed_flags() & Flags::POISON_GENERATING).iter() {
            let is_set = if term.flags.contains(flag) {
                Formula::TRUE
            } else {
                self.unknown(Format::Int(1))
            };
            flags.push((flag, is_set));
        }
        let lane = match (term.op, &operands[..]) {
            (Op::Freeze, &[(frozen, _)]) => {
                self.left_freezes.push(frozen.poison);
                // The root is replaced, so it may choose as it likes. Any other may stay, and has chosen.
                let is_this = |inst: &InstTerm| std::ptr::eq(inst, term);
                let choice = match &self.pattern.left {
                    Term::Inst(root) if is_this(root) => frozen.bits,
                    _ => self.unknown(self.format(ty)),
                };
                let bits = self.t.choose(frozen.poison, choice, frozen.bits);
                Lane::new(bits, frozen.sort)
            }
            _ => self.operate(term, &flags, &operands, ty)?,
        };
        self.matched.push((term.op, flags));
        if let Some(name) = term.name {
            self.bound[name.index] = Some((lane, ty));
        }
        Some(lane)
    }

    /// Each of the flags that make poison is set when its condition holds.
    fn operate(
        &mut self,
        term: &InstTerm,
        flags: &[(Flags, Formula)],
        operands: &[(Lane, Type)],
        ty: Type,
    ) -> Option<Lane> {
        let (t, lanes) = (self.t, Vec::from_iter(operands.iter().map(|it| it.0)));
        let plain = Computation {
            operation: Operation::of(term.op)?,
            flags: term.flags & floats::LOOSENING,
            operands: [0, 1, 2].map(|index| {
                operands
                    .get(index)
                    .map_or(Format::Int(1), |it| self.format(it.1))
            }),
            result: self.format(ty),
        };
        let compute = |flag| {
            let computation = Computation {
                flags: plain.flags | flag,
                ..plain
            };
            match self.given {
                Some(_) => interpret(t, &computation, &lanes),
                None => values::compute(t, &computation, &lanes),
            }
        };
        let Computed { mut lane, trap } = compute(Flags::empty())?;
        for &(flag, is_set) in flags {
            lane = lane.spoilt_if(t, t.and(is_set, compute(flag)?.lane.poison));
        }
        self.trap = t.or(self.trap, trap);
        Some(lane)
    }

    fn typing(&self) -> Typing<impl Fn(Variable) -> Type + use<>> {
        let bound = self.bound;
        Typing(move |variable: Variable| {
            bound[variable.index]
                .expect("a rule mentions only what it has matched")
                .1
        })
    }

    /// A term that has to come out as a constant.
    fn constant(&mut self, term: &Term, wanted: Option<Type>) -> Option<(Lane, Type)> {
        let earlier = std::mem::replace(&mut self.trap, Formula::FALSE);
        let (lane, ty) = self.right_as_it_is(term, wanted)?;
        let trap = std::mem::replace(&mut self.trap, earlier);
        self.needs.push(self.t.not(self.t.or(trap, lane.poison)));
        Some((lane, ty))
    }

    fn right(&mut self, term: &Term, wanted: Option<Type>) -> Option<(Lane, Type)> {
        match term.is_constant() {
            true => self.constant(term, wanted),
            false => self.right_as_it_is(term, wanted),
        }
    }

    fn right_as_it_is(&mut self, term: &Term, wanted: Option<Type>) -> Option<(Lane, Type)> {
        let typing = self.typing();
        let (lane, ty) = match term {
            Term::Variable(variable) => self.bound[variable.index]?,
            Term::Literal(literal) => (self.literal(*literal, wanted?)?, wanted?),
            Term::Question(question, terms) => {
                let (common, mut subjects) = (typing.free_type(terms), Vec::new());
                for term in terms {
                    let wanted = typing.own_type(term).or(common);
                    subjects.push(match term {
                        Term::Variable(_) => self.right(term, wanted)?,
                        _ => self.constant(term, wanted)?,
                    });
                }
                let is_constant = terms[0].is_constant() || !matches!(terms[0], Term::Variable(_));
                self.answer(*question, &subjects, is_constant, wanted.or(common))?
            }
            Term::Inst(inst) => {
                let ty = typing.own_type(term).or(wanted)?;
                (self.right_inst(inst, ty)?, ty)
            }
        };
        wanted
            .is_none_or(|wanted| wanted == ty)
            .then_some((lane, ty))
    }

    fn right_inst(&mut self, term: &InstTerm, ty: Type) -> Option<Lane> {
        let t = self.t;
        let operand_type = match term.op {
            Op::ICmp(_) | Op::Cast(_) => self.typing().free_type(&term.operands)?,
            _ => ty,
        };
        if !is_well_typed(self.pool, term.op, operand_type, ty) {
            return None;
        }
        let mut operands = Vec::new();
        for (index, operand) in term.operands.iter().enumerate() {
            let is_condition = term.op == Op::Select && index == 0;
            operands.push(self.right(
                operand,
                Some(if is_condition { Type::I1 } else { operand_type }),
            )?);
        }
        if let (Op::Freeze, &[(frozen, _)]) = (term.op, &operands[..]) {
            return Some(self.freeze(&term.operands[0], frozen, ty));
        } else if (term.inherited_flags & term.op.allowed_flags()).intersects(floats::LOOSENING) {
            self.obstacle = Some(Obstacle::Unsupported(
                "fast-math flags that are passed on".to_owned(),
            ));
        }
        let is_set = |flag| {
            let matched = self
                .matched
                .iter()
                .flat_map(|it| &it.1)
                .filter(|it| it.0 == flag);
            let is_inherited = t.and(
                t.truth(term.inherited_flags.contains(flag)),
                t.all(matched.map(|it| it.1)),
            );
            (flag, t.or(t.truth(term.flags.contains(flag)), is_inherited))
        };
        let flags = Vec::from_iter(
            (term.op.allowed_flags() & Flags::POISON_GENERATING)
                .iter()
                .map(is_set),
        );
        self.operate(term, &flags, &operands, ty)
    }

    /// The new code must be right whatever it chooses. The bits of a variable that is poison are any
    /// bits, so they can be its choice, once.
    fn freeze(&mut self, term: &Term, frozen: Lane, ty: Type) -> Lane {
        let is_named = |variable: &Variable| self.pattern.left.uses_of(*variable) == 0;
        let is_free =
            matches!(term, Term::Variable(it) if !is_named(it)) && !self.frozen.contains(&frozen);
        self.frozen.push(frozen);
        let choice = self.unknown(self.format(ty));
        Lane::new(
            self.t.choose(
                frozen.poison,
                if is_free { frozen.bits } else { choice },
                frozen.bits,
            ),
            frozen.sort,
        )
    }

    /// When the left side could give something else, so that a difference shows nothing.
    pub fn has_choice(&self, sides: &Sides) -> Formula {
        let t = self.t;
        let is_loose = |term: &Term| matches!(term, Term::Inst(inst) if inst.flags.intersects(floats::LOOSENING));
        let mut pending = vec![&self.pattern.left];
        while let Some(term) = pending.pop() {
            if is_loose(term) {
                return Formula::TRUE;
            }
            pending.extend(term.operands());
        }
        // Whatever a freeze at the root chooses, it gives no poison.
        let is_only_root = self.left_freezes.len() == 1
            && self.matched.last().is_some_and(|it| it.0 == Op::Freeze);
        t.and(
            t.any(self.left_freezes.iter().copied()),
            t.not(t.and(t.truth(is_only_root), sides.right.poison)),
        )
    }

    /// For a case whose values are given.
    pub fn in_words(&self, sides: &Sides) -> String {
        let variable = |(variable, name): (Variable, _)| {
            let (lane, ty) = self.bound[variable.index].filter(|_| variable != Variable::ROOT)?;
            Some((name, ty, scalar(self.t, lane)))
        };
        let flags = self.matched.iter().map(|(op, flags)| {
            (
                *op,
                flags
                    .iter()
                    .filter(|it| it.1 == Formula::TRUE)
                    .map(|it| it.0)
                    .collect(),
            )
        });
        let right = (sides.trap == Formula::FALSE).then(|| scalar(self.t, sides.right));
        let results = [Some(scalar(self.t, sides.left)), right];
        trial::in_words(
            self.pool,
            self.pattern.variables().filter_map(variable),
            flags,
            sides.ty,
            results,
        )
    }
}

fn scalar(t: &Terms, lane: Lane) -> Scalar {
    match t.as_number(lane.bits) {
        Some(bits) if lane.poison == Formula::FALSE => Scalar::known(bits),
        _ => Scalar::poison(t.width(lane.bits)),
    }
}

/// What the interpreter makes of constant lanes.
fn interpret(t: &Terms, computation: &Computation, lanes: &[Lane]) -> Option<Computed> {
    let scalars = [0, 1, 2].map(|index| {
        lanes
            .get(index)
            .map_or(Scalar::known(0), |&it| scalar(t, it))
    });
    let result = computation.apply(scalars);
    let value = result.unwrap_or(Scalar::known(0));
    let lane = Lane::new(
        t.number(computation.result.bits(), value.bits),
        Sort::of(computation.result),
    );
    Some(Computed {
        lane: lane.spoilt_if(t, t.truth(value.poison)),
        trap: t.truth(result.is_err()),
    })
}
