//! Cuts that leave the code as it is: attributes, flags, metadata and the module's preamble.

use rustc_hash::FxHashSet;

use super::Cut;
use crate::ir::*;
use crate::text::{self, Class};
use crate::trace::Step;

/// The kinds of attachment that may refer to debug information.
const WITH_DEBUG_INFORMATION: [&str; 4] = ["dbg", "llvm.loop", "DIAssignID", "heapallocsite"];

#[derive(Clone, Copy)]
pub enum Trimming {
    /// All of it, since a part would not be valid.
    DebugInformation,
    Attribute(Owner, Slot, Symbol),
    Flags(Global, Inst),
    /// The words such as `dso_local`, the section and the comdat.
    Qualifiers(Global),
    Attachment(Owner, Symbol),
    NamedMetadata(Symbol),
    /// The name of the source file, and the types and comdats that nothing uses.
    Preamble,
    Assembly,
}

#[derive(Clone, Copy)]
pub enum Owner {
    Header(Global),
    Inst(Global, Inst),
}

/// Where in a signature an attribute stands.
#[derive(Clone, Copy)]
pub enum Slot {
    Function,
    Result,
    Parameter(usize),
}

/// Each global, followed by its instructions.
fn owners(module: &Module) -> impl Iterator<Item = Owner> {
    module.globals().flat_map(|global| {
        let insts = module
            .body(global)
            .into_iter()
            .flat_map(Function::all_insts);
        std::iter::once(Owner::Header(global)).chain(insts.map(move |it| Owner::Inst(global, it)))
    })
}

pub fn debug_information(_: &Module) -> Vec<Cut> {
    vec![Cut::Trimming(Trimming::DebugInformation)]
}

pub fn attributes(module: &Module) -> Vec<Cut> {
    let (pool, mut cuts) = (module.pool(), Vec::new());
    for owner in owners(module) {
        let signature = match owner {
            Owner::Header(global) => {
                cuts.push(Trimming::Qualifiers(global));
                module.header(global).signature()
            }
            Owner::Inst(global, inst) => {
                let function = module.function(global);
                cuts.extend(
                    (!function.flags(inst).is_empty()).then_some(Trimming::Flags(global, inst)),
                );
                function.op(inst).signature()
            }
        };
        let Some(data) = signature.map(|it| pool.signature_data(it)) else {
            continue;
        };
        let whole = [
            (Slot::Function, data.function_attrs),
            (Slot::Result, data.result_attrs),
        ];
        let parameters = (0..)
            .map(Slot::Parameter)
            .zip(data.param_attrs.iter().copied());
        for (slot, set) in whole.into_iter().chain(parameters) {
            cuts.extend(
                pool.attrs(set)
                    .iter()
                    .map(|it| Trimming::Attribute(owner, slot, it.key)),
            );
        }
    }
    cuts.into_iter().map(Cut::Trimming).collect()
}

pub fn metadata(module: &Module) -> Vec<Cut> {
    let mut cuts = vec![Trimming::Assembly];
    for owner in owners(module) {
        let attachments = match owner {
            Owner::Header(global) => module.header(global).attachments,
            Owner::Inst(global, inst) => module.function(global).inst(inst).attachments,
        };
        let list = module.pool().attachment_list(attachments).iter();
        cuts.extend(list.map(|&(kind, _)| Trimming::Attachment(owner, kind)));
    }
    let named = module.preamble().named_metadata.iter();
    cuts.extend(named.map(|&(name, _)| Trimming::NamedMetadata(name)));
    cuts.push(Trimming::Preamble);
    cuts.into_iter().map(Cut::Trimming).collect()
}

impl Trimming {
    pub fn make(self, step: &mut Step) {
        let pool = step.pool().clone();
        match self {
            Self::DebugInformation => strip_debug_information(step),
            Self::Attribute(owner, slot, key) => {
                let remove = |data: &mut SignatureData| {
                    let set = match slot {
                        Slot::Function => Some(&mut data.function_attrs),
                        Slot::Result => Some(&mut data.result_attrs),
                        Slot::Parameter(position) => data.param_attrs.get_mut(position),
                    };
                    if let Some(set) = set {
                        *set = pool.without_attrs(*set, &[pool.text(key)]);
                    }
                };
                match owner {
                    Owner::Header(global) => step.edit_signature(global, remove),
                    Owner::Inst(global, call) => {
                        step.focus_on(global);
                        edit_call(step, call, remove);
                    }
                }
            }
            Self::Flags(global, inst) => {
                step.focus_on(global);
                step.set_flags(inst, Flags::empty());
            }
            Self::Qualifiers(global) => step.edit_header(global, |header| {
                (header.qualifiers, header.clauses, header.comdat) = Default::default();
            }),
            Self::Attachment(owner, kind) => detach(step, owner, pool.text(kind)),
            Self::NamedMetadata(name) => {
                step.edit_preamble(|it| it.named_metadata.retain(|(own, _)| *own != name));
            }
            Self::Preamble => prune_preamble(step),
            Self::Assembly => step.edit_preamble(|preamble| preamble.assembly.clear()),
        }
    }
}

pub fn edit_call(step: &mut Step, call: Inst, edit: impl FnOnce(&mut SignatureData)) {
    let mut op = step.op(call);
    if let Op::Call(signature) | Op::Invoke(signature) | Op::CallBr(signature) = &mut op {
        let mut data = step.pool().signature_data(*signature).clone();
        edit(&mut data);
        *signature = step.pool().signature(data);
    }
    step.set_op(call, op);
}

fn detach(step: &mut Step, owner: Owner, kind: &str) {
    let pool = step.pool().clone();
    match owner {
        Owner::Header(global) => step.edit_header(global, |header| {
            header.attachments = pool.with_attachment(header.attachments, kind, None);
        }),
        Owner::Inst(global, inst) => {
            step.focus_on(global);
            step.set_attachment(inst, kind, None);
        }
    }
}

fn strip_debug_information(step: &mut Step) {
    let pool = step.pool().clone();
    let is_of_units = |(name, _): &(Symbol, Vec<MetaNode>)| pool.text(*name) == "llvm.dbg.cu";
    if !step
        .module()
        .preamble()
        .named_metadata
        .iter()
        .any(is_of_units)
    {
        return;
    }
    step.edit_preamble(|preamble| preamble.named_metadata.retain(|it| !is_of_units(it)));
    for owner in Vec::from_iter(owners(step.module())) {
        WITH_DEBUG_INFORMATION
            .iter()
            .for_each(|kind| detach(step, owner, kind));
    }
    for global in Vec::from_iter(step.module().functions().map(|(global, _)| global)) {
        step.focus_on(global);
        for inst in Vec::from_iter(step.all_insts_and_records()) {
            let mut data = step.inst(inst).clone();
            if data.op.is_debug() {
                step.erase(inst);
            } else if data.origin.location.take().is_some() {
                // An instruction keeps its location for life, so a copy takes its place.
                let copy = step.insert(At::Before(inst), data);
                step.supersede(inst, copy);
            }
        }
    }
}

/// Takes away the name of the source file, and the types and comdats that nothing uses.
pub fn prune_preamble(step: &mut Step) {
    let (mut module, pool) = (step.module().clone(), step.pool().clone());
    let comdats = FxHashSet::from_iter(module.globals().filter_map(|it| module.header(it).comdat));

    // A type can stand in a great many places, and the printer visits them all.
    Editor::new(&mut module, None).edit_preamble(|preamble| preamble.named_types.clear());
    let text = text::print(&module);
    let pieces = text::highlight(&pool, &text).into_iter();
    let names = pieces.filter(|(class, _)| matches!(class, Class::Type | Class::Local));
    let names = FxHashSet::from_iter(names.map(|(_, range)| &text[range]));
    let mut pending = step.module().preamble().named_types.clone();
    pending.retain(|&ty| names.contains(pool.show_type(ty).to_string().as_str()));
    let mut types = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        if types.insert(ty) {
            pending.extend(pool.shape(ty).parts());
        }
    }
    step.edit_preamble(|preamble| {
        preamble.source_filename = None;
        preamble.named_types.retain(|ty| types.contains(ty));
        preamble.comdats.retain(|(name, _)| comdats.contains(name));
    });
}
