//! The analysis behind `sccp` (Wegman and Zadeck). It changes nothing, so a view can run it again
//! and replay its [`Event`]s.
//!
//! It is an optimist. At first no block but the entry runs, and no instruction has a value. It then
//! admits only what it is forced to, so each value moves down the lattice and never up:
//!
//! ```text
//!            Unknown
//!       ...  -1  0  1  ...
//!            Varying
//! ```

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::ir::{semantics, *};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// No path that runs has given it a value yet.
    #[default]
    Unknown,
    Constant(Const),
    Varying,
}

impl Lattice {
    /// What is known of a value that may be either. Poison may become `undef`, and both may
    /// become any other constant.
    fn meet(self, other: Self, pool: &Pool) -> Self {
        let gives_way = |constant, to| match pool.const_kind(constant) {
            ConstKind::Poison => true,
            ConstKind::Undef => *pool.const_kind(to) != ConstKind::Poison,
            _ => constant == to,
        };
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            (Self::Constant(first), Self::Constant(second)) if gives_way(second, first) => self,
            (Self::Constant(first), Self::Constant(second)) if gives_way(first, second) => other,
            _ => Self::Varying,
        }
    }
}

/// One move of the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Lowered {
        inst: Inst,
        from: Lattice,
        to: Lattice,
        cause: Cause,
    },
    /// The edge can run, and so can its target. `condition` is what was known of the value that
    /// the branch or switch tests; a terminator that tests nothing has none.
    Edge {
        from: Block,
        to: Block,
        condition: Option<Lattice>,
    },
}

/// Why an instruction was evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Its block was found to run.
    BlockRuns,
    /// This operand moved down.
    Operand(Inst),
    /// It is a phi, and the edge from this block was found to run.
    Edge(Block),
}

#[derive(Default)]
pub struct Solution {
    values: SecondaryMap<Inst, Lattice>,
    blocks: SecondaryMap<Block, bool>,
    edges: FxHashSet<(Block, Block)>,
}

impl Solution {
    pub fn value(&self, value: Value) -> Lattice {
        match value {
            Value::Inst(inst) => self.values[inst],
            Value::Const(constant) => Lattice::Constant(constant),
            Value::Arg(_) | Value::Block(_) => Lattice::Varying,
        }
    }

    pub fn block_runs(&self, block: Block) -> bool {
        self.blocks[block]
    }

    pub fn edge_runs(&self, from: Block, to: Block) -> bool {
        self.edges.contains(&(from, to))
    }
}

/// The function must verify.
pub fn solve(function: Body, sink: Option<&mut Vec<Event>>) -> Solution {
    let mut solver = Solver {
        function,
        sink,
        solution: Solution::default(),
        new_edges: Vec::new(),
        lowered: Vec::new(),
    };
    if let Some(entry) = function.entry() {
        solver.enter(entry);
    }
    loop {
        if let Some(inst) = solver.lowered.pop() {
            solver.tell_users(inst);
        } else if let Some((from, to)) = solver.new_edges.pop() {
            solver.follow(from, to);
        } else {
            return solver.solution;
        }
    }
}

struct Solver<'a> {
    function: Body<'a>,
    sink: Option<&'a mut Vec<Event>>,
    solution: Solution,
    /// The two worklists.
    new_edges: Vec<(Block, Block)>,
    lowered: Vec<Inst>,
}

impl Solver<'_> {
    fn report(&mut self, event: Event) {
        if let Some(sink) = &mut self.sink {
            sink.push(event);
        }
    }

    fn follow(&mut self, from: Block, to: Block) {
        let function = self.function;
        for phi in function.phis(to) {
            if self.solution.values[phi] != Lattice::Varying
                && let Some(input) = function.incoming_from(phi, from)
            {
                self.lower(phi, self.solution.value(input), Cause::Edge(from));
            }
        }
        if !self.solution.blocks[to] {
            self.enter(to);
        }
    }

    fn enter(&mut self, block: Block) {
        self.solution.blocks[block] = true;
        let function = self.function;
        for inst in function
            .insts(block)
            .filter(|&inst| function.op(inst) != Op::Phi)
        {
            self.visit(inst, Cause::BlockRuns);
        }
    }

    fn tell_users(&mut self, inst: Inst) {
        let function = self.function;
        for operand in function.uses(inst) {
            let user = function.user(operand);
            let block = function.block_of(user);
            if function.op(user) != Op::Phi {
                if self.solution.blocks[block] {
                    self.visit(user, Cause::Operand(inst));
                }
            } else if self
                .solution
                .edge_runs(function.block_of_use(operand), block)
            {
                self.lower(user, self.solution.values[inst], Cause::Operand(inst));
            }
        }
    }

    fn visit(&mut self, inst: Inst, cause: Cause) {
        if self.function.type_of(inst) != Type::VOID
            && self.solution.values[inst] != Lattice::Varying
        {
            self.lower(inst, self.evaluate(inst), cause);
        }
        if self.function.op(inst).is_terminator() {
            self.open_edges(inst);
        }
    }

    fn lower(&mut self, inst: Inst, found: Lattice, cause: Cause) {
        let from = self.solution.values[inst];
        let to = from.meet(found, self.function.pool());
        if to != from {
            self.solution.values[inst] = to;
            self.lowered.push(inst);
            self.report(Event::Lowered {
                inst,
                from,
                to,
                cause,
            });
        }
    }

    fn open_edges(&mut self, terminator: Inst) {
        let function = self.function;
        let from = function.block_of(terminator);
        let condition = function
            .tested_value(terminator)
            .map(|tested| self.solution.value(tested));
        let only = match condition {
            Some(Lattice::Unknown) => return,
            Some(Lattice::Constant(constant)) => function.target_for(terminator, constant.into()),
            _ => None,
        };
        // In reverse, so that the first successor is taken from the worklist first.
        for to in function.successors(from).rev() {
            if only.is_none_or(|only| only == to) && self.solution.edges.insert((from, to)) {
                self.new_edges.push((from, to));
                self.report(Event::Edge {
                    from,
                    to,
                    condition,
                });
            }
        }
    }

    fn evaluate(&self, inst: Inst) -> Lattice {
        let (pool, data) = (self.function.pool(), self.function.inst(inst));
        let operands: SmallVec<[Lattice; 4]> = data
            .operands
            .iter()
            .map(|&operand| self.solution.value(operand))
            .collect();
        if let (Op::Select, &[condition, if_true, if_false]) = (data.op, &operands[..]) {
            return match condition {
                Lattice::Unknown => Lattice::Unknown,
                Lattice::Constant(constant) if let Some(truth) = pool.as_int(constant) => {
                    if truth == 1 { if_true } else { if_false }
                }
                _ => if_true.meet(if_false, pool),
            };
        }
        if operands.contains(&Lattice::Unknown) {
            return Lattice::Unknown;
        }
        let as_constant = |operand: &Lattice| match *operand {
            Lattice::Constant(constant) => Some(constant),
            _ => None,
        };
        let constants: SmallVec<[Const; 4]> = operands.iter().filter_map(as_constant).collect();
        let result = match data.op {
            op if constants.len() < operands.len() => constants
                .into_iter()
                .find(|&known| decides(pool, op, known)),
            Op::Load(_) if data.flags.contains(Flags::VOLATILE) => None,
            Op::Load(_) => semantics::load(self.function.module, constants[0], data.ty),
            op => semantics::fold_in(
                self.function.module,
                self.function.global(),
                op,
                data.flags,
                data.ty,
                &constants,
            ),
        };
        result.map_or(Lattice::Varying, Lattice::Constant)
    }
}

/// Whether an operand is the result whatever the other one is, as 0 is of a product.
fn decides(pool: &Pool, op: Op, operand: Const) -> bool {
    match op {
        Op::Binary(BinaryOp::Mul | BinaryOp::And) => pool.is_zero(operand),
        Op::Binary(BinaryOp::Or) => pool.as_signed(operand) == Some(-1),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text;

    #[test]
    fn the_events_tell_how_a_counter_comes_to_vary() {
        let source = "define void @f() {
            entry: br label %loop
            loop:
              %i = phi i8 [0, %entry], [%next, %loop]
              %next = add i8 %i, 1
              %again = icmp ult i8 %next, 9
              br i1 %again, label %loop, label %done
            done: ret void
            }";
        let (module, _) = text::read(source).expect("the source is valid");
        let (_, function) = module.functions().next().expect("it has a function");
        let mut events = Vec::new();
        solve(Body::new(&module, function), Some(&mut events));
        let show = |event: &Event| match *event {
            Event::Edge { from, to, .. } => {
                format!("{} -> {}", function.spell(from), function.spell(to))
            }
            Event::Lowered {
                inst,
                to: Lattice::Constant(constant),
                ..
            } => {
                format!(
                    "{} = {}",
                    function.spell(inst),
                    text::view::constant(&module, constant)
                )
            }
            Event::Lowered { inst, .. } => format!("{} varies", function.spell(inst)),
        };
        let shown: Vec<String> = events.iter().map(show).collect();
        let expected = "%entry -> %loop, %i = 0, %next = 1, %again = true, %loop -> %loop, \
            %i varies, %next varies, %again varies, %loop -> %done";
        assert_eq!(shown.join(", "), expected);
    }
}
