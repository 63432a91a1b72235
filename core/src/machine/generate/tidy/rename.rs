//! Gives each web the register of a web that it is copied to or from, or else the first one that is
//! free. No value moves between a register and the stack.
//!
//! ```text
//! mov r10d, [r13]               mov edi, [rbx]
//! mov rdi, r10          =>      call f
//! call f
//! ```
//!
//! The first registers have the shortest encodings. And code that does the same now mostly uses the
//! same registers, which merging tails and outlining depend on.
//!
//! This is greedy graph colouring, which can get stuck. A web that finds nothing free goes *home*,
//! to the register that the allocator gave it, and the webs in its way choose again. No two webs
//! that clash have the same home, so each goes home at most once.

use std::cmp::Reverse;

use iced_x86::Register;

use super::Code;
use super::line::{
    DESTROYED_BY_CALLS, FIRST_VECTOR, REGISTERS, Registers, members, used_registers,
};
use super::webs::{Web, Webs};
use crate::machine::generate::frame::saved_registers;
use crate::machine::generate::virtual_code::Selected;

/// The first five need no prefix.
const UNSAVED: [Register; 9] = {
    use Register::*;
    [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11]
};

pub fn rename(function: &Selected, code: &mut Code) {
    let webs = Webs::of(function, code);
    let mut colouring = Colouring::new(function, code, &webs.all);
    let mut order: Vec<usize> = (0..webs.all.len()).collect();
    order.sort_by_key(|&it| urgency(&webs.all[it]));
    for web in order {
        colouring.place(web);
    }
    let mut of_mention = webs.of_mention.iter();
    for lines in code {
        lines.retain_mut(|line| {
            for index in 0..line.mentions.len() {
                if line.mentions[index].place.register().is_some()
                    && let Some(register) = of_mention.next().and_then(|&it| colouring.chosen[it])
                {
                    line.set_register(index, register);
                }
            }
            line.as_move().is_none_or(|(to, from)| to != from)
        });
    }
}

/// Those with the least choice come first. Equals stay in the order of the code.
fn urgency(web: &Web) -> (u8, Reverse<u32>) {
    match web {
        Web { is_fixed: true, .. } => (0, Reverse(0)),
        Web {
            crosses_call: true, ..
        } => (1, Reverse(web.mentions)),
        _ if !web.copies.is_empty() => (2, Reverse(0)),
        _ => (3, Reverse(0)),
    }
}

struct Colouring<'a> {
    webs: &'a [Web],
    chosen: Vec<Option<usize>>,
    /// The registers that may be used, the best first.
    palette: Vec<usize>,
    /// The home of the webs that the allocator put in each register.
    homes: [usize; REGISTERS],
}

impl<'a> Colouring<'a> {
    /// A register that must be saved costs a push and a pop, so the palette has only as many of
    /// them as the allocator took. They are the best ones, and stand in for the allocator's.
    fn new(function: &Selected, code: &Code, webs: &'a [Web]) -> Self {
        let used = used_registers(code);
        let taken = saved_registers(function).filter(|&it| used.contains(it));
        let mut palette: Vec<usize> = UNSAVED.iter().map(|it| it.number()).collect();
        let mut homes = std::array::from_fn(|number| number);
        for (taken, best) in taken.zip(saved_registers(function)) {
            homes[taken.number()] = best.number();
            palette.push(best.number());
        }
        palette.extend(FIRST_VECTOR..REGISTERS);
        Self {
            webs,
            chosen: vec![None; webs.len()],
            palette,
            homes,
        }
    }

    fn place(&mut self, web: usize) {
        let mut waiting = vec![web];
        while let Some(web) = waiting.pop() {
            let home = self.homes[self.webs[web].register];
            let register = self.best_register(web).unwrap_or(home);
            self.chosen[web] = Some(register);
            for &other in &self.webs[web].clashes {
                if self.chosen[other].take_if(|it| *it == register).is_some() {
                    waiting.push(other);
                }
            }
        }
    }

    fn best_register(&self, web: usize) -> Option<usize> {
        /// A copy goes for certain if its other end has the register. If that end could still get
        /// it, the copy counts for this much.
        const HOPE: f32 = 0.5;
        /// Looking ahead takes time for each clash of the other end.
        const MOST_CLASHES: usize = 256;
        if self.webs[web].is_fixed {
            return None;
        }
        let mut gains = [0.0; REGISTERS];
        for &(other, gain) in &self.webs[web].copies {
            match self.chosen[other] {
                Some(register) => gains[register] += gain,
                _ if self.webs[other].clashes.len() > MOST_CLASHES => {}
                _ => members(self.free_for(other)).for_each(|it| gains[it] += gain * HOPE),
            }
        }
        let free = self.free_for(web);
        let candidates = self.palette.iter().filter(|&it| free & 1 << it != 0);
        // Of several that are equally good, this gives the first.
        let best = candidates.min_by(|&&first, &&second| gains[second].total_cmp(&gains[first]));
        best.copied()
    }

    fn free_for(&self, web: usize) -> Registers {
        let web = &self.webs[web];
        let general = (1 << FIRST_VECTOR) - 1;
        let mut free: Registers = match web.register < FIRST_VECTOR {
            true => general,
            false => !general,
        };
        if web.crosses_call {
            free &= !DESTROYED_BY_CALLS;
        }
        for register in web.clashes.iter().filter_map(|&it| self.chosen[it]) {
            free &= !(1 << register);
        }
        free
    }
}
