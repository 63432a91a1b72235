//! Puts a loop that does several iterations in each *round* before a counted loop, which then does
//! only the remainder. Unrolling and vectorizing differ just in what a round is.
//!
//! ```text
//! preheader:  end = trips - trips % width;  if (end == 0) goto rest
//! body:       (iterations index to index + width - 1);  index += width;  if (index != end) goto body
//! middle:     if (end == trips) goto exit
//! rest:       the original loop, from where the rounds have got to
//! ```

use super::edges;
use crate::analysis::evolution::CountedExit;
use crate::analysis::loops::Loop;
use crate::ir::*;
use crate::trace::Step;

/// A loop whose values leave only through phis, and whose latch ends it after a known number of
/// iterations.
pub struct Remainder {
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
    pub exit: Block,
    /// How many iterations there are in all, as an `i64`. 2^64 has become 0, which gives no round.
    pub trips: Value,
    /// How many of them the rounds so far have done.
    pub done: Value,
}

/// A loop of rounds that is being built.
pub struct Rounds {
    /// It runs once before the first round.
    pub entry: Block,
    /// Each round starts here. It has no terminator yet.
    pub body: Block,
    /// It runs once after the last round.
    pub middle: Block,
    /// The first iteration of the round.
    pub index: Inst,
    /// How many iterations are done after the last round.
    pub end: Value,
    rest: Block,
    width: u32,
}

impl Rounds {
    /// What a phi of the original loop's header is before the first round. It holds until the rounds are closed.
    pub fn starting_value(&self, function: &Function, phi: Inst) -> Value {
        edges::input(function, phi, self.rest)
    }
}

impl Remainder {
    /// For a loop with a preheader.
    pub fn new(function: &Function, current: &Loop, exit: &CountedExit, trips: Value) -> Self {
        Self {
            preheader: current
                .preheader(function)
                .expect("the loop has a preheader"),
            header: current.header,
            latch: exit.block,
            exit: exit.leave,
            trips,
            done: function.pool().int(Type::I64, 0).into(),
        }
    }

    /// `width` is a power of two. The rounds are skipped if `unless` is true. New blocks are named after `stem`.
    pub fn open_rounds(
        &self,
        step: &mut Step,
        stem: &str,
        width: u32,
        unless: Option<Value>,
    ) -> Rounds {
        let pool = step.pool().clone();
        let [entry, body, middle, rest] = ["entry", "body", "middle", "rest"]
            .map(|role| step.add_block(pool.name(&format!("{stem}.{role}")), Some(self.header)));
        let jump = edges::terminator(step, self.preheader);
        let here = At::Before(jump);
        // The rounds before these were at least as wide, so they too have ended at such a multiple.
        let mask = pool.int(Type::I64, -i128::from(width));
        let end: Value = match pool.as_int(self.trips) {
            Some(trips) => pool
                .int(Type::I64, (trips - trips % u128::from(width)) as i128)
                .into(),
            None => (step.build(here).named("end"))
                .binary(BinaryOp::And, self.trips, mask)
                .into(),
        };
        let mut skip = (step.build(here).named("too.few")).icmp(IntPredicate::Eq, end, self.done);
        if let Some(unless) = unless {
            skip = step
                .build(here)
                .named("skip")
                .binary(BinaryOp::Or, skip, unless);
        }
        step.build(here).branch(skip, rest, entry);
        step.build(At::End(entry)).like(jump).jump(body);
        let test = edges::terminator(step, self.latch);
        let is_all = (step.build(At::End(middle)).like(test).named("all.done")).icmp(
            IntPredicate::Eq,
            end,
            self.trips,
        );
        step.build(At::End(middle))
            .like(test)
            .branch(is_all, self.exit, rest);
        step.build(At::End(rest)).like(jump).jump(self.header);
        step.erase(jump);
        step.redirect_phi_inputs(self.header, self.preheader, rest);
        let index = (step.build(At::End(body)).like(test).named("index"))
            .phi(Type::I64, [(self.done, entry)]);
        Rounds {
            entry,
            body,
            middle,
            index,
            end,
            rest,
            width,
        }
    }

    /// Ends each round in the block `last`. `final_value` gives, in the middle block, what a value of
    /// the original loop was in the last iteration of the last round.
    pub fn close_rounds(
        &mut self,
        step: &mut Step,
        rounds: &Rounds,
        last: Block,
        mut final_value: impl FnMut(&mut Step, Value) -> Value,
    ) {
        let Rounds { middle, rest, .. } = *rounds;
        let (test, here) = (edges::terminator(step, self.latch), At::End(last));
        let width = step.pool().int(Type::I64, rounds.width.into());
        let next = (step
            .build(here)
            .like(test)
            .named("index.next")
            .flags(Flags::NUW))
        .binary(BinaryOp::Add, rounds.index, width);
        let goes_on =
            (step.build(here).like(test).named("more")).icmp(IntPredicate::Ne, next, rounds.end);
        step.build(here)
            .like(test)
            .branch(goes_on, rounds.body, middle);
        step.push_pair(rounds.index, next, last);

        for phi in step.phis(self.exit).collect::<Vec<_>>() {
            let value = final_value(step, edges::input(step, phi, self.latch));
            step.push_pair(phi, value, middle);
        }
        let join = |step: &mut Step, name: Name, skipped: Value, reached: Value| {
            let ty = step.type_of(skipped);
            let inputs = [(skipped, self.preheader), (reached, middle)];
            Value::from(step.build(At::AfterPhis(rest)).name(name).phi(ty, inputs))
        };
        for phi in step.phis(self.header).collect::<Vec<_>>() {
            let reached = final_value(step, edges::input(step, phi, self.latch));
            let name = step.pool().derived_name(step.name(phi), ".resume");
            let resumed = join(step, name, edges::input(step, phi, rest), reached);
            edges::set_input(step, phi, rest, resumed);
        }
        self.done = join(step, step.pool().name("done"), self.done, rounds.end);
        self.preheader = rest;
    }
}
