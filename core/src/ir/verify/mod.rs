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

mod attachments;
pub mod attributes;
mod calls;
mod constants;
mod control;
mod flow;
mod globals;
mod intrinsics;
mod local;
mod memory;
mod operations;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

pub use self::local::{are_surely_valid, instruction};
use self::operations::Operation;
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
    sound_constants: FxHashSet<Const>,
    /// Those whose attributes have been checked.
    seen_signatures: FxHashSet<Signature>,
}

/// The function that is being checked.
#[derive(Clone, Copy)]
struct BodyChecker<'a> {
    module: &'a Module,
    global: Global,
    function: &'a Function,
    /// The pad that each block begins with.
    pads: &'a SecondaryMap<Block, Option<Op>>,
}

impl<'a> BodyChecker<'a> {
    fn new(body: Body<'a>, pads: &'a SecondaryMap<Block, Option<Op>>) -> Self {
        Self {
            module: body.module,
            global: body.global(),
            function: body.function,
            pads,
        }
    }
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module) -> Self {
        Self {
            module,
            complaints: Vec::new(),
            sound_constants: FxHashSet::default(),
            seen_signatures: FxHashSet::default(),
        }
    }

    fn global(&mut self, global: Global) {
        let module = self.module;
        let check = self.header(global);
        self.report(check, || about_global(module, global));
        let Some(function) = module.body(global) else {
            return;
        };
        let pads = pads_of(function, function.blocks());
        let body = BodyChecker::new(Body::new(module, function), &pads);
        if !self.blocks_are_well_formed(body) {
            return;
        }
        let mut types = Vec::new();
        for inst in function.all_insts_and_records() {
            let check = self.inst(body, inst, &mut types);
            self.report(check, || body.about_inst(inst));
        }
        self.data_flow(body);
    }

    /// `types` is room for the types of the operands.
    fn inst(&mut self, body: BodyChecker, inst: Inst, types: &mut Vec<Type>) -> Check {
        let (function, pool) = (body.function, self.module.pool());
        let InstData {
            op,
            ty,
            flags,
            ref operands,
            ..
        } = *function.inst(inst);
        types.clear();
        types.extend(operands.iter().map(|&operand| function.type_of(operand)));
        let operation = Operation {
            pool,
            op,
            flags,
            result: ty,
            operands,
            types,
        };
        operation.check()?;
        body.in_context(inst, operation)?;
        body.attachments_suit(inst)?;
        // A debug record may outlive the global that it names.
        for (index, operand) in operands.iter().enumerate().filter(|_| !op.is_debug()) {
            match *operand {
                Value::Const(callee) if index == 0 && op.signature().is_some() => {
                    self.callee(callee)?
                }
                Value::Const(constant) => self.constant(constant)?,
                _ => {}
            }
        }
        match op.signature() {
            // The arguments of a variadic call are not part of its signature.
            Some(signature)
                if self.seen_signatures.insert(signature)
                    || pool.signature_type(signature).variadic =>
            {
                calls::attributes_suit(pool, signature, types[1..].iter().copied())
            }
            _ => Ok(()),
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
impl BodyChecker<'_> {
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

fn pads_of(
    function: &Function,
    blocks: impl Iterator<Item = Block>,
) -> SecondaryMap<Block, Option<Op>> {
    let mut pads = SecondaryMap::new();
    for block in blocks.filter(|&block| function.is_pad(block)) {
        pads[block] = function.first_non_phi(block).map(|pad| function.op(pad));
    }
    pads
}

/// A type for a message, cut short if it is long.
fn show(pool: &Pool, ty: Type) -> String {
    const LONGEST: usize = 80;
    let text = pool.show_type(ty).to_string();
    let end = text.floor_char_boundary(LONGEST);
    format!(
        "`{}{}`",
        &text[..end],
        if end < text.len() { "…" } else { "" }
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
