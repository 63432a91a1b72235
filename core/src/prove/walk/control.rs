//! Blocks and edges. Each block comes after all that lead to it, and a loop is taken as a whole.

use passwalk_logic::Term;

use super::*;
use crate::analysis::loops::Loop;
use crate::prove::values::floats;

/// Control on one edge, or on several that have been merged.
#[derive(Clone)]
pub struct Arrival {
    pub state: State,
    /// What it gives each phi of its target.
    pub values: Vec<Lanes>,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn walk_function(&mut self) -> Attempt<()> {
        let blocks = self.version.dominators.reverse_postorder();
        let (state, values) = (self.here, Vec::new());
        self.record.entry = Some(state);
        self.arrivals
            .insert(blocks[0], vec![Arrival { state, values }]);
        self.walk_blocks(blocks.iter().copied(), 0)
    }

    /// Takes those of the blocks that are in so many loops, and the loops that lie right inside.
    fn walk_blocks(&mut self, blocks: impl Iterator<Item = Block>, depth: u32) -> Attempt<()> {
        let loops = &self.version.loops;
        for block in blocks {
            let inner = loops.around(block).filter(|it| it.depth > depth);
            if inner.is_some_and(|it| it.header != block || it.depth > depth + 1) {
                continue;
            }
            match (self.arrive(block), inner, self.world.strategy.repetition) {
                (None, ..) => {}
                (Some(arrival), None, _) => self.enter(block, arrival)?,
                (Some(arrival), Some(inner), Repetition::Induction) => {
                    self.induct(inner, arrival)?
                }
                (Some(arrival), Some(inner), Repetition::Unrolled(most)) => {
                    self.unroll(inner, arrival, most)?
                }
            }
        }
        Ok(())
    }

    /// One iteration. It gives what comes back to the header.
    pub(super) fn iterate(
        &mut self,
        current: &'a Loop,
        arrival: Arrival,
    ) -> Attempt<Option<Arrival>> {
        self.enter(current.header, arrival)?;
        self.walk_blocks(current.blocks.iter().copied().skip(1), current.depth)?;
        Ok(self.arrive(current.header))
    }

    /// All the edges that have been taken into a block, as one.
    fn arrive(&mut self, block: Block) -> Option<Arrival> {
        let arrivals = self.arrivals.remove(&block)?;
        self.merge(arrivals)
    }

    /// No two of them may be taken in one run.
    pub(super) fn merge(&mut self, arrivals: Vec<Arrival>) -> Option<Arrival> {
        let t = self.t;
        arrivals
            .into_iter()
            .rev()
            .reduce(|other, Arrival { state, values }| {
                let pairs = values.iter().zip(&other.values);
                Arrival {
                    state: State {
                        reach: t.or(state.reach, other.state.reach),
                        clock: t.choose(state.reach, state.clock, other.state.clock),
                        memory: self.world.memories.choose(
                            state.reach,
                            state.memory,
                            other.state.memory,
                        ),
                    },
                    values: pairs
                        .map(|(one, other)| choose(t, state.reach, one, other))
                        .collect(),
                }
            })
    }

    fn enter(&mut self, block: Block, arrival: Arrival) -> Attempt<()> {
        let (t, function) = (self.t, self.body.function);
        self.here = arrival.state;
        self.rejoin(block);
        self.record
            .entered
            .entry(block)
            .or_default()
            .push(self.here);
        for (phi, value) in function.phis(block).zip(arrival.values) {
            let flagged = value
                .into_iter()
                .map(|it| floats::under_flags(t, function.flags(phi), it));
            let Some(value) = flagged.collect::<Option<Lanes>>() else {
                return unsupported("fast-math flags on this type");
            };
            if function.flags(phi).intersects(floats::LOOSENING) {
                self.doubt(Term::TRUE);
            }
            let value = self.share_phi(phi, value);
            self.bind(phi, self.here, Vec::new(), value);
        }
        for inst in function
            .insts(block)
            .filter(|&it| function.op(it) != Op::Phi)
        {
            self.execute(inst)?;
            if let Op::Invoke(_) = function.op(inst) {
                self.leave(block, [t.not(self.unwinds), self.unwinds])?;
            }
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, inst: Inst, operands: &[Lanes]) -> Attempt<Lanes> {
        let (t, block) = (self.t, self.body.block_of(inst));
        let tested = operands.first().and_then(|it| it.first()).copied();
        self.undefined_if_ill(tested.as_slice())?;
        match (self.body.op(inst), tested) {
            (Op::Unreachable, _) => self.undefined_if(Term::TRUE)?,
            (_, None) => self.leave(block, [Term::TRUE])?,
            (Op::Br, Some(tested)) => self.leave(block, [tested.bits, t.not(tested.bits)])?,
            (_, Some(tested)) => {
                let cases = operands[2..].iter().flatten();
                let cases = Vec::from_iter(cases.map(|case| t.equal(tested.bits, case.bits)));
                let default = t.not(t.any(cases.iter().copied()));
                self.leave(block, [default].into_iter().chain(cases))?;
            }
        }
        Ok(Lanes::new())
    }

    /// Takes each edge out of the block under its condition.
    fn leave(&mut self, block: Block, conditions: impl IntoIterator<Item = Term>) -> Attempt<()> {
        let function = self.body.function;
        for (target, condition) in function.successors(block).zip(conditions) {
            let reach = self.t.and(self.here.reach, condition);
            if reach == Term::FALSE {
                continue;
            }
            let inputs = function
                .phis(target)
                .filter_map(|phi| function.incoming_from(phi, block));
            let values = inputs
                .map(|input| self.operand(input))
                .collect::<Attempt<_>>()?;
            let state = State { reach, ..self.here };
            self.arrivals
                .entry(target)
                .or_default()
                .push(Arrival { state, values });
        }
        Ok(())
    }

    fn unroll(&mut self, current: &'a Loop, arrival: Arrival, most: u32) -> Attempt<()> {
        let (t, function) = (self.t, self.body.function);
        let is_used_outside = |&inst: &Inst| {
            function
                .uses(inst)
                .any(|it| !current.contains(function.block_of_use(it)))
        };
        let leaving = Vec::from_iter(
            current
                .insts(function)
                .filter(is_used_outside)
                .map(Value::Inst),
        );
        // What comes after the loop sees the values of the last iteration that was begun.
        let mut latest = FxHashMap::<Value, Lanes>::default();
        let mut next = Some(arrival);
        for _ in 0..most {
            let Some(arrival) = next.take() else { break };
            let is_begun = arrival.state.reach;
            next = self.iterate(current, arrival)?;
            for value in &leaving {
                if let Some(now) = self.values.get(value) {
                    let before = latest.get(value).unwrap_or(now);
                    latest.insert(*value, choose(t, is_begun, now, before));
                }
            }
        }
        self.values.extend(latest);
        if let Some(Arrival { state, .. }) = next
            && !self.can_show_where(state.reach, Term::FALSE)
        {
            self.world.has_cut_a_loop_short = true;
            self.world.oracle.assume(t.not(state.reach));
        }
        Ok(())
    }
}

fn choose(t: &Terms, condition: Term, if_true: &[Lane], if_false: &[Lane]) -> Lanes {
    let pairs = if_true.iter().zip(if_false);
    pairs
        .map(|(&one, &other)| Lane::choose(t, condition, one, other))
        .collect()
}
