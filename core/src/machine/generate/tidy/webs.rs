//! Finds the *webs* of allocated code. A web is a set of writes and reads of one register that
//! belong together: each read, with all the writes that can reach it.
//!
//! ```text
//! mov rax, [rdi]        rax: web 1
//! add rax, 8            rax: web 1
//! mov rax, [rax]        reads web 1, and writes web 2
//! ```
//!
//! A web can move to another register as a whole, if no web that it *clashes* with is there.

use petgraph::unionfind::UnionFind;

use super::Code;
use super::flow::{Needed, backward, step_liveness};
use super::line::{Field, Line, REGISTERS, members};
use crate::machine::generate::virtual_code::Selected;

#[derive(Default)]
pub struct Web {
    /// Where the allocator has put it.
    pub register: usize,
    /// Whether an instruction demands that register.
    pub is_fixed: bool,
    pub crosses_call: bool,
    pub mentions: u32,
    /// The webs that hold something else while this one is live. One may be listed many times.
    pub clashes: Vec<usize>,
    /// The webs that it is copied to or from, and what is gained if that copy goes.
    pub copies: Vec<(usize, f32)>,
}

pub struct Webs {
    /// In the order of their first mentions.
    pub all: Vec<Web>,
    /// The web of each mention of a register, counted through all blocks.
    pub of_mention: Vec<usize>,
}

/// For each register, what it holds.
type Holdings = [Option<usize>; REGISTERS];

impl Webs {
    pub fn of(function: &Selected, code: &Code) -> Self {
        let live = backward(function, code, step_liveness);
        let (mut webs, at_ends) = Self::find(function, code, &live);
        let mut remaining = webs.of_mention.len();
        for (number, mut held) in at_ends.into_iter().enumerate().rev() {
            // A copy costs bytes, and it costs time whenever it runs.
            let gain = 1.0 + function.blocks[number].heat.frequency;
            for line in code[number].iter().rev() {
                let count = line.mentions.iter().filter_map(|it| it.place.register());
                remaining -= count.count();
                webs.step_back(line, remaining, &mut held, gain);
            }
        }
        webs
    }

    /// Also gives the webs that are live at the end of each block.
    fn find(function: &Selected, code: &Code, live: &[Needed]) -> (Self, Vec<Holdings>) {
        // There is a piece for each register at the start of each block, and one for each write.
        let mut pieces = UnionFind::<usize>::new(code.len() * REGISTERS);
        let at_start = |block: usize, register: usize| block * REGISTERS + register;
        let (mut mentioned, mut at_ends) = (Vec::new(), Vec::new());
        for (number, lines) in code.iter().enumerate() {
            let mut held = std::array::from_fn(|register| at_start(number, register));
            for line in lines {
                step_forward(line, &mut held, &mut pieces, &mut mentioned);
            }
            for successor in &function.blocks[number].successors {
                let successor = successor.0 as usize;
                for register in members(live[successor].at_start.registers()) {
                    pieces.union(held[register], at_start(successor, register));
                }
            }
            at_ends.push(held);
        }
        let (mut all, mut of_mention) = (Vec::new(), Vec::new());
        let mut web_of = vec![None; pieces.len()];
        for (piece, register) in mentioned {
            of_mention.push(*web_of[pieces.find_mut(piece)].get_or_insert_with(|| {
                all.push(Web {
                    register,
                    ..Web::default()
                });
                all.len() - 1
            }));
        }
        let live_webs = |(held, live): ([usize; REGISTERS], &Needed)| {
            let mut webs = [None; REGISTERS];
            for register in members(live.at_end.registers()) {
                webs[register] = web_of[pieces.find_mut(held[register])];
            }
            webs
        };
        let at_ends = at_ends.into_iter().zip(live).map(live_webs).collect();
        (Self { all, of_mention }, at_ends)
    }

    /// `first` is the number of the line's first mention of a register.
    fn step_back(&mut self, line: &Line, first: usize, live: &mut Holdings, gain: f32) {
        let in_registers = (line.mentions.iter()).filter(|it| it.place.register().is_some());
        let mentions = in_registers.zip(self.of_mention[first..].iter().copied());
        let webs_that = |is_written| {
            let chosen = mentions
                .clone()
                .filter(move |it| it.0.is_written == is_written);
            chosen.map(|(_, web)| web)
        };
        let all = &mut self.all;
        for (mention, web) in mentions.clone() {
            all[web].mentions += 1;
            all[web].is_fixed |= mention.field == Field::Fixed;
        }
        // After a copy both webs hold the same, so they may as well share a register.
        let source = line.as_move().and_then(|_| webs_that(false).next());
        webs_that(true).for_each(|web| live[all[web].register] = Some(web));
        for web in webs_that(true) {
            for &other in live.iter().flatten() {
                if other != web && Some(other) != source {
                    all[web].clashes.push(other);
                    all[other].clashes.push(web);
                }
            }
            if let Some(source) = source {
                all[web].copies.push((source, gain));
                all[source].copies.push((web, gain));
            }
        }
        webs_that(true).for_each(|web| live[all[web].register] = None);
        if line.is_call() {
            (live.iter().flatten()).for_each(|&web| all[web].crosses_call = true);
        }
        webs_that(false).for_each(|web| live[all[web].register] = Some(web));
    }
}

/// Adds the piece and the register of each mention of one.
fn step_forward(
    line: &Line,
    held: &mut [usize; REGISTERS],
    pieces: &mut UnionFind<usize>,
    mentioned: &mut Vec<(usize, usize)>,
) {
    let before = *held;
    for written in line.writes() {
        let is_updated =
            written.field != Field::Fixed && line.reads().any(|it| it.field == written.field);
        if let Some(register) = written.place.register()
            && !is_updated
        {
            held[register] = pieces.new_set();
        }
    }
    for mention in &line.mentions {
        let holdings = if mention.is_written { &*held } else { &before };
        mentioned.extend((mention.place.register()).map(|it| (holdings[it], it)));
    }
}
