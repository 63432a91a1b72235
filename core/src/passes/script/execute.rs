//! `Module.execute`: a script runs the program, to measure it or to read its own counters.

use super::wire::{Answer, Argument, Error, Reply, Thing};
use crate::analysis::Validity;
use crate::exec::{Ending, ProgramInput, Run};
use crate::ir::*;
use crate::trace::Context;

/// The run counts against the script's time, and cannot be interrupted.
const MOST_INSTRUCTIONS: u64 = 100_000_000;
const MOST_NUMBERS: u64 = 1 << 20;

/// A global variable that is an integer or an array of them.
struct Numbers {
    global: Global,
    count: u64,
    bytes_each: u64,
}

pub fn run(cx: &Context, wanted: Argument) -> Answer {
    let (module, input) = (cx.module(), &cx.environment().input);
    let wanted = wanted.list(module)?.into_iter().map(|argument| {
        let expected = "a global integer or array of integers";
        argument.thing(expected, module, |thing| Numbers::of(module, thing))
    });
    let wanted = wanted.collect::<Result<Vec<_>, _>>()?;
    if let Some(complaint) = cx.analyses().of_module::<Validity>(module).0.first() {
        return Err(Error::Runtime(format!(
            "the IR is not valid here: {}",
            complaint.message
        )));
    }
    let fuel = input.fuel.unwrap_or(u64::MAX).min(MOST_INSTRUCTIONS);
    let mut run = Run::new(
        module.clone(),
        &ProgramInput {
            fuel: Some(fuel),
            ..input.clone()
        },
    );
    let status = match run.finish() {
        &Ending::Exited(status) => Ok(status),
        Ending::Returned(_) => Ok(0),
        Ending::Fault(fault) | Ending::CannotRun(fault) => Err(fault.message.clone()),
        Ending::FuelSpent if fuel == 0 => Err("here, passes may not run it at all".to_owned()),
        Ending::FuelSpent => Err(format!("it has reached the limit of {fuel} instructions")),
    };
    let status = status
        .map_err(|cause| Error::Runtime(format!("the program did not run to its end: {cause}")))?;
    Ok(Reply::Tuple(vec![
        Reply::plain(String::from_utf8_lossy(run.stdout())),
        Reply::plain(status),
        Reply::plain(run.instructions()),
        Reply::plain(Vec::from_iter(wanted.iter().map(|it| it.read(&run)))),
    ]))
}

impl Numbers {
    fn of(module: &Module, thing: Thing) -> Option<Self> {
        let (pool, Thing::Constant(address)) = (module.pool(), thing) else {
            return None;
        };
        let global = pool.as_global(address)?;
        let GlobalKind::Variable { ty, .. } = module.header(global).kind else {
            return None;
        };
        let element = match pool.kind(ty) {
            TypeKind::Array { .. } => pool.element_type(ty, 0)?,
            _ => ty,
        };
        pool.int_bits(element).filter(|&bits| bits <= 64)?;
        let bytes_each = pool.alloc_size(element);
        let count = pool.alloc_size(ty) / bytes_each;
        (count <= MOST_NUMBERS).then_some(Self {
            global,
            count,
            bytes_each,
        })
    }

    /// `None` for a number that is undefined.
    fn read(&self, run: &Run) -> Vec<Option<u64>> {
        let at = |index| {
            run.number_in(
                self.global,
                index * self.bytes_each,
                self.bytes_each as usize,
            )
        };
        (0..self.count).map(at).collect()
    }
}
