//! Calls and returns, of the program's functions and of the library's.

use std::ops::Range;

use smallvec::SmallVec;

use super::*;
use crate::exec::code::{CallSite, Instruction, Target};
use crate::exec::decode::decode;
use crate::exec::libc::{LibraryFunction, Passed, Reply};
use crate::exec::memory::{Object, Origin};
use crate::ir::verify;

/// A native stack of 8 MiB holds no more calls than this either.
const DEEPEST_STACK: usize = 1 << 19;
const MOST_STACKED_REGISTERS: usize = 1 << 24;

/// After a deep recursion, a function keeps no more sets of registers than this.
const MOST_SPARES: usize = 64;

#[derive(Clone)]
pub enum Callee {
    Defined(Rc<Code>),
    Library(Global, LibraryFunction),
}

impl Machine {
    #[inline]
    fn callee(&mut self, global: Global) -> Attempt<Callee> {
        match &self.callees[global] {
            Some(known) => Ok(known.clone()),
            None => self.resolve(global),
        }
    }

    #[cold]
    fn resolve(&mut self, global: Global) -> Attempt<Callee> {
        let module = &self.image.module;
        let callee = match module.body(global) {
            // Hand edits and unfinished steps leave invalid IR, which the decoder cannot take.
            Some(_) if let Some(complaint) = verify::function(module, global).first() => {
                let message = format!(
                    "{} is not valid IR: {}",
                    module.spell(global),
                    complaint.message
                );
                return Err(FaultKind::Unsupported.because(message));
            }
            Some(_) => Callee::Defined(Rc::new(decode(&self.image, global)?)),
            None => {
                let message = format!(
                    "{} is not defined, and the interpreter's C library lacks it",
                    module.spell(global)
                );
                let found = LibraryFunction::named(module.name_text(global));
                Callee::Library(
                    global,
                    found.ok_or_else(|| FaultKind::Unsupported.because(message))?,
                )
            }
        };
        Ok(self.callees[global].insert(callee).clone())
    }

    pub(super) fn callee_at(&mut self, address: u64) -> Attempt<Callee> {
        match self.memory.object(address) {
            Some(Object {
                origin: Origin::Global(global),
                base,
                ..
            }) if base == address && self.image.module.header(global).signature().is_some() => {
                self.callee(global)
            }
            _ if address == 0 => {
                Err(FaultKind::NullPointer.because("null pointer: a call through it"))
            }
            _ => Err(FaultKind::BadCall.because(format!(
                "a call through a pointer into {}",
                self.memory.describe(address)
            ))),
        }
    }

    /// A call, from the function that is running.
    #[inline]
    pub(super) fn call(&mut self, site: u32) -> Attempt<()> {
        let caller = self.top().code.clone();
        let site = &caller.sites[site as usize];
        let callee = match site.target {
            Target::Direct(global) => self.callee(global)?,
            Target::Indirect(register) => {
                let address = self
                    .top()
                    .get(register)
                    .require("the target of a call depends on")?;
                self.callee_at(address)?
            }
        };
        match callee {
            Callee::Defined(code) => {
                let frame = self.top();
                let registers = registers_for(
                    &code,
                    site.words.iter().map(|&register| frame.get(register)),
                );
                let named = code.named_arguments;
                self.enter(code, registers, None)?;
                named.map_or(Ok(()), |named| self.pass_variadic(site, named))
            }
            Callee::Library(global, function) => {
                let frame = self.top();
                let passed = site.arguments.iter().map(|argument| {
                    let registers = &site.words[argument.start..][..argument.pieces.len()];
                    let word = |index: usize| {
                        registers
                            .get(index)
                            .map_or(Word::default(), |&register| frame.get(register))
                    };
                    Passed {
                        words: [word(0), word(1)],
                        format: argument.format,
                        first_width: argument.pieces.first().map_or(64, |piece| piece.width),
                    }
                });
                let passed: SmallVec<[Passed; 6]> = passed.collect();
                let reply = self.call_library(global, function, &passed)?;
                self.follow(reply)
            }
        }
    }

    pub(super) fn call_library(
        &mut self,
        global: Global,
        function: LibraryFunction,
        passed: &[Passed],
    ) -> Attempt<Reply> {
        let place = self.frames.last().map(Frame::place);
        function
            .call(&mut self.library, &mut self.memory, passed, place)
            .map_err(|mut problem| {
                problem.message = format!(
                    "{}, in {}",
                    problem.message,
                    self.image.module.spell(global)
                );
                problem
            })
    }

    #[inline]
    pub(super) fn enter(
        &mut self,
        code: Rc<Code>,
        registers: Box<[Word]>,
        task: Option<Box<Task>>,
    ) -> Attempt<()> {
        if self.frames.len() >= DEEPEST_STACK
            || self.stacked_registers + registers.len() > MOST_STACKED_REGISTERS
        {
            let message = format!(
                "stack overflow: the recursion is {} calls deep",
                self.frames.len()
            );
            return Err(FaultKind::StackOverflow.because(message));
        }
        self.stacked_registers += registers.len();
        self.calls_made += 1;
        self.meters.fuel -= i64::from(code.entry_cost);
        code.calls.set(code.calls.get() + 1);
        let (stack_mark, serial) = (self.memory.stack_mark(), self.calls_made);
        self.frames.push(Frame {
            code,
            registers,
            next: 0,
            stack_mark,
            serial,
            variadic: None,
            task,
        });
        Ok(())
    }

    fn pass_variadic(&mut self, site: &CallSite, named: usize) -> Attempt<()> {
        let [.., caller, callee] = &mut self.frames[..] else {
            return Ok(());
        };
        let words: Vec<Word> = site
            .words
            .iter()
            .map(|&register| caller.get(register))
            .collect();
        let list = VaList::pass(
            self.platform.va_list,
            &site.arguments,
            &words,
            named,
            &mut self.memory,
            caller.place(),
        )?;
        callee.variadic = Some(Box::new(list));
        Ok(())
    }

    #[inline]
    pub(super) fn return_from_call(&mut self, returned: Range<usize>) -> Attempt<()> {
        let [.., below, frame] = &mut self.frames[..] else {
            return self.return_to_task(returned);
        };
        if frame.task.is_some() {
            return self.return_to_task(returned);
        }
        deliver(
            below,
            frame.code.returned[returned]
                .iter()
                .map(|&register| frame.get(register)),
        );
        self.leave();
        Ok(())
    }

    /// The frame stays until the task has accepted the result, so that a fault can point at it.
    fn return_to_task(&mut self, returned: Range<usize>) -> Attempt<()> {
        let frame = self.top();
        let words: SmallVec<[Word; 2]> = frame.code.returned[returned]
            .iter()
            .map(|&register| frame.get(register))
            .collect();
        let task = frame
            .task
            .take()
            .expect("a frame that no other called has a task");
        let reply = self.continue_task(*task, &words)?;
        self.leave();
        self.follow(reply)
    }

    #[inline]
    fn leave(&mut self) {
        let Some(frame) = self.frames.pop() else {
            return;
        };
        self.memory.pop_locals(frame.stack_mark);
        self.stacked_registers -= frame.registers.len();
        let mut spares = frame.code.spare_registers.borrow_mut();
        if spares.len() < MOST_SPARES {
            spares.push(frame.registers);
        }
    }

    /// Gives the library's result to the call that is waiting for it.
    pub(super) fn give(&mut self, words: &[Word]) {
        deliver(self.top(), words.iter().copied());
    }

    /// Writes to a `jmp_buf` where the running call is.
    pub(super) fn set_jump(&mut self, buffer: u64) -> Attempt<()> {
        let (depth, stack_mark, frame) = (self.frames.len(), self.memory.stack_mark(), self.top());
        let fields = [
            depth as u64,
            frame.serial,
            frame.next as u64,
            stack_mark as u64,
        ];
        self.memory
            .write(buffer, fields.map(u64::to_le_bytes).as_flattened())?;
        self.give(&[Word::known(0)]);
        Ok(())
    }

    pub(super) fn long_jump(&mut self, buffer: u64, value: u64) -> Attempt<()> {
        let field = |index: u64| {
            self.memory
                .load(buffer.wrapping_add(8 * index), 8)?
                .require("`longjmp` is given")
        };
        let (depth, serial, next, stack_mark) = (
            field(0)? as usize,
            field(1)?,
            field(2)? as usize,
            field(3)? as usize,
        );
        let target = self
            .frames
            .get(depth.wrapping_sub(1))
            .filter(|frame| frame.serial == serial);
        if !matches!(
            target.and_then(|frame| frame.code.instructions.get(next.wrapping_sub(1))),
            Some(Instruction::Call { .. })
        ) {
            return Err(FaultKind::BadCall.because(
                "`longjmp` to a function that has returned, or that never called `setjmp`",
            ));
        }
        self.meters.fuel += self.frames[depth - 1..]
            .iter()
            .map(|frame| i64::from(frame.unexecuted()))
            .sum::<i64>();
        while self.frames.len() > depth {
            self.leave();
        }
        self.memory.pop_locals(stack_mark);
        self.top().next = next;
        self.meters.fuel -= i64::from(self.top().unexecuted());
        self.give(&[Word::known(value)]);
        Ok(())
    }
}

/// C lets a call disagree with its callee about types. What is missing is uninitialized.
#[inline]
pub(super) fn registers_for(code: &Code, mut arguments: impl Iterator<Item = Word>) -> Box<[Word]> {
    let variables = code.parameter_widths.len()..code.parameter_widths.len() + code.variable_count;
    let mut registers = code
        .spare_registers
        .borrow_mut()
        .pop()
        .unwrap_or_else(|| code.template[..].into());
    for (register, &width) in registers.iter_mut().zip(&code.parameter_widths) {
        *register = arguments.next().unwrap_or(Word::UNDEFINED).cut_to(width);
    }
    if !variables.is_empty() {
        registers[variables.clone()].copy_from_slice(&code.template[variables]);
    }
    registers
}

#[inline]
fn deliver(caller: &mut Frame, mut words: impl Iterator<Item = Word>) {
    if let Instruction::Call { site } = caller.code.instructions[caller.next - 1] {
        for &(register, width) in &caller.code.sites[site as usize].results {
            caller.registers[register as usize] =
                words.next().unwrap_or(Word::UNDEFINED).cut_to(width);
        }
    }
}
