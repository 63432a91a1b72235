//! The machine around the main loop. Its stack of calls is plain data, so that a run can pause
//! anywhere, and so that no program can overflow the host's stack.

mod calls;
mod counts;
mod process;
#[cfg(test)]
pub mod sightings;
mod special;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;

use self::calls::Callee;
use self::process::{Process, Task};
use super::choices::Choices;
use super::code::Code;
use super::dispatch::{self, Exit, Meters, Poisoning};
use super::image::Image;
use super::libc::Library;
use super::memory::{Memory, Placement};
use super::platform::Platform;
use super::problem::{Attempt, Place, Problem};
use super::varargs::VaList;
use super::watch::Watch;
use super::word::Word;
use super::{Ending, Fault, FaultKind, Freedom, ProgramInput, RunOptions, Strictness};
use crate::ir::{BinaryOp, Flags, Global, Module, Op};

/// Filling, copying or scanning this many bytes costs as much fuel as an instruction. Otherwise a
/// loop around a large `memset` could run for hours on very little.
const BYTES_PER_FUEL: u64 = 64;

/// A fault lists no more calls than this.
const LONGEST_STACK_SHOWN: usize = 24;

/// One call that has not returned.
struct Frame {
    code: Rc<Code>,
    registers: Box<[Word]>,
    /// The instruction after the last that was begun.
    next: usize,
    /// The stack's mark when the call began.
    stack_mark: usize,
    /// Tells this call from every other, for `longjmp`.
    serial: u64,
    variadic: Option<Box<VaList>>,
    /// What to do with the result, if the caller is not the frame below but the library.
    task: Option<Box<Task>>,
}

impl Frame {
    fn place(&self) -> Place {
        self.code.place(self.next.saturating_sub(1))
    }

    /// How many instructions of its block are paid for but have not run.
    fn unexecuted(&self) -> u32 {
        self.next
            .checked_sub(1)
            .map_or(self.code.entry_cost, |last| {
                self.code.sources[last].remaining
            })
    }

    fn get(&self, register: u32) -> Word {
        self.registers[register as usize]
    }
}

pub struct Machine {
    pub image: Image,
    pub library: Library,
    pub ending: Option<Ending>,
    memory: Memory,
    platform: Platform,
    process: Process,
    callees: SecondaryMap<Global, Option<Callee>>,
    frames: Vec<Frame>,
    /// How many registers the frames have between them.
    stacked_registers: usize,
    calls_made: u64,
    meters: Meters,
    fuel_limit: u64,
    /// All fuel that has been put in the meter.
    fuel_granted: i64,
    /// How much of the memory's bulk work is paid for, in fuel, and how much came free at loading.
    bulk_paid: u64,
    bulk_free: u64,
}

impl Machine {
    pub fn start(module: Module, input: &ProgramInput, options: RunOptions) -> Self {
        let module = Rc::new(module);
        let platform = Platform::of(&module);
        let choices = Rc::new(Choices::new(options.variation));
        let placement = match choices.meet(Freedom::Addresses) {
            Some(leaning) => Placement::shifted(leaning),
            None => Placement::usual(options.strictness.contains(Strictness::ALIGNED)),
        };
        let mut machine = Self {
            memory: Memory::new(module.clone(), input.memory_limit, placement),
            library: Library::new(platform, input, options.surroundings, choices.clone()),
            image: Image::new(module, options.strictness, choices),
            ending: None,
            platform,
            process: Process::default(),
            callees: SecondaryMap::new(),
            frames: Vec::new(),
            stacked_registers: 0,
            calls_made: 0,
            meters: Meters::default(),
            fuel_limit: input.fuel.unwrap_or(u64::MAX),
            fuel_granted: 0,
            bulk_paid: 0,
            bulk_free: 0,
        };
        if let Some(watching) = options.watch {
            machine.memory.start_watching(Watch::new(&watching));
            machine.image.watched_pool_functions = Some(watching.pool_functions);
        }
        if let Err(problem) = machine.boot(input) {
            machine.fail(*problem);
        }
        machine.bulk_free = machine.memory.bulk_work();
        machine
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn watch(&self) -> Option<&Watch> {
        self.memory.watch.as_deref()
    }

    pub fn watch_mut(&mut self) -> Option<&mut Watch> {
        self.memory.watch.as_deref_mut()
    }

    pub fn broken_promises(&self) -> Strictness {
        let broken = |callee: &Callee| match callee {
            Callee::Defined(code) => code.broken.get(),
            Callee::Library(..) => Strictness::empty(),
        };
        self.callees.values().flatten().map(broken).collect()
    }

    fn fuel_spent(&self) -> u64 {
        (self.fuel_granted - self.meters.fuel) as u64
    }

    pub fn resume(&mut self, slice: u64) {
        if self.ending.is_none()
            && let Some(left) = self.fuel_limit.checked_sub(self.fuel_spent())
        {
            let fuel = slice.min(left).min(1 << 48) as i64;
            self.fuel_granted += fuel - self.meters.fuel;
            self.meters.fuel = fuel;
            if let Err(problem) = self.run() {
                self.fail(*problem);
            }
        }
        if self.ending.is_none() && self.fuel_spent() > self.fuel_limit {
            self.ending = Some(Ending::FuelSpent);
        }
        self.library.files.flush();
    }

    fn run(&mut self) -> Attempt<()> {
        while self.meters.fuel >= 0
            && self.ending.is_none()
            && let Some(frame) = self.frames.last_mut()
        {
            match dispatch::run(
                &frame.code,
                &mut frame.registers,
                &mut frame.next,
                &mut self.memory,
                &mut self.meters,
            )? {
                Exit::OutOfFuel => break,
                Exit::Call { site } => self.call(site)?,
                Exit::Return { start, end } => {
                    self.return_from_call(start as usize..end as usize)?
                }
                Exit::Special { index } => self.special(index)?,
            }
            let due = (self.memory.bulk_work() - self.bulk_free) / BYTES_PER_FUEL;
            self.meters.fuel -= (due - self.bulk_paid) as i64;
            self.bulk_paid = due;
        }
        Ok(())
    }

    fn top(&mut self) -> &mut Frame {
        self.frames
            .last_mut()
            .expect("an instruction is running, so it has a frame")
    }

    fn fail(&mut self, mut problem: Problem) {
        let module = &self.image.module;
        if problem.kind == FaultKind::Poison
            && let Some(Poisoning { place, promise }) = self.meters.last_poison.take()
        {
            let cause = match promise {
                Some(broken) => format!("a broken promise: {broken}"),
                None => cause_of_poison(module, place).to_owned(),
            };
            let note = format!("the latest poison was made here, by {cause}");
            problem.notes.push((note, place));
        }
        let fault = Fault {
            kind: problem.kind,
            message: problem.message,
            stack: self
                .frames
                .iter()
                .rev()
                .take(LONGEST_STACK_SHOWN)
                .map(|frame| frame.place().site(module))
                .collect(),
            calls_left_off: self.frames.len().saturating_sub(LONGEST_STACK_SHOWN),
            notes: problem
                .notes
                .into_iter()
                .map(|(note, place)| (note, place.site(module)))
                .collect(),
        };
        self.ending = Some(if fault.kind == FaultKind::Unsupported {
            Ending::CannotRun(fault)
        } else {
            Ending::Fault(fault)
        });
    }
}

fn cause_of_poison(module: &Module, place: Place) -> &'static str {
    use BinaryOp::*;
    let inst = module.function(place.function).inst(place.inst);
    match inst.op {
        Op::Binary(Shl | LShr | AShr) if inst.flags.is_empty() => {
            "a shift by the whole width or more"
        }
        Op::Binary(Shl | LShr | AShr) => "a shift that went too far",
        Op::Binary(Add | Sub | Mul) if !inst.flags.contains(Flags::NUW) => "signed overflow",
        Op::Binary(Add | Sub | Mul) => "overflow",
        Op::Cast(_) => "a value that does not fit",
        _ => "a flag whose promise was broken",
    }
}
