//! The interpreter. It runs a module, counts what it does, and names the program's faults.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`decode`], [`code`] | Turn a function into compact instructions on registers |
//! | [`dispatch`] | Runs those, within one call |
//! | [`machine`] | Calls and returns, on a stack of its own; starting and ending |
//! | [`memory`], [`image`] | Objects with exact bounds and lifetimes; loading the globals |
//! | [`promise`] | What attributes and metadata claim of values |
//! | [`choices`] | What the language leaves open |
//! | [`libc`] | The C library |
//! | [`watch`] | On request: a map of the heap, and a model of the cache |

mod choices;
mod code;
mod decode;
mod dispatch;
mod image;
mod input;
mod libc;
mod machine;
mod memory;
mod outcome;
mod platform;
mod problem;
mod promise;
mod shape;
#[cfg(test)]
mod tests;
mod typed;
mod varargs;
pub mod watch;
mod word;

pub use choices::{Freedom, Leaning, Variation};
pub use decode::claims;
pub use image::wide_integer;
pub use input::*;
#[cfg(test)]
pub use machine::sightings::{Birth, Sighting};
pub use outcome::*;
pub use promise::{Claim, Strictness};
pub use typed::spell_number;

use self::machine::Machine;
use crate::ir::{Global, Module, Type};

#[derive(Default)]
pub struct RunOptions {
    /// Has the run choose otherwise in one thing that the language leaves open.
    pub variation: Option<Variation>,
    pub strictness: Strictness,
    pub surroundings: Option<Box<dyn Surroundings>>,
    pub watch: Option<watch::WatchOptions>,
}

/// One run of a program, which can be paused. How it is sliced never changes what it does.
pub struct Run {
    machine: Box<Machine>,
}

impl Run {
    pub fn new(module: Module, input: &ProgramInput) -> Self {
        Self::with_options(module, input, RunOptions::default())
    }

    pub fn with_options(module: Module, input: &ProgramInput, options: RunOptions) -> Self {
        Self {
            machine: Box::new(Machine::start(module, input, options)),
        }
    }

    /// Runs about `slice` more instructions.
    pub fn resume(&mut self, slice: u64) -> Option<&Ending> {
        self.machine.resume(slice);
        self.ending()
    }

    /// Runs to the end, which only the input's fuel is sure to bring about.
    pub fn finish(&mut self) -> &Ending {
        while self.resume(u64::MAX).is_none() {}
        self.ending().expect("the loop stops only at an ending")
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.machine.ending.as_ref()
    }

    pub fn module(&self) -> &Module {
        &self.machine.image.module
    }

    /// What the program has written so far, less what its surroundings have taken.
    pub fn stdout(&self) -> &[u8] {
        self.machine.library.files.output(Channel::Stdout)
    }

    pub fn stderr(&self) -> &[u8] {
        self.machine.library.files.output(Channel::Stderr)
    }

    /// Every file, in order of name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.machine.library.files.all()
    }

    /// The files that the program wrote, and with `None` those that it removed.
    pub fn changed_files(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        self.machine.library.files.changed()
    }

    /// How many instructions have run, phis included. Until the run has ended other than by
    /// spending its fuel, the whole of the current block counts.
    pub fn instructions(&self) -> u64 {
        self.machine.instructions()
    }

    /// Each function that has been called, with how many instructions of its own have run.
    pub fn executed_by_function(&self) -> Vec<(Global, u64)> {
        // The counts take a block whole, even if a call that has not returned stands in it.
        let mut unexecuted = cranelift_entity::SecondaryMap::<Global, u64>::new();
        for (function, count) in self.machine.unexecuted() {
            unexecuted[function] += count;
        }
        let count = |(global, function): (Global, &crate::ir::Function)| {
            let counts = self.counts(global);
            let blocks = counts.blocks.iter();
            let sizes = blocks.map(|it| it.count * function.insts(it.block).count() as u64);
            (counts.calls > 0).then(|| {
                (
                    global,
                    sizes.sum::<u64>().saturating_sub(unexecuted[global]),
                )
            })
        };
        self.module().functions().filter_map(count).collect()
    }

    /// An unsigned number of up to eight bytes in a global variable, if it is there and is defined.
    pub fn number_in(&self, variable: Global, offset: u64, size: usize) -> Option<u64> {
        let address = self.machine.image.address(variable) + offset;
        self.machine.memory().read_number(address, size).ok()
    }

    /// A value in a global variable, spelled as the result of `function` would be if it ran alone.
    pub fn value_in(
        &self,
        variable: Global,
        offset: u64,
        ty: Type,
        function: Global,
    ) -> Option<String> {
        let speller = typed::Speller {
            image: &self.machine.image,
            memory: self.machine.memory(),
            function: self.module().function(function),
        };
        speller
            .stored(speller.image.address(variable) + offset, ty)
            .ok()
    }

    /// Where the run could have chosen otherwise.
    pub fn freedoms_met(&self) -> Vec<Freedom> {
        self.machine.image.choices.met()
    }

    /// Which of the promises that the options asked for it has broken, even if no harm came of it.
    pub fn broken_promises(&self) -> Strictness {
        self.machine.broken_promises()
    }

    /// What the heap has seen, if the options asked for that.
    pub fn watch(&self) -> Option<&watch::Watch> {
        self.machine.watch()
    }

    /// Has the watch ignore all after so many accesses.
    pub fn stop_watching_at(&mut self, accesses: u64) {
        if let Some(watch) = self.machine.watch_mut() {
            watch.most_accesses = accesses;
        }
    }

    /// For a function with a body.
    pub fn counts(&self, function: Global) -> FunctionCounts {
        self.machine.counts(function)
    }
}
