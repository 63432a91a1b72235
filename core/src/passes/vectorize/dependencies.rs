//! The dependency graph: which instructions of a block must stay in their order.
//!
//! Use-def edges are the IR's own operands. This holds the others: pairs that may touch the same
//! memory, and pairs of which one may never return. An edge has no direction of its own; it points
//! from whichever comes first, so moving instructions changes no edge.
//!
//! Finding the edges takes an alias query for each pair. So the graph covers only the stretch being
//! scheduled, and is kept current by listening to the changes, a rollback's inverses included.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::analysis::alias::{Aliases, Location};
use crate::analysis::effects;
use crate::ir::*;
use crate::journal::Position;
use crate::trace::Context;

/// Why an instruction's order matters, apart from its operands.
#[derive(Clone, PartialEq)]
enum Role {
    Access {
        location: Location,
        writes: bool,
    },
    /// A call that touches memory, and surely returns.
    Call {
        writes: bool,
    },
    /// It may fault, so it must not come before something that might have ended the program first.
    Trapping,
    /// Nothing that has a role may pass it: it is volatile or atomic, or may not return.
    Barrier,
}

#[derive(Clone, PartialEq)]
struct Node {
    role: Role,
    conflicts: FxHashSet<Inst>,
}

pub struct DependencyGraph {
    nodes: IndexMap<Inst, Node, FxBuildHasher>,
    /// The block that the nodes are in.
    block: Option<Block>,
    aliases: Aliases,
    heard: Position,
}

impl DependencyGraph {
    pub fn new(cx: &Context) -> Self {
        Self {
            nodes: IndexMap::default(),
            block: None,
            aliases: cx.aliases(),
            heard: cx.now(),
        }
    }

    /// Makes sure of the edges among these instructions of one block.
    pub fn cover(&mut self, cx: &Context, stretch: &[Inst]) {
        /// What lies far from the stretch is forgotten, or each new node would be checked against it.
        const SLACK: usize = 32;
        let block = stretch.first().map(|&first| cx.block_of(first));
        if block != self.block || self.nodes.len() > stretch.len() + SLACK {
            (self.block, self.heard) = (block, cx.now());
            self.nodes.clear();
        }
        self.listen(cx);
        for &inst in stretch {
            self.add(cx, inst);
        }
    }

    /// Catches up with the changes since it last listened.
    pub fn listen(&mut self, cx: &Context) {
        let mut changed = Vec::new();
        for (change, _) in cx.changes_since(self.heard) {
            if let Change::Body(_, change) = *change
                && let Value::Inst(inst) = change.subject(cx)
            {
                let was_known = self.remove(inst);
                changed.extend(
                    (was_known || matches!(change, BodyChange::Attach { .. })).then_some(inst),
                );
            }
        }
        self.heard = cx.now();
        for inst in changed {
            if cx.contains(inst) && Some(cx.block_of(inst)) == self.block {
                self.add(cx, inst);
            }
        }
    }

    /// The instructions that must not change places with this one, other than by use-def.
    pub fn conflicts(&self, inst: Inst) -> Option<&FxHashSet<Inst>> {
        Some(&self.nodes.get(&inst)?.conflicts)
    }

    /// Whether the two would not conflict if one more parameter were `restrict`.
    pub fn restrict_would_part(&self, cx: &Context, first: Inst, second: Inst) -> bool {
        [(first, second), (second, first)]
            .into_iter()
            .any(|(access, other)| {
                Location::of(cx, access).is_some_and(|location| {
                    self.aliases
                        .parameter_to_restrict(cx.module(), other, &location)
                        .is_some()
                })
            })
    }

    pub fn is_barrier(&self, inst: Inst) -> bool {
        self.nodes
            .get(&inst)
            .is_some_and(|node| node.role == Role::Barrier)
    }

    fn add(&mut self, cx: &Context, inst: Inst) {
        let Some(role) = (!self.nodes.contains_key(&inst))
            .then(|| role_of(cx, inst))
            .flatten()
        else {
            return;
        };
        let mut conflicts = FxHashSet::default();
        for (&other, node) in &mut self.nodes {
            if conflict(
                cx.module(),
                &self.aliases,
                (inst, &role),
                (other, &node.role),
            ) {
                node.conflicts.insert(inst);
                conflicts.insert(other);
            }
        }
        self.nodes.insert(inst, Node { role, conflicts });
    }

    fn remove(&mut self, inst: Inst) -> bool {
        let Some(node) = self.nodes.swap_remove(&inst) else {
            return false;
        };
        for other in &node.conflicts {
            self.nodes[other].conflicts.remove(&inst);
        }
        true
    }
}

fn role_of(cx: &Context, inst: Inst) -> Option<Role> {
    let effects = effects::of(cx.body(), inst);
    let writes = effects.writes();
    match (cx.op(inst), Location::of(cx, inst)) {
        _ if !effects.always_continues() || cx.flags(inst).contains(Flags::VOLATILE) => {
            Some(Role::Barrier)
        }
        (_, Some(location)) => Some(Role::Access { location, writes }),
        (Op::Alloca(..), _) => Some(Role::Barrier),
        (Op::Call(_), _) if writes || effects.reads() => Some(Role::Call { writes }),
        _ if writes || effects.reads() => Some(Role::Barrier),
        (Op::Call(_) | Op::Binary(_), _) if !effects::can_speculate(cx.body(), inst) => {
            Some(Role::Trapping)
        }
        _ => None,
    }
}

fn conflict(
    module: &Module,
    aliases: &Aliases,
    first: (Inst, &Role),
    second: (Inst, &Role),
) -> bool {
    match (first, second) {
        ((_, Role::Barrier), _) | (_, (_, Role::Barrier)) => true,
        ((_, Role::Trapping), _) | (_, (_, Role::Trapping)) => false,
        ((_, Role::Call { writes }), (_, Role::Call { writes: other })) => *writes || *other,
        (
            (_, Role::Access { location, writes }),
            (
                _,
                Role::Access {
                    location: other,
                    writes: other_writes,
                },
            ),
        ) => (*writes || *other_writes) && aliases.may_overlap(module, location, other),
        ((call, Role::Call { .. }), (_, Role::Access { location, writes }))
        | ((_, Role::Access { location, writes }), (call, Role::Call { .. })) => aliases
            .access(module, call, location)
            .intersects(if *writes {
                Access::all()
            } else {
                Access::WRITE
            }),
    }
}

#[cfg(test)]
impl DependencyGraph {
    /// Each node with its conflicts, by their places in `order`.
    pub fn edges(&self, order: &[Inst]) -> Vec<(usize, Vec<usize>)> {
        assert!(
            self.nodes.keys().all(|inst| order.contains(inst)),
            "a node is not in the block"
        );
        let places = |set: &FxHashSet<Inst>| {
            (0..order.len())
                .filter(|&place| set.contains(&order[place]))
                .collect()
        };
        order
            .iter()
            .enumerate()
            .filter_map(|(place, &inst)| Some((place, places(self.conflicts(inst)?))))
            .collect()
    }
}
