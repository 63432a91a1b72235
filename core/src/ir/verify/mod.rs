//! The verifier: the wall between input and the passes.
//!
//! Past it, code may index operands as [`Op`] lists them and trust every type. It accepts whatever
//! LLVM's verifier does, takes time in proportion to what it checks, and copes with any IR at all.

/// Ends the check that it is in, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)*) => {
        if !$condition {
            return Err(format!($($cause)*));
        }
    };
}

pub mod attributes;
mod flow;

use super::*;

/// Past this many, more complaints only bury the first.
const MOST_COMPLAINTS: usize = 20;

/// The error is the cause. Whoever runs the check says what it is about.
type Check = Result<(), String>;

pub fn module(module: &Module) -> Vec<Complaint> {
    let mut verifier = Verifier::new(module);
    module.globals().for_each(|global| verifier.global(global));
    verifier.complaints
}

/// Checks one global, with its body if it has one.
pub fn function(module: &Module, global: Global) -> Vec<Complaint> {
    let mut verifier = Verifier::new(module);
    verifier.global(global);
    verifier.complaints
}

struct Verifier<'a> {
    module: &'a Module,
    complaints: Vec<Complaint>,
}

/// The function that is being checked.
#[derive(Clone, Copy)]
struct Body<'a> {
    module: &'a Module,
    global: Global,
    function: &'a Function,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module) -> Self {
        Self {
            module,
            complaints: Vec::new(),
        }
    }

    fn global(&mut self, global: Global) {
        if let Some(function) = self.module.body(global) {
            let body = Body {
                module: self.module,
                global,
                function,
            };
            if self.blocks_are_well_formed(body) {
                self.data_flow(body);
            }
        }
    }

    /// Records a failed check. Gives whether it passed.
    #[inline]
    fn report(&mut self, check: Check, subject: impl FnOnce() -> (Span, String)) -> bool {
        let Err(cause) = check else { return true };
        if self.complaints.len() < MOST_COMPLAINTS {
            let (span, subject) = subject();
            self.complaints
                .push(Complaint::new(span, format!("{subject}: {cause}")));
        }
        false
    }
}

/// What a complaint is about. An instruction that a pass made may have no span, so it is named too.
impl Body<'_> {
    fn about_inst(self, inst: Inst) -> (Span, String) {
        let (data, owner) = (self.function.inst(inst), self.module.spell(self.global));
        let subject = match data.name {
            Name::NONE => format!(
                "the `{}` in {} of `{owner}`",
                data.op.mnemonic(),
                self.spell(self.function.block_of(inst))
            ),
            _ => format!(
                "`{} = {}` in `{owner}`",
                self.function.spell(inst),
                data.op.mnemonic()
            ),
        };
        (data.origin.span, subject)
    }

    fn about_block(self, block: Block) -> (Span, String) {
        let last = self
            .function
            .insts(block)
            .next_back()
            .map(|last| self.function.inst(last).origin.span);
        let span = last
            .filter(|span| span.is_known())
            .unwrap_or(self.function.block_span(block));
        (
            span,
            format!(
                "block {} of `{}`",
                self.spell(block),
                self.module.spell(self.global)
            ),
        )
    }

    fn spell(self, local: impl Into<Value>) -> String {
        format!("`{}`", self.function.spell(local))
    }
}

fn about_global(module: &Module, global: Global) -> (Span, String) {
    (
        module.header(global).span,
        format!("`{}`", module.spell(global)),
    )
}
