//! One round of the vector loop: the plan's nodes as vector instructions, once for each copy.

mod counters;
mod results;

use rustc_hash::FxHashMap;

use super::carried::{self, Kind, Reduction};
use super::masks::Masks;
use super::plan::{self, Induction, Node, Plan};
use super::report::{Treatment, Widened};
use super::transfers;
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::passes::vectorize::lanes::{Emitter, Shuffle};
use crate::passes::vectorize::lanewise::Lane;
use crate::trace::{Rule, Step, facts};
use crate::transform::expand::Expander;
use crate::transform::rounds::Rounds;

static WIDEN: Rule = Rule {
    name: "widen",
    facts: "inst width how",
    title: "do {inst} in {width} lanes",
    why: "{how}",
};

static INTERLEAVE: Rule = Rule {
    name: "interleave",
    facts: "copy width",
    title: "add copy {copy} of the vector code",
    why: "It does the next {width} iterations. It has sums of its own, so the processor need not wait for those of the copy before.",
};

/// A vector that passes from one copy to the next, and from the last to the next round.
struct Relay {
    phi: Inst,
    latest: Value,
}

pub struct Round<'a> {
    pub plan: &'a Plan,
    pub current: &'a Loop,
    pub rounds: &'a Rounds,
    pub width: usize,
    /// Which copy is being made, counted from 0.
    pub copy: usize,
    /// Makes code that runs once, before the first round.
    pub before: Expander,
    pub masks: Masks,
    pub pointers: Vec<(Induction, Value)>,
    is_descending: bool,
    /// How many iterations are done before the first round.
    done: Value,
    /// What each scalar is in this copy.
    vectors: FxHashMap<Value, Value>,
    splats: FxHashMap<Value, Value>,
    /// Each with what a copy adds to it, and the copy that its latest value is for.
    counters: Vec<(Induction, Relay, Value, usize)>,
    recurrences: Vec<(Inst, Relay)>,
    /// For each reduction, its result in each copy.
    sums: FxHashMap<Inst, Vec<Relay>>,
    finals: FxHashMap<Value, Value>,
}

impl<'a> Round<'a> {
    pub fn new(
        function: &Function,
        plan: &'a Plan,
        current: &'a Loop,
        rounds: &'a Rounds,
        done: Value,
        width: u32,
    ) -> Self {
        Self {
            plan,
            current,
            rounds,
            width: width as usize,
            copy: 0,
            before: Expander::at_end_of(function, rounds.entry),
            masks: Masks::default(),
            pointers: Vec::new(),
            is_descending: plan.is_descending(),
            done,
            vectors: FxHashMap::default(),
            splats: FxHashMap::default(),
            counters: Vec::new(),
            recurrences: Vec::new(),
            sums: FxHashMap::default(),
            finals: FxHashMap::default(),
        }
    }

    /// Makes all of the round but for its test, and says what became of each instruction.
    pub fn fill(&mut self, step: &mut Step, copies: u32) -> Vec<Widened> {
        let mut rows = Vec::new();
        for node in &self.plan.order {
            let ((insts, treatment), index) = (self.describe(node), step.steps_so_far());
            step.sub_step(
                &WIDEN,
                facts![insts[0], self.width, treatment.why()],
                |step| self.widen(step, node),
            );
            rows.push(Widened {
                insts,
                treatment,
                stride: self.stride(node),
                step: index,
            });
        }
        self.end_copy(step);
        for copy in 1..copies {
            step.sub_step(&INTERLEAVE, facts![copy + 1, self.width], |step| {
                (self.copy, self.masks) = (copy as usize, Masks::default());
                self.plan
                    .order
                    .iter()
                    .for_each(|node| self.widen(step, node));
                self.end_copy(step);
            });
        }
        for place in 0..self.counters.len() {
            self.advance_counter(step, place, copies as usize);
        }
        let counters = self.counters.iter().map(|(_, relay, ..)| relay);
        let sums = self
            .plan
            .reductions
            .iter()
            .flat_map(|it| &self.sums[&it.phi]);
        for relay in counters
            .chain(self.recurrences.iter().map(|(_, relay)| relay))
            .chain(sums)
        {
            step.push_pair(relay.phi, relay.latest, self.rounds.body);
        }
        rows
    }

    fn describe(&self, node: &Node) -> (Vec<Inst>, Treatment) {
        match *node {
            Node::Induction(inst) => (vec![inst], Treatment::Induction),
            Node::Reduction(place) => (vec![self.plan.reductions[place].phi], Treatment::Reduction),
            Node::Recurrence(phi, _) => (vec![phi], Treatment::Recurrence),
            Node::Blend(phi) => (vec![phi], Treatment::Blend),
            Node::Lanewise(inst, _) => (vec![inst], Treatment::Widen),
            Node::Access(place) => {
                let group = &self.plan.groups[place];
                (
                    group.members.iter().map(|it| it.inst).collect(),
                    transfers::treatment(group),
                )
            }
        }
    }

    fn stride(&self, node: &Node) -> Option<i128> {
        match *node {
            Node::Induction(inst) => self.plan.inductions[&inst].formula.step.as_constant(),
            Node::Access(place) => self.plan.groups[place].stride(),
            _ => None,
        }
    }

    fn widen(&mut self, step: &mut Step, node: &Node) {
        let (scalar, vector) = match *node {
            Node::Induction(inst) => (inst, self.counter(step, &self.plan.inductions[&inst], inst)),
            Node::Reduction(place) => {
                let reduction = &self.plan.reductions[place];
                (reduction.phi, self.accumulator(step, reduction))
            }
            Node::Recurrence(phi, earlier) => (phi, self.shifted(step, phi, earlier)),
            Node::Blend(phi) => (phi, self.blend(step, phi)),
            Node::Lanewise(inst, ref lane) => (inst, self.lanewise(step, inst, lane)),
            Node::Access(place) => return transfers::emit(self, step, &self.plan.groups[place]),
        };
        self.define(scalar, vector);
    }

    fn end_copy(&mut self, step: &mut Step) {
        for reduction in &self.plan.reductions {
            let result = self.vector(step, reduction.result.into(), reduction.phi);
            let sums = self
                .sums
                .get_mut(&reduction.phi)
                .expect("each reduction is in the plan");
            sums[self.copy].latest = result;
        }
    }

    /// The lane that holds an iteration of a copy. The same gives the iteration that a lane holds.
    pub fn lane(&self, iteration: usize) -> usize {
        if self.is_descending {
            self.width - 1 - iteration
        } else {
            iteration
        }
    }

    pub fn define(&mut self, scalar: Inst, vector: Value) {
        self.vectors.insert(scalar.into(), vector);
    }

    pub fn vector_type(&self, function: &Function, element: Type) -> Type {
        function.pool().vector_type(element, self.width as u32)
    }

    /// Makes code at the end of the round, from the same source line as `like`.
    pub fn emitter<'s>(&self, step: &'s mut Step, like: Inst) -> Emitter<'s> {
        Emitter::at(step, At::End(self.rounds.body), like)
    }

    fn emitter_before<'s>(&self, step: &'s mut Step, like: Inst) -> Emitter<'s> {
        Emitter::at(step, At::BeforeTerminator(self.rounds.entry), like)
    }

    /// An operand of `user` as a vector.
    pub fn vector(&mut self, step: &mut Step, value: Value, user: Inst) -> Value {
        if let Some(&known) = self.vectors.get(&value).or(self.splats.get(&value)) {
            return known;
        }
        let splat = self.emitter_before(step, user).splat(value, self.width);
        self.splats.insert(value, splat);
        splat
    }

    /// As [`Self::vector`], but a value that is chosen for a reduction gives its stamp.
    fn operand(&mut self, step: &mut Step, value: Value, user: Inst) -> Value {
        match self.plan.reduction_with(user).map(|it| &it.kind) {
            Some(Kind::LastChosen(chosen, formula)) if *chosen == value => {
                self.counter(step, &carried::stamp(formula), user)
            }
            _ => self.vector(step, value, user),
        }
    }

    fn lanewise(&mut self, step: &mut Step, inst: Inst, lane: &Lane) -> Value {
        let mut operands = Vec::new();
        for (index, &value) in lane.operands.iter().enumerate() {
            let is_fixed_choice =
                step.op(inst) == Op::Select && index == 0 && self.current.is_invariant(step, value);
            operands.push(
                match is_fixed_choice || lane.kind.has_flag_at(step.module(), index) {
                    true => value,
                    false => self.operand(step, value, inst),
                },
            );
        }
        let (element, block) = (step.type_of(inst), step.block_of(inst));
        let ty = self.vector_type(step, element);
        if plan::may_trap(step.body(), inst)
            && let Some(mask) = self.mask(step, block)
        {
            let one = self.vector(step, step.pool().int(element, 1).into(), inst);
            operands[1] = self.select(step, inst, [mask, operands[1], one]);
        }
        // A lane's own sum may overflow where the whole does not.
        let flags = match self.plan.reduction_with(inst) {
            Some(_) => lane.flags & Flags::FAST,
            None => lane.flags,
        };
        let name = vector_name(step, inst);
        lane.kind
            .emit(&mut self.emitter(step, inst), &name, flags, ty, &operands)
    }

    pub fn select(&self, step: &mut Step, like: Inst, operands: [Value; 3]) -> Value {
        let ([mask, first, second], ty) = (operands, step.type_of(operands[1]));
        let operands = self
            .masks
            .opposite(mask)
            .map_or(operands, |opposite| [opposite, second, first]);
        self.emitter(step, like)
            .emit("blend", Op::Select, Flags::empty(), ty, &operands)
            .into()
    }

    /// One edge needs no mask, since a lane that came by no other came by that.
    fn blend(&mut self, step: &mut Step, phi: Inst) -> Value {
        let block = step.block_of(phi);
        let mut inputs: Vec<(Value, Block)> = step
            .incoming(phi)
            .filter(|(_, from)| self.current.contains(*from))
            .collect();
        inputs.sort_by_key(|&(_, from)| std::cmp::Reverse(self.current.blocks.get_index_of(&from)));
        inputs.dedup();
        let mut blended = self.operand(step, inputs[0].0, phi);
        for &(value, from) in &inputs[1..] {
            let vector = self.operand(step, value, phi);
            blended = match self.edge_mask(step, from, block) {
                Some(mask) => self.select(step, phi, [mask, vector, blended]),
                None => vector,
            };
        }
        blended
    }

    fn relay(&self, step: &mut Step, like: Inst, start: Value) -> Relay {
        let (ty, name) = (step.type_of(start), vector_name(step, like));
        let builder = step
            .build(At::AfterPhis(self.rounds.body))
            .like(like)
            .named(&name);
        let phi = builder.phi(ty, [(start, self.rounds.entry)]);
        Relay {
            phi,
            latest: phi.into(),
        }
    }

    /// What a phi of the header is before the first round.
    fn start_of(&self, function: &Function, phi: Inst) -> Value {
        self.rounds.starting_value(function, phi)
    }

    fn accumulator(&mut self, step: &mut Step, reduction: &Reduction) -> Value {
        let (phi, ty) = (reduction.phi, step.type_of(reduction.phi));
        let start = match reduction.kind {
            Kind::Combined(combiner, _) => combiner
                .identity(step.pool(), ty)
                .map_or(self.start_of(step, phi), Value::Const),
            Kind::LastChosen(..) => step.pool().int(ty, 0).into(),
        };
        let start = self.vector(step, start, phi);
        let relay = self.relay(step, phi, start);
        let vector = relay.latest;
        self.sums.entry(phi).or_default().push(relay);
        vector
    }

    /// Each lane takes `earlier` from the iteration before. That of the first is in the vector before.
    fn shifted(&mut self, step: &mut Step, phi: Inst, earlier: Value) -> Value {
        if self.copy == 0 {
            let start = self.vector(step, self.start_of(step, phi), phi);
            self.recurrences.push((phi, self.relay(step, phi, start)));
        }
        let now = self.vector(step, earlier, phi);
        let (_, relay) = self
            .recurrences
            .iter_mut()
            .find(|it| it.0 == phi)
            .expect("the first copy has made it");
        let before = std::mem::replace(&mut relay.latest, now);
        let source = |lane| match self.lane(lane) {
            0 => self.lane(self.width - 1),
            iteration => self.width + self.lane(iteration - 1),
        };
        self.emitter(step, phi).shuffle(&Shuffle::new(
            vec![before, now],
            (0..self.width).map(source),
        ))
    }
}

fn vector_name(function: &Function, scalar: Inst) -> String {
    match function.name(scalar).symbol() {
        Some(name) => format!("{}.vec", function.pool().text(name)),
        None => "vec".to_owned(),
    }
}
