//! `bottom-up-vec`: grows a tree of vectors from the seed, towards the operands.
//!
//! A bundle is a few scalars, one for each lane. To widen it is to put one vector instruction in
//! their place, with a pack for each operand and an unpack for each lane that is still needed:
//!
//! ```text
//! %x0 = add %a0, %b0             %a = pack %a0, %a1
//! %x1 = add %a1, %b1       =>    %b = pack %b0, %b1
//! %x  = pack %x0, %x1            %x = add %a, %b
//! ```
//!
//! Each new pack is the next bundle. So the IR is valid all along, and it is the only record of
//! the work: a bundle that was widened before shows up again as a pack of unpacks.

mod legality;
mod operations;
mod reload;
mod reorder;
mod rescue;
mod widen;

use std::collections::VecDeque;

use legality::{Obstacle, Plan};

use super::lanes::{self, Emitter, Pack, Shuffle};
use super::region::Region;
use super::report::{Bundle, BundleVerdict, CycleLink};
use super::sandbox::{Sandbox, region_rules};
use super::seeds::Seed;
use crate::ir::*;
use crate::text::view;
use crate::trace::{Captured, Fact, Outcome, Rule, Step, facts};

/// A tree with more bundles than this is left as it is from there on.
const MOST_BUNDLES: usize = 400;

region_rules! {
    NOT_LEGAL "obstacle" "These {noun} cannot become one instruction: {obstacle}."
    BLOCKED "earlier later why" "These {noun} cannot happen at one point: {earlier} must stay before {later}, {why}, and a later lane needs that first."
}

/// The facts of each are a note, and then the lanes.
macro_rules! bundle_rules {
    ($($rule:ident $name:literal $note:literal $title:literal $why:literal)*) => {$(
        static $rule: Rule = Rule { name: $name, facts: concat!($note, " lanes"), title: $title, why: $why };
    )*};
}
use bundle_rules;

bundle_rules! {
    WIDEN "widen" "likeness" "widen {lanes..}" "One vector instruction can stand for {lanes..}: {likeness}."
    REUSE "reuse" "vector" "reuse {vector}" "The lanes {lanes..} have been unpacked from vectors, starting with {vector}, so at most a shuffle is needed."
    REPEAT "repeat" "count" "repeat lanes of {lanes..}" "Only {count} of the lanes {lanes..} differ, so those are gathered once and then shuffled."
    REDUCE "reduce" "root" "reduce the terms of {root}" "{root} combines {lanes..} with one associative operation, so they can be combined in any order."
    CONSTANT "constant" "cost" "constant lanes" "The lanes {lanes..} are all constants, so they make a vector with {cost}."
    PACK "pack" "obstacle" "pack {lanes..}" "These stay scalar, and are gathered lane by lane: {obstacle}."
}

pub fn run(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    let Some(seed) = region.seed.take() else {
        return;
    };
    let mut tree = Tree {
        sandbox,
        region,
        pending: VecDeque::new(),
    };
    tree.plant(step, seed);
    tree.grow(step);
}

struct Tree<'a> {
    sandbox: &'a mut Sandbox,
    region: &'a mut Region,
    /// The packs that have not been looked at, each with the bundle that uses it.
    pending: VecDeque<(Inst, Option<usize>)>,
}

impl Tree<'_> {
    fn plant(&mut self, step: &mut Step, seed: Seed) {
        match seed {
            Seed::Pack(pack) => self.pending.push_back((pack, None)),
            Seed::Reduction(reduction) => {
                let decision = (&REDUCE, BundleVerdict::Reduce, reduction.root.into());
                self.decide(step, None, &reduction.alike, decision, |step| {
                    reduction.emit(step)
                });
            }
            Seed::Bundle(insts) => {
                let lanes: Vec<Value> = insts.into_iter().map(Value::Inst).collect();
                match legality::judge(&step.context(), self.sandbox, &lanes) {
                    Ok(plan) => self.widen(step, None, &lanes, &plan, None),
                    Err(obstacle) => self.give_up(step, &lanes, &obstacle),
                }
            }
        }
    }

    /// Widens what can be widened first, since that may turn a stuck pack into one of unpacks.
    fn grow(&mut self, step: &mut Step) {
        let mut stuck = Vec::new();
        while let Some((pack, parent)) = self.pending.pop_front() {
            if !self.improve(step, pack, parent) {
                stuck.push((pack, parent));
            }
            if self.pending.is_empty() {
                self.widen_interleaved(step, &stuck);
                stuck.retain(|&(pack, parent)| {
                    let is_gone = self.reuse(step, pack, parent)
                        || self.drop_repeats(step, pack, parent)
                        || self.reload(step, pack, parent, 2)
                        || self.split(step, pack, parent);
                    !is_gone
                });
            }
        }
        for (pack, parent) in stuck {
            let Some(lanes) = lanes_of(step, pack) else {
                continue;
            };
            let obstacle = legality::judge(&step.context(), self.sandbox, &lanes)
                .err()
                .unwrap_or(Obstacle::Plain("the tree is as large as it may get"));
            match parent {
                None => self.give_up(step, &lanes, &obstacle),
                _ => self.leave_packed(step, parent, &lanes, &obstacle),
            }
        }
    }

    /// Gives whether the pack is gone.
    fn improve(&mut self, step: &mut Step, pack: Inst, parent: Option<usize>) -> bool {
        let Some(lanes) = lanes_of(step, pack) else {
            return true;
        };
        let shuffle = Shuffle::of_unpacks(step, &lanes);
        if shuffle.is_some_and(|it| it.sources.len() == 1) || !self.has_room() {
            return self.reuse(step, pack, parent);
        }
        match legality::judge(&step.context(), self.sandbox, &lanes) {
            Ok(plan) => {
                self.widen(step, parent, &lanes, &plan, Some(pack));
                true
            }
            // One load is cheaper than a shuffle of two vectors.
            Err(_) => {
                let is_in_order =
                    reload::in_memory_order(step, &lanes).is_some_and(|it| it == lanes);
                (is_in_order && self.reload(step, pack, parent, 1))
                    || self.reuse(step, pack, parent)
            }
        }
    }

    fn has_room(&self) -> bool {
        self.region.report.bundles.len() < MOST_BUNDLES
    }

    fn widen(
        &mut self,
        step: &mut Step,
        parent: Option<usize>,
        lanes: &[Value],
        plan: &Plan,
        pack: Option<Inst>,
    ) {
        let decision = (&WIDEN, BundleVerdict::Widen, plan.work.description().into());
        self.decide(step, parent, lanes, decision, |step| {
            widen::carry_out(step, plan, pack)
        });
    }

    fn reuse(&mut self, step: &mut Step, pack: Inst, parent: Option<usize>) -> bool {
        let Some(lanes) = lanes_of(step, pack) else {
            return false;
        };
        let Some(shuffle) = Shuffle::of_unpacks(step, &lanes) else {
            return false;
        };
        self.decide(
            step,
            parent,
            &lanes,
            (&REUSE, BundleVerdict::Reuse, shuffle.sources[0].into()),
            |step| {
                lanes::replace_by_shuffle(step, pack, &shuffle);
                Vec::new()
            },
        );
        true
    }

    /// Makes `x, x, y, y` from `x, y`, and a splat from one lane.
    fn drop_repeats(&mut self, step: &mut Step, pack: Inst, parent: Option<usize>) -> bool {
        let Some(lanes) = lanes_of(step, pack) else {
            return false;
        };
        let mut distinct = indexmap::IndexSet::<Value, rustc_hash::FxBuildHasher>::default();
        let mask: Vec<usize> = lanes
            .iter()
            .map(|&lane| distinct.insert_full(lane).0)
            .collect();
        let mut distinct: Vec<Value> = distinct.into_iter().collect();
        let count = distinct.len();
        if count == lanes.len()
            || !count.is_power_of_two()
            || distinct.iter().any(|lane| lane.as_const().is_some())
        {
            return false;
        }
        if count == 1 {
            distinct.resize(
                lanes.len(),
                step.pool().poison(step.type_of(lanes[0])).into(),
            );
        }
        self.decide(
            step,
            parent,
            &lanes,
            (&REPEAT, BundleVerdict::Shuffle, count.into()),
            |step| {
                let fewer = Emitter::before(step, pack, pack).pack(&distinct);
                lanes::replace_by_shuffle(step, pack, &Shuffle::new(vec![fewer], mask));
                if count == 1 { Vec::new() } else { vec![fewer] }
            },
        );
        true
    }

    fn leave_packed(
        &mut self,
        step: &mut Step,
        parent: Option<usize>,
        lanes: &[Value],
        obstacle: &Obstacle,
    ) {
        if let (Obstacle::Cycle(cycle), None) = (obstacle, &self.region.report.cycle) {
            let link = |&(inst, dependence)| CycleLink {
                text: view::inst(step.module(), step, inst),
                dependence,
            };
            self.region.report.cycle = Some(cycle.iter().map(link).collect());
        }
        self.decide(
            step,
            parent,
            lanes,
            (&PACK, BundleVerdict::Pack, obstacle.words().into()),
            |_| Vec::new(),
        );
        if let Some(bundle) = self.region.report.bundles.last_mut() {
            bundle.obstacle = Some(obstacle.words());
        }
    }

    /// The seed itself cannot be widened.
    fn give_up(&mut self, step: &mut Step, lanes: &[Value], obstacle: &Obstacle) {
        self.leave_packed(step, None, lanes, obstacle);
        self.region.outcome = Outcome::Missed;
        self.region.conclusion = Some(match obstacle.blocking_edge() {
            Some((earlier, later, why)) => (&BLOCKED, facts![earlier, later, why].to_vec()),
            None => (&NOT_LEGAL, facts![obstacle.words()].to_vec()),
        });
    }

    /// Settles one bundle in a sub-step. `edit` gives the vectors that it has gathered as operands.
    fn decide(
        &mut self,
        step: &mut Step,
        parent: Option<usize>,
        lanes: &[Value],
        (rule, verdict, note): (&'static Rule, BundleVerdict, Fact),
        edit: impl FnOnce(&mut Step) -> Vec<Value>,
    ) {
        let facts: Vec<Fact> = std::iter::once(note)
            .chain(lanes.iter().map(|&lane| lane.into()))
            .collect();
        let captured = facts[1..]
            .iter()
            .map(|&lane| Captured::new(step.module(), step.focus(), lane))
            .collect();
        let this = Some(self.region.report.bundles.len());
        self.region.report.bundles.push(Bundle {
            parent,
            lanes: captured,
            verdict,
            obstacle: None,
            step: step.steps_so_far(),
        });
        for operand in step.sub_step(rule, &facts, edit) {
            match operand {
                Value::Const(constant) => self.note_constant(step, this, constant),
                _ => self
                    .pending
                    .extend(operand.as_inst().map(|pack| (pack, this))),
            }
        }
    }

    fn note_constant(&mut self, step: &mut Step, parent: Option<usize>, vector: Const) {
        let pool = step.pool();
        let lanes: Vec<Value> = (0..)
            .map_while(|lane| pool.element(vector, lane))
            .map(Value::Const)
            .collect();
        self.decide(
            step,
            parent,
            &lanes,
            (&CONSTANT, BundleVerdict::Constant, "no instruction".into()),
            |_| Vec::new(),
        );
    }
}

/// A pack goes with its user, if that turns out to be dead.
fn lanes_of(function: &Function, pack: Inst) -> Option<Vec<Value>> {
    Some(
        function
            .contains(pack)
            .then(|| Pack::ending_in(function, pack))??
            .lanes,
    )
}
