//! One solver for the textbook's bit-vector problems.
//!
//! A [`Problem`] says which *facts* each instruction makes true (gen) and false (kill), which way
//! they flow, and how they meet where paths join. For a forward problem the solver then repeats
//!
//! ```text
//! in(B)  = the meet of out(P), over the predecessors P of B
//! out(B) = gen(B) + (in(B) - kill(B))
//! ```
//!
//! for each block in reverse postorder, until a whole round changes nothing. A backward problem
//! swaps in with out, and takes successors, in postorder. It goes by rounds, and not by a worklist,
//! because that is how the exercise is done on paper.
//!
//! Needs a function that verifies. Blocks that cannot be reached take no part.

pub mod available;
pub mod lazy;
pub mod liveness;
pub mod reaching;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
pub use fixedbitset::FixedBitSet as FactSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::ir::{Block, Function, Inst, Op};

/// An index into [`Problem::facts`].
pub type Fact = usize;

/// The stack slots that are only loaded and stored whole, and so stand for the textbook's variables.
pub type Variables = IndexSet<Inst, FxBuildHasher>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meet {
    /// A fact holds if it does on some path.
    Union,
    /// A fact holds if it does on every path.
    Intersection,
}

pub struct Problem {
    pub direction: Direction,
    pub meet: Meet,
    /// The name of each fact.
    pub facts: Vec<String>,
    pub effects: SecondaryMap<Inst, Effect>,
    /// Facts that arise on a block's edges, and so join the result of its meet.
    pub on_edges: SecondaryMap<Block, Vec<Fact>>,
    /// A set of each block that follows from earlier problems, with its name.
    pub given: Option<(&'static str, SecondaryMap<Block, FactSet>)>,
}

/// What one instruction does. A fact that is in both lists is generated.
#[derive(Clone, Default)]
pub struct Effect {
    pub generates: SmallVec<[Fact; 2]>,
    /// Shared, since every store to one variable kills the same.
    kills: Option<Rc<[Fact]>>,
}

impl Problem {
    fn new(direction: Direction, meet: Meet) -> Self {
        Problem {
            direction,
            meet,
            facts: Vec::new(),
            effects: SecondaryMap::new(),
            on_edges: SecondaryMap::new(),
            given: None,
        }
    }

    fn add_fact(&mut self, name: String) -> Fact {
        self.facts.push(name);
        self.facts.len() - 1
    }

    /// A block's instructions, in the direction of the flow.
    fn walk(&self, function: &Function, block: Block) -> Vec<Inst> {
        match self.direction {
            Direction::Forward => function.insts(block).collect(),
            Direction::Backward => function.insts(block).rev().collect(),
        }
    }
}

impl Effect {
    pub fn kills(&self) -> impl Iterator<Item = Fact> {
        let all = self.kills.iter().flat_map(|facts| facts.iter().copied());
        all.filter(|fact| !self.generates.contains(fact))
    }

    fn apply(&self, set: &mut FactSet) {
        self.kills().for_each(|fact| set.remove(fact));
        set.extend(self.generates.iter().copied());
    }
}

#[derive(Clone, Default)]
pub struct BlockSets {
    pub generated: FactSet,
    pub killed: FactSet,
    /// In the direction of the flow: the result of the meet, and of the block's transfer function.
    pub met: FactSet,
    pub transferred: FactSet,
}

#[derive(Clone)]
pub struct Solver<'a> {
    problem: &'a Problem,
    function: &'a Function,
    /// The reachable blocks, as each round visits them.
    order: Vec<Block>,
    sets: SecondaryMap<Block, Option<BlockSets>>,
}

impl<'a> Solver<'a> {
    /// Before the first round, each set is empty for a union and full for an intersection.
    pub fn new(problem: &'a Problem, function: &'a Function) -> Self {
        let mut order = function.reverse_postorder();
        if problem.direction == Direction::Backward {
            order.reverse();
        }
        let empty = FactSet::with_capacity(problem.facts.len());
        let mut initial = empty.clone();
        initial.set_range(.., problem.meet == Meet::Intersection);
        let mut sets = SecondaryMap::new();
        for &block in &order {
            let (mut generated, mut killed) = (empty.clone(), empty.clone());
            for inst in problem.walk(function, block) {
                problem.effects[inst].apply(&mut generated);
                killed.extend(problem.effects[inst].kills());
            }
            let is_forward = problem.direction == Direction::Forward;
            let met = if is_forward && function.entry() == Some(block) {
                &empty
            } else {
                &initial
            }
            .clone();
            sets[block] = Some(BlockSets {
                generated,
                killed,
                met,
                transferred: initial.clone(),
            });
        }
        Solver {
            problem,
            function,
            order,
            sets,
        }
    }

    /// Visits each block once. Gives whether any set changed.
    pub fn round(&mut self) -> bool {
        let mut changed = false;
        for place in 0..self.order.len() {
            changed |= self.visit(self.order[place]);
        }
        changed
    }

    /// Applies both equations to a reachable block. Gives whether either set changed.
    pub fn visit(&mut self, block: Block) -> bool {
        let met = self.meet(block);
        let sets = self.sets[block].as_mut().expect("the block is reachable");
        let mut transferred = met.clone();
        transferred.difference_with(&sets.killed);
        transferred.union_with(&sets.generated);
        let changed = met != sets.met || transferred != sets.transferred;
        (sets.met, sets.transferred) = (met, transferred);
        changed
    }

    /// How many more rounds it takes, with the last, which changes nothing.
    pub fn round_count(&self) -> u32 {
        let mut copy = self.clone();
        1 + std::iter::from_fn(|| copy.round().then_some(())).count() as u32
    }

    /// The reachable blocks whose sets flow into this one.
    pub fn neighbours(&self, block: Block) -> SmallVec<[Block; 4]> {
        let mut neighbours: SmallVec<[Block; 4]> = match self.problem.direction {
            Direction::Forward => self.function.predecessors(block).collect(),
            Direction::Backward => self.function.successors(block).collect(),
        };
        neighbours.retain(|it| self.sets(*it).is_some());
        neighbours
    }

    fn meet(&self, block: Block) -> FactSet {
        let neighbours = self.neighbours(block);
        let mut flowing = neighbours
            .iter()
            .filter_map(|&it| Some(&self.sets(it)?.transferred));
        let nothing = || FactSet::with_capacity(self.problem.facts.len());
        let mut met = flowing.next().map_or_else(nothing, FactSet::clone);
        for set in flowing {
            match self.problem.meet {
                Meet::Union => met.union_with(set),
                Meet::Intersection => met.intersect_with(set),
            }
        }
        met.extend(self.problem.on_edges[block].iter().copied());
        met
    }

    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// `None` for a block that cannot be reached.
    pub fn sets(&self, block: Block) -> Option<&BlockSets> {
        self.sets[block].as_ref()
    }

    /// What holds at the top of the block and at its bottom.
    pub fn in_and_out(&self, block: Block) -> Option<[&FactSet; 2]> {
        let sets = self.sets(block)?;
        Some(match self.problem.direction {
            Direction::Forward => [&sets.met, &sets.transferred],
            Direction::Backward => [&sets.transferred, &sets.met],
        })
    }

    /// What holds above each of a reachable block's instructions, and below the last.
    pub fn at_each_point(&self, block: Block) -> Vec<FactSet> {
        let mut points: Vec<FactSet> = self.sets(block).iter().map(|it| it.met.clone()).collect();
        for inst in self.problem.walk(self.function, block) {
            let mut set = points.last().cloned().unwrap_or_default();
            set.grow(self.problem.facts.len());
            self.problem.effects[inst].apply(&mut set);
            points.push(set);
        }
        if self.problem.direction == Direction::Backward {
            points.reverse();
        }
        points
    }
}

enum Access {
    Load,
    Store,
}

/// What the instruction does to which variable, by its index.
fn access(function: &Function, variables: &Variables, inst: Inst) -> Option<(Access, usize)> {
    let (access, address) = match function.op(inst) {
        Op::Load(_) => (Access::Load, function.address(inst)),
        Op::Store(_) => (Access::Store, function.address(inst)),
        _ => return None,
    };
    Some((access, variables.get_index_of(&address.as_inst()?)?))
}
