//! Makes a step, with its reason, of each choice of a textbook allocator.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Symbol};
use crate::machine::textbook::{Method, ParallelCopy, Problem, Temp};
use crate::machine::{Choice, Decision, MachineChange, Test, Witness};
use crate::trace::{Context, Fact, Rule, facts};

static PARALLEL_COPY: Rule = Rule {
    name: "leave-ssa",
    facts: "from to moves",
    title: "leave SSA on {from} → {to}",
    why: "The phis of {to} all read before any writes, so this edge gets a parallel copy; ordered so that nothing is overwritten too soon, that takes {moves} instructions.",
};

static SWAP: Rule = Rule {
    name: "leave-ssa",
    facts: "from to moves value saved",
    title: "leave SSA on {from} → {to}: a swap",
    why: "This is the swap problem: the phis of {to} read each other in a cycle, so any move would overwrite a value that is still needed, and {value} is first saved in {saved}.",
};

static LOST_COPY: Rule = Rule {
    name: "leave-ssa",
    facts: "from to moves value",
    title: "leave SSA on {from} → {to}: no lost copy",
    why: "This is the lost-copy problem: the other way out of {from} still needs the old {value}, so the moves go in a block of their own on this edge, and not before the branch.",
};

static SWAP_AND_LOST_COPY: Rule = Rule {
    name: "leave-ssa",
    facts: "from to moves value saved needed",
    title: "leave SSA on {from} → {to}: a swap",
    why: "The phis of {to} read each other in a cycle (the swap problem), so {value} is first saved in {saved}; and the other way out of {from} needs the old {needed} (the lost-copy problem), so the moves go on this edge.",
};

static BUILD: Rule = Rule {
    name: "build",
    facts: "function values registers",
    title: "build the interference graph",
    why: "Each value of {function} is a node, and an edge joins two that are live at once; values: {values}, general registers to colour them with: {registers}.",
};

static INTERVALS: Rule = Rule {
    name: "build",
    facts: "function values registers",
    title: "find the live intervals",
    why: "Each value of {function} gets one interval, from the first place where it is live to the last; values: {values}, general registers: {registers}.",
};

static CROWD: Rule = Rule {
    name: "crowd",
    facts: "function count",
    title: "spill the longest intervals",
    why: "Hundreds of values are live at once in {function}, so those that last longest go on the stack before the allocator begins; values: {count}.",
};

static SIMPLIFY: Rule = Rule {
    name: "simplify",
    facts: "value degree colours",
    title: "simplify {value}",
    why: "The degree of {value} is {degree}, which is below {colours}, so a register will be left for it; it leaves the graph and goes on the stack of nodes.",
};

static BRIGGS: Rule = Rule {
    name: "coalesce",
    facts: "copy merged kept colours",
    title: "coalesce {merged} with {kept}",
    why: "A copy joins {merged} and {kept}, and as one node they have fewer than {colours} neighbours of high degree (Briggs's test), so they can share a register and the copy goes.",
};

static GEORGE: Rule = Rule {
    name: "coalesce",
    facts: "copy merged kept colours",
    title: "coalesce {merged} with {kept}",
    why: "A copy joins {merged} and {kept}, and each neighbour of the first has a degree below {colours} or is a neighbour of the second too (George's test), so they can share a register and the copy goes.",
};

static KEEP_COPY: Rule = Rule {
    name: "keep-copy",
    facts: "copy to from",
    title: "the copy from {from} to {to} stays",
    why: "Since {to} and {from} interfere, they cannot share a register.",
};

static SEPARATE: Rule = Rule {
    name: "separate",
    facts: "one other",
    title: "keep {other} apart from {one}",
    why: "Their coalescing was refused, so {other} and {one} get an edge, and the move between them stays.",
};

static FREEZE: Rule = Rule {
    name: "freeze",
    facts: "value",
    title: "freeze {value}",
    why: "Nothing can be simplified or safely coalesced, so {value} gives up its copies, and can then be simplified.",
};

static MAY_SPILL: Rule = Rule {
    name: "spill",
    facts: "value degree colours cost",
    title: "choose {value} to spill",
    why: "Every node has a degree of {colours} or more, and of those that may be chosen {value} costs least for its degree ({cost} ÷ {degree}); it goes on the stack of nodes, and may still find a register.",
};

static COLOUR: Rule = Rule {
    name: "assign",
    facts: "value register",
    title: "{value} gets {register}",
    why: "When {value} comes off the stack of nodes, {register} is the first register that none of its neighbours has.",
};

static NO_COLOUR: Rule = Rule {
    name: "no-register",
    facts: "value colours",
    title: "spill {value}",
    why: "Its neighbours, and the calls and fixed operands during its life, take all {colours} registers, so {value} lives in memory.",
};

static FREE: Rule = Rule {
    name: "assign",
    facts: "value register",
    title: "{value} gets {register}",
    why: "The interval of {value} begins, and no active interval has {register}.",
};

static FREE_AND_SHARED: Rule = Rule {
    name: "assign",
    facts: "value register like",
    title: "{value} gets {register}",
    why: "The interval of {value} begins, and {register} is free; taking that saves the copy between it and {like}.",
};

static SPILL_NEW: Rule = Rule {
    name: "spill",
    facts: "value",
    title: "spill {value}",
    why: "No register that {value} could have is free, and no active interval that may give up its own ends later, so {value} lives in memory.",
};

static SPILL_ACTIVE: Rule = Rule {
    name: "spill",
    facts: "value new",
    title: "spill {value}",
    why: "No register is free for {new}, and of the intervals that may be chosen that of {value} ends last, so it lives in memory and gives up its register.",
};

static SCRIPT_ASSIGNS: Rule = Rule {
    name: "assign",
    facts: "value register",
    title: "{value} gets {register}",
    why: "The script has chosen {register} for {value}.",
};

static SCRIPT_SPILLS: Rule = Rule {
    name: "spill",
    facts: "value cost",
    title: "spill {value}",
    why: "The script has given {value} no register, so it lives in memory; its spill cost is {cost}.",
};

pub struct Narrator<'a, 'cx> {
    cx: &'a mut Context<'cx>,
    problem: &'a Problem,
    method: Method,
    labels: SecondaryMap<Temp, Option<Symbol>>,
}

impl<'a, 'cx> Narrator<'a, 'cx> {
    pub fn new(cx: &'a mut Context<'cx>, problem: &'a Problem, method: Method) -> Self {
        Self {
            cx,
            problem,
            method,
            labels: SecondaryMap::new(),
        }
    }

    /// Tells how the problem has come about.
    pub fn introduce(&mut self) {
        let (problem, function) = (self.problem, self.cx.global());
        for (number, copy) in problem.parallel_copies.iter().enumerate() {
            let (rule, facts) = self.leaving_ssa(copy);
            self.decide(rule, &facts, Decision::LeaveSsa(number));
        }
        if !problem.crowded_out.is_empty() {
            let facts = facts![function, problem.crowded_out.len()];
            self.cx.required_step(&CROWD, facts, |_| ());
        }
        let rule = match self.method {
            Method::LinearScan => &INTERVALS,
            Method::Coloring | Method::Script => &BUILD,
        };
        let facts = facts![function, problem.values.len(), problem.general().len()];
        self.decide(rule, facts, Decision::Begin(self.method, problem.limit));
    }

    fn leaving_ssa(&mut self, copy: &ParallelCopy) -> (&'static Rule, Vec<Fact>) {
        let block = |end: Option<Block>| end.map_or(Fact::from(self.cx.global()), Fact::from);
        let [from, to] = copy.ends.map(block);
        let mut facts = facts![from, to, copy.moves.len()].to_vec();
        let named = copy.swap.into_iter().flat_map(<[Temp; 2]>::from);
        facts.extend(named.chain(copy.lost).map(|it| self.label(it)));
        let rule = match (copy.swap, copy.lost) {
            (None, None) => &PARALLEL_COPY,
            (Some(_), None) => &SWAP,
            (None, Some(_)) => &LOST_COPY,
            (Some(_), Some(_)) => &SWAP_AND_LOST_COPY,
        };
        (rule, facts)
    }

    fn decide(&mut self, rule: &'static Rule, facts: &[Fact], decision: Decision) {
        let change = MachineChange::Decide(self.cx.global(), Some(decision));
        (self.cx).required_step(rule, facts, |step| step.edit_machine_code(change));
    }

    fn label(&mut self, temp: Temp) -> Fact {
        let make = || self.cx.pool().symbol(&self.problem.label(temp, self.cx));
        (*self.labels[temp].get_or_insert_with(make)).into()
    }

    fn cost(&self, cost: f32) -> Symbol {
        self.cx.pool().symbol(&format!("{cost:.1}"))
    }

    fn reason(&mut self, choice: Choice) -> (&'static Rule, Vec<Fact>) {
        let (problem, method) = (self.problem, self.method);
        let colours = |value| problem.palette(value).len();
        let said = |rule, facts: &[Fact]| (rule, facts.to_vec());
        match choice {
            Choice::Simplify { value, degree } => {
                said(&SIMPLIFY, facts![self.label(value), degree, colours(value)])
            }
            Choice::Coalesce {
                copy,
                kept,
                merged,
                test,
            } => said(
                if test == Test::Briggs {
                    &BRIGGS
                } else {
                    &GEORGE
                },
                facts![copy, self.label(merged), self.label(kept), colours(merged)],
            ),
            Choice::KeepCopy { copy, to, from } => {
                said(&KEEP_COPY, facts![copy, self.label(to), self.label(from)])
            }
            Choice::Separate(one, other) => {
                said(&SEPARATE, facts![self.label(one), self.label(other)])
            }
            Choice::Freeze(value) => said(&FREEZE, facts![self.label(value)]),
            Choice::MaySpill {
                value,
                degree,
                cost,
            } => said(
                &MAY_SPILL,
                facts![self.label(value), degree, colours(value), self.cost(cost)],
            ),
            Choice::Assign {
                value,
                register,
                like,
            } => {
                let rule = match (method, like) {
                    (Method::Coloring, _) => &COLOUR,
                    (Method::LinearScan, None) => &FREE,
                    (Method::LinearScan, Some(_)) => &FREE_AND_SHARED,
                    (Method::Script, _) => &SCRIPT_ASSIGNS,
                };
                let named = [value, register].into_iter().chain(like);
                (rule, named.map(|it| self.label(it)).collect())
            }
            Choice::Spill { value, room_for } => {
                let (cost, label) = (problem.lives[value].cost, self.label(value));
                match (method, room_for) {
                    (Method::Coloring, _) => said(&NO_COLOUR, facts![label, colours(value)]),
                    (Method::Script, _) => said(&SCRIPT_SPILLS, facts![label, self.cost(cost)]),
                    (_, Some(new)) => said(&SPILL_ACTIVE, facts![label, self.label(new)]),
                    (_, None) => said(&SPILL_NEW, facts![label]),
                }
            }
        }
    }
}

impl Witness for Narrator<'_, '_> {
    fn propose(&mut self, choice: Choice) -> bool {
        // A run that has been stopped still has to find this function its registers.
        if self.cx.is_stopped() && !matches!(choice, Choice::Coalesce { .. }) {
            self.record(choice);
            return true;
        }
        let (rule, facts) = self.reason(choice);
        let change = MachineChange::Decide(self.cx.global(), Some(Decision::Allocate(choice)));
        (self
            .cx
            .step(rule, &facts, |step| step.edit_machine_code(change)))
        .is_some()
    }

    fn record(&mut self, choice: Choice) {
        let (rule, facts) = self.reason(choice);
        match choice {
            Choice::KeepCopy { .. } => self.cx.missed(rule, &facts),
            _ => self.decide(rule, &facts, Decision::Allocate(choice)),
        }
    }
}
