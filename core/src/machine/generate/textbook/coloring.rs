//! Register allocation by graph colouring: Chaitin's method, with Briggs's optimism and George and
//! Appel's iterated coalescing.
//!
//! ```text
//! a - b          simplify: d, a, b and c go on a stack       a = rdi    c = r12
//! | /     =>     select: they come off it, and each    =>    b = rbx    d = rdi
//! c - d          takes a colour that no neighbour has
//! ```
//!
//! There are K colours. A node with fewer than K neighbours is *easy*: whatever they get, a colour
//! is left for it. So it can be set aside, which may make its neighbours easy too.

use super::nodes::Nodes;
use super::problem::{Problem, Temp};
use super::{Home, Homes};
use crate::machine::{Choice, Test, Witness};

pub fn color(problem: &Problem, witness: &mut dyn Witness) -> Homes {
    let mut nodes = Nodes::build(problem);
    let mut stack = Vec::new();
    loop {
        if let Some(value) = nodes.next_easy_without_copies() {
            let degree = nodes.degree(value);
            witness.record(Choice::Simplify { value, degree });
            nodes.remove(value);
            stack.push(value);
        } else if let Some(copy) = nodes.next_copy() {
            coalesce(&mut nodes, copy, witness);
        } else if let Some(value) = nodes.next_easy_with_copies() {
            witness.record(Choice::Freeze(value));
            nodes.give_up_copies_of(value);
        } else if let Some(value) = choose_spill(&mut nodes, witness) {
            nodes.give_up_copies_of(value);
            nodes.remove(value);
            stack.push(value);
        } else {
            return select(problem, &mut nodes, stack, witness);
        }
    }
}

/// Makes one node of a copy's two ends, if that cannot cause a spill.
fn coalesce(nodes: &mut Nodes, index: usize, witness: &mut dyn Witness) {
    let (copy, to, from) = nodes.copy(index);
    let (kept, merged) = nodes.larger_first(to, from);
    if kept == merged {
        return nodes.settle(index);
    }
    if nodes.interfere(kept, merged) {
        witness.record(Choice::KeepCopy { copy, to, from });
        return nodes.settle(index);
    }
    let test = if passes_georges_test(nodes, kept, merged) {
        Test::George
    } else if !kept.is_real() && passes_briggs_test(nodes, kept, merged) {
        Test::Briggs
    } else {
        return nodes.postpone(index);
    };
    if witness.propose(Choice::Coalesce {
        copy,
        kept,
        merged,
        test,
    }) {
        nodes.merge(kept, merged);
    } else {
        witness.record(Choice::Separate(kept, merged));
        nodes.separate(kept, merged);
    }
    nodes.settle(index);
}

/// `kept` gets no new neighbour that is not easy.
fn passes_georges_test(nodes: &Nodes, kept: Temp, merged: Temp) -> bool {
    let is_harmless = |other| nodes.is_easy(other) || nodes.interfere(kept, other);
    (kept.is_real() || nodes.forbidden(merged) & !nodes.forbidden(kept) == 0)
        && nodes.neighbours(merged).all(is_harmless)
}

/// Together they have fewer than K neighbours that are not easy. A real register never is.
fn passes_briggs_test(nodes: &Nodes, kept: Temp, merged: Temp) -> bool {
    let colours = nodes.colours(kept);
    let registers = (nodes.forbidden(kept) | nodes.forbidden(merged)).count_ones() as usize;
    let new = (nodes.neighbours(merged)).filter(|&it| !nodes.interfere(kept, it));
    let hard = (nodes.neighbours(kept).chain(new)).filter(|&it| !nodes.is_easy(it));
    !nodes.is_hub(kept) && registers + hard.take(colours).count() < colours
}

/// No node is easy. The one that costs least for each neighbour is set aside all the same.
fn choose_spill(nodes: &mut Nodes, witness: &mut dyn Witness) -> Option<Temp> {
    let choice = |nodes: &Nodes, value| Choice::MaySpill {
        value,
        degree: nodes.degree(value),
        cost: nodes.cost(value),
    };
    loop {
        let (value, is_last_resort) = nodes.next_cheapest()?;
        if is_last_resort {
            witness.record(choice(nodes, value));
            return Some(value);
        } else if witness.propose(choice(nodes, value)) {
            return Some(value);
        }
        nodes.spare(value);
    }
}

/// Puts the nodes back, last first. One that finds no colour left is spilled.
fn select(
    problem: &Problem,
    nodes: &mut Nodes,
    stack: Vec<Temp>,
    witness: &mut dyn Witness,
) -> Homes {
    let mut homes = Homes::new();
    for value in stack.into_iter().rev() {
        let mut taken = nodes.forbidden(value);
        for neighbour in nodes.former_neighbours(value) {
            taken |= match homes[neighbour] {
                Home::Register(register) => register.mask(),
                _ => neighbour.mask(),
            };
        }
        let mut palette = problem.palette(value).iter().copied();
        match palette.find(|it| it.mask() & taken == 0) {
            Some(register) => {
                homes[value] = Home::Register(register);
                witness.record(Choice::Assign {
                    value,
                    register,
                    like: None,
                });
            }
            None => witness.record(Choice::Spill {
                value,
                room_for: None,
            }),
        }
    }
    for &value in &problem.values {
        let node = nodes.node_of(value);
        homes[value] = match homes[node] {
            _ if node.is_real() => Home::Register(node),
            Home::Stack if node != value => Home::StackWith(node),
            home => home,
        };
    }
    homes
}
