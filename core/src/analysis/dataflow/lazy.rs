//! The four problems of lazy code motion, for all expressions at once. Each builds on those before it.
//!
//! ```text
//! anticipated   in  = use ∪ (out − kill)                       backward, ∩
//! available     out = computed ∪ ((anticipated.in ∪ in) − kill)   forward, ∩
//!               earliest = anticipated.in − available.in
//! postponable   out = (earliest ∪ in) − use                    forward, ∩
//!               latest = (earliest ∪ in) ∩ (use ∪ what some successor cannot take)
//! used          in  = (use ∪ out) − latest                     backward, ∪
//! ```
//!
//! The expressions are those of [`available`]. A store to a variable kills those that mention it, and
//! so does the instruction that defines a value. Needs an empty block on each edge into a join.

use super::*;
use crate::analysis::effects;
use crate::ir::Body;

type ByBlock = SecondaryMap<Block, FactSet>;

pub fn anticipated(function: Body, variables: &Variables) -> Problem {
    let (mut problem, trapping) = computed_and_killed(function, variables);
    problem.direction = Direction::Backward;
    // A division after a call may never be reached, so it is not safe before the call.
    for inst in function.all_insts() {
        if !effects::of(function, inst).always_continues() {
            problem.effects[inst].kill_too(&trapping);
        }
    }
    problem
}

pub fn will_be_available(function: Body, variables: &Variables) -> Problem {
    let anticipated = Solution::of(&anticipated(function, variables), &function);
    availability(function, variables, &anticipated)
}

pub fn postponable(function: Body, variables: &Variables) -> Problem {
    Early::new(function, variables).postponable(&function)
}

pub fn used(function: Body, variables: &Variables) -> Problem {
    let early = Early::new(function, variables);
    let postponable = Solution::of(&early.postponable(&function), &function);
    let may_place = |block: Block| &early.earliest[block] | &postponable.at_top[block];
    let mut problem = Problem::new(Direction::Backward, Meet::Union);
    let mut latest = ByBlock::new();
    for block in function.reverse_postorder() {
        let uses = &early.uses[block];
        let next: Vec<FactSet> = function.successors(block).map(may_place).collect();
        let is_stopped = |fact| next.iter().any(|takes| !takes.contains(fact));
        let placeable = may_place(block);
        latest[block] = placeable
            .ones()
            .filter(|&fact| uses.contains(fact) || is_stopped(fact))
            .collect();
        // What the block computes after a kill, it computes for itself.
        let mut own: FactSet = early.computed[block].difference(uses).collect();
        own.union_with(&latest[block]);
        problem.set_at_top(
            &function,
            block,
            uses.difference(&latest[block]),
            own.ones(),
        );
    }
    Problem {
        facts: early.facts,
        given: Some(("latest", latest)),
        ..problem
    }
}

/// A forward problem in which each instruction generates what it computes, and the facts that may trap.
fn computed_and_killed(function: Body, variables: &Variables) -> (Problem, Rc<[Fact]>) {
    let (mut problem, makings) = available::with_makings(function, variables);
    let mut mentions = SecondaryMap::<Inst, Vec<Fact>>::new();
    for (fact, makings) in makings.iter().enumerate() {
        for &value in &makings.values {
            if mentions[value].last() != Some(&fact) {
                mentions[value].push(fact);
            }
        }
    }
    for (value, facts) in mentions.iter() {
        problem.effects[value].kill_too(&facts[..].into());
    }
    let trapping = (0..makings.len()).filter(|&fact| makings[fact].may_trap);
    (problem, trapping.collect())
}

fn availability(function: Body, variables: &Variables, anticipated: &Solution) -> Problem {
    let (mut problem, _) = computed_and_killed(function, variables);
    for block in function.reverse_postorder() {
        let first = &mut problem.effects[first_inst(&function, block)];
        let mut supposed = anticipated.at_top[block].clone();
        first.kills().for_each(|fact| supposed.remove(fact));
        supposed.extend(first.generates.iter().copied());
        first.generates = supposed.ones().collect();
    }
    problem
}

/// What the first two problems give.
struct Early {
    facts: Vec<String>,
    /// What a block computes before anything kills it, and what it computes at all.
    uses: ByBlock,
    computed: ByBlock,
    earliest: ByBlock,
}

impl Early {
    fn new(function: Body, variables: &Variables) -> Self {
        let problem = anticipated(function, variables);
        let anticipated = Solution::of(&problem, &function);
        let available = Solution::of(&availability(function, variables, &anticipated), &function);
        let (mut earliest, mut computed) = (ByBlock::new(), ByBlock::new());
        for block in function.reverse_postorder() {
            let generated = |inst| problem.effects[inst].generates.iter().copied();
            computed[block] = function.insts(block).flat_map(generated).collect();
            earliest[block] = anticipated.at_top[block]
                .difference(&available.at_top[block])
                .collect();
        }
        Self {
            facts: problem.facts,
            uses: anticipated.generated,
            computed,
            earliest,
        }
    }

    fn postponable(&self, function: &Function) -> Problem {
        let mut problem = Problem::new(Direction::Forward, Meet::Intersection);
        for block in function.reverse_postorder() {
            let uses = &self.uses[block];
            problem.set_at_top(
                function,
                block,
                self.earliest[block].difference(uses),
                uses.ones(),
            );
        }
        Problem {
            facts: self.facts.clone(),
            given: Some(("earliest", self.earliest.clone())),
            ..problem
        }
    }
}

/// The fixed point of a problem.
#[derive(Default)]
struct Solution {
    generated: ByBlock,
    at_top: ByBlock,
}

impl Solution {
    fn of(problem: &Problem, function: &Function) -> Self {
        let mut solver = Solver::new(problem, function);
        while solver.round() {}
        let mut solution = Self::default();
        for &block in solver.order() {
            if let Some((sets, [at_top, _])) = solver.sets(block).zip(solver.in_and_out(block)) {
                solution.generated[block] = sets.generated.clone();
                solution.at_top[block] = at_top.clone();
            }
        }
        solution
    }
}

impl Problem {
    /// For a problem that is about whole blocks: the first instruction stands for its block.
    fn set_at_top(
        &mut self,
        function: &Function,
        block: Block,
        generates: impl Iterator<Item = Fact>,
        kills: impl Iterator<Item = Fact>,
    ) {
        self.effects[first_inst(function, block)] = Effect {
            generates: generates.collect(),
            kills: Some(kills.collect()),
        };
    }
}

impl Effect {
    fn kill_too(&mut self, more: &Rc<[Fact]>) {
        self.kills = Some(match self.kills.as_deref() {
            None | Some([]) => more.clone(),
            Some(own) => {
                let both: FactSet = own.iter().chain(more.iter()).copied().collect();
                both.ones().collect()
            }
        });
    }
}

fn first_inst(function: &Function, block: Block) -> Inst {
    function
        .insts(block)
        .next()
        .expect("a block ends in a terminator")
}
