//! The life of a process: constructors, `main`, exit handlers, destructors. Also the calls that
//! the library makes back into the program, which all wait on the machine's stack as a [`Task`].

use super::calls::registers_for;
use super::*;
use crate::exec::libc::{Callback, Passed, Reply};
use crate::exec::memory::Origin;
use crate::exec::typed::Alone;
use crate::ir::semantics::Format;
use crate::ir::{Const, Global, GlobalKind, Module, Type, Value};

/// What is waiting for a call's result.
pub enum Task {
    /// A constructor, an exit handler or a destructor.
    Hook,
    Main,
    Alone(Alone),
    Library(Callback),
}

struct Job {
    function: u64,
    arguments: Vec<Word>,
    task: Task,
}

#[derive(Default)]
pub struct Process {
    /// What is yet to be called on the way in, last first.
    jobs: Vec<Job>,
    /// How the run will end, once the exit handlers have run.
    leaving_with: Option<Ending>,
}

impl Machine {
    pub(super) fn boot(&mut self, input: &ProgramInput) -> Attempt<()> {
        let module = self.image.module.clone();
        let layout = module.pool().layout();
        if layout.big_endian || layout.pointer_bits != 64 {
            return Err(Problem::unsupported(
                "a target that is big-endian, or whose pointers are not 64 bits",
            ));
        }
        let name = input.function.as_deref().unwrap_or("main");
        let entry = module
            .globals()
            .find(|&global| module.spell(global)[1..] == *name || module.name_text(global) == name)
            .and_then(|named| self.image.function_behind(named));
        let entry = entry.ok_or_else(|| {
            FaultKind::Unsupported.because(format!("there is no function @{name} to run"))
        })?;

        self.library.open_standard_streams(&mut self.memory)?;
        self.image.load(&mut self.memory, &mut self.library)?;
        let (arguments, task) = match input.function {
            None => (self.arguments_of_main(&input.arguments)?, Task::Main),
            Some(_) => {
                let (arguments, alone) =
                    Alone::prepare(&self.image, &mut self.memory, entry, &input.arguments)?;
                (arguments, Task::Alone(alone))
            }
        };
        self.process.jobs.push(Job {
            function: self.image.address(entry),
            arguments,
            task,
        });
        for function in self
            .hooks(
                "llvm.global_ctors",
                &[".preinit_array", ".init_array", ".ctors"],
            )?
            .into_iter()
            .rev()
        {
            self.process.jobs.push(Job {
                function,
                arguments: Vec::new(),
                task: Task::Hook,
            });
        }
        self.library.exit_handlers = self
            .hooks("llvm.global_dtors", &[".fini_array", ".dtors"])?
            .into_iter()
            .map(|function| (function, 0))
            .collect();
        self.follow(Reply::Proceed)
    }

    /// `argc`, `argv` and an empty environment.
    fn arguments_of_main(&mut self, arguments: &[String]) -> Attempt<Vec<Word>> {
        let mut pointers = Vec::new();
        for argument in ["a.out"]
            .into_iter()
            .chain(arguments.iter().map(String::as_str))
        {
            pointers.extend(
                self.memory
                    .allocate_string(argument.as_bytes(), Origin::Library("a string of argv"))?
                    .to_le_bytes(),
            );
        }
        pointers.extend([0; 8]);
        let vector = self
            .memory
            .allocate_with(&pointers, Origin::Library("argv"))?;
        let environment = self
            .memory
            .allocate_with(&[0; 8], Origin::Library("the environment"))?;
        Ok([arguments.len() as u64 + 1, vector, environment]
            .map(Word::known)
            .to_vec())
    }

    /// The functions of `llvm.global_ctors` or `llvm.global_dtors`, and those in the sections that
    /// the loader reads for the same purpose, by rising priority.
    fn hooks(&self, name: &str, sections: &[&str]) -> Attempt<Vec<u64>> {
        let (module, pool) = (&self.image.module, self.image.module.pool());
        let list = module.find(name).and_then(|list| initializer(module, list));
        let entries = list.iter().flat_map(|&list| pool.const_operands(list));
        let mut hooks: Vec<_> = entries
            .filter_map(|&entry| {
                Some((
                    pool.as_int(pool.element(entry, 0)?)?,
                    pool.element(entry, 1)?,
                ))
            })
            .collect();
        hooks.extend(
            module
                .globals()
                .filter_map(|global| hooks_in(module, global, sections))
                .flatten(),
        );
        hooks.retain(|&(_, function)| !pool.is_zero(Value::Const(function)));
        hooks.sort_by_key(|&(priority, _)| priority);
        hooks
            .into_iter()
            .map(|(_, function)| {
                Ok(self
                    .image
                    .words(function)?
                    .first()
                    .map_or(0, |word| word.bits))
            })
            .collect()
    }

    /// Does as the library says, until there is an instruction to run or the run has ended.
    pub(super) fn follow(&mut self, mut reply: Reply) -> Attempt<()> {
        loop {
            let next = match reply {
                Reply::Value(words) => {
                    self.give(&words);
                    None
                }
                Reply::SetJump { buffer } => return self.set_jump(buffer),
                Reply::LongJump { buffer, value } => return self.long_jump(buffer, value),
                Reply::CallBack {
                    function,
                    arguments,
                    then,
                } => self.call_for(Task::Library(then), function, &arguments.map(Word::known))?,
                Reply::Exit {
                    status,
                    runs_handlers,
                } => {
                    self.process.leaving_with = Some(Ending::Exited(status));
                    if !runs_handlers {
                        self.library.exit_handlers.clear();
                    }
                    Some(Reply::Proceed)
                }
                Reply::Proceed => match self.next_job() {
                    Some(job) => self.call_for(job.task, job.function, &job.arguments)?,
                    None => {
                        self.ending = self.process.leaving_with.take();
                        None
                    }
                },
            };
            let Some(next) = next else { return Ok(()) };
            reply = next;
        }
    }

    fn next_job(&mut self) -> Option<Job> {
        if self.process.leaving_with.is_none() {
            return self.process.jobs.pop();
        }
        let (function, argument) = self.library.exit_handlers.pop()?;
        Some(Job {
            function,
            arguments: vec![Word::known(argument)],
            task: Task::Hook,
        })
    }

    /// Begins a call. If it is of the library, as when `qsort` is given `strcmp`, it ends at once.
    fn call_for(
        &mut self,
        task: Task,
        function: u64,
        arguments: &[Word],
    ) -> Attempt<Option<Reply>> {
        match self.callee_at(function)? {
            Callee::Defined(code) => {
                let registers = registers_for(&code, arguments.iter().copied());
                self.enter(code, registers, Some(Box::new(task)))
                    .map(|()| None)
            }
            Callee::Library(global, function) => {
                let pass = |&word| Passed {
                    words: [word, Word::default()],
                    format: Some(Format::Int(64)),
                    first_width: 64,
                };
                match self.call_library(
                    global,
                    function,
                    &arguments.iter().map(pass).collect::<Vec<_>>(),
                )? {
                    Reply::Value(words) => self.continue_task(task, &words).map(Some),
                    exit @ Reply::Exit { .. } => Ok(Some(exit)),
                    _ => Err(Problem::unsupported(format!(
                        "{} as a callback",
                        self.image.module.spell(global)
                    ))),
                }
            }
        }
    }

    pub(super) fn continue_task(&mut self, task: Task, result: &[Word]) -> Attempt<Reply> {
        match task {
            Task::Hook => Ok(Reply::Proceed),
            Task::Main => {
                let status = result
                    .first()
                    .map_or(Ok(0), |word| word.cut_to(8).require("`main` returns"))?;
                Ok(Reply::Exit {
                    status: status as u8,
                    runs_handlers: true,
                })
            }
            Task::Alone(alone) => {
                self.process.leaving_with = Some(Ending::Returned(alone.report(
                    &self.image,
                    &self.memory,
                    result,
                )?));
                Ok(Reply::Proceed)
            }
            Task::Library(callback) => {
                let order = result
                    .first()
                    .unwrap_or(&Word::UNDEFINED)
                    .cut_to(32)
                    .require("a comparison function returns")?;
                callback.resume(&mut self.memory, order as i32)
            }
        }
    }
}

fn initializer(module: &Module, global: Global) -> Option<Const> {
    match module.header(global).kind {
        GlobalKind::Variable { initializer, .. } => initializer,
        _ => None,
    }
}

/// The pointers in a variable that lies in one of the sections, each with its priority.
fn hooks_in(module: &Module, global: Global, sections: &[&str]) -> Option<Vec<(u128, Const)>> {
    let pool = module.pool();
    let section = pool.text(module.header(global).section(pool)?);
    let priority = match sections
        .iter()
        .find_map(|name| section.strip_prefix(name))?
    {
        "" if section == ".preinit_array" => 0,
        "" => u16::MAX.into(),
        number => number.strip_prefix('.')?.parse().ok()?,
    };
    let (mut found, mut pending) = (Vec::new(), vec![initializer(module, global)?]);
    while let Some(value) = pending.pop() {
        match pool.const_type(value) {
            Type::PTR => found.push((priority, value)),
            _ => pending.extend(pool.const_operands(value).iter().rev()),
        }
    }
    Some(found)
}
