//! One entry of the journal, in words: its kind, its subject, and the old and the new value.

use serde::{Deserialize, Serialize};

use crate::ir::*;
use crate::journal::Entry;
use crate::machine::{MachineChange, Owner, outlined_name};
use crate::text::view;
use crate::trace::{Captured, Fact, Piece, StateChange, sentence};

/// What a change does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangeKind {
    InsertInstruction,
    EraseInstruction,
    MoveInstruction,
    SetOperand,
    AddOperand,
    RemoveOperand,
    SetOperation,
    SetFlags,
    SetMetadata,
    Rename,
    InsertBlock,
    EraseBlock,
    InsertGlobal,
    EraseGlobal,
    SetHeader,
    SetPreamble,
    LoadProfile,
    SetMachineCode,
    ReplaceMachineInstructions,
}

impl ChangeKind {
    pub(crate) fn of(change: &StateChange) -> Self {
        match change {
            StateChange::SetProfiles(_) => Self::LoadProfile,
            StateChange::Machine(change) => match **change {
                MachineChange::Splice { .. } => Self::ReplaceMachineInstructions,
                _ => Self::SetMachineCode,
            },
            StateChange::Ir(Change::AttachGlobal { .. }) => Self::InsertGlobal,
            StateChange::Ir(Change::DetachGlobal(_)) => Self::EraseGlobal,
            StateChange::Ir(Change::SetHeader(..)) => Self::SetHeader,
            StateChange::Ir(Change::SetPreamble(_)) => Self::SetPreamble,
            StateChange::Ir(Change::Body(_, change)) => match change {
                BodyChange::Attach { .. } => Self::InsertInstruction,
                BodyChange::Detach { .. } => Self::EraseInstruction,
                BodyChange::Move { .. } => Self::MoveInstruction,
                BodyChange::SetOperand { .. } => Self::SetOperand,
                BodyChange::InsertOperand { .. } => Self::AddOperand,
                BodyChange::RemoveOperand { .. } => Self::RemoveOperand,
                BodyChange::SetOp { .. } => Self::SetOperation,
                BodyChange::SetFlags { .. } => Self::SetFlags,
                BodyChange::SetAttachments { .. } | BodyChange::SetLocation { .. } => {
                    Self::SetMetadata
                }
                BodyChange::SetName { .. } => Self::Rename,
                BodyChange::AttachBlock { .. } => Self::InsertBlock,
                BodyChange::DetachBlock { .. } => Self::EraseBlock,
            },
        }
    }
}

pub struct Explained {
    /// "set operand", or for an entry that is no change, "save".
    pub verb: String,
    pub function: Option<Global>,
    pub subject: Vec<Piece>,
    pub old: Vec<Piece>,
    pub new: Vec<Piece>,
}

impl Explained {
    /// "set operand of %sum: %0 → 7"
    pub fn sentence(self) -> Vec<Piece> {
        let words = |text: &str| Piece::Prose(text.to_owned());
        let mut pieces = vec![Piece::Prose(self.verb)];
        for (separator, part) in [
            (": ", self.subject),
            (", from ", self.old),
            (", to ", self.new),
        ] {
            pieces.extend((!part.is_empty()).then(|| words(separator)));
            pieces.extend(part);
        }
        pieces
    }
}

/// Names are taken from `module`, which should be at the position just before the entry.
pub fn entry(module: &Module, entry: &Entry<StateChange>) -> Explained {
    let only = |verb: &str| Explained {
        verb: verb.to_owned(),
        function: None,
        subject: vec![],
        old: vec![],
        new: vec![],
    };
    match entry {
        Entry::Mark => only("begin a pass"),
        Entry::Save => only("save"),
        Entry::Accept { .. } => only("accept"),
        Entry::RolledBack { .. } => only("end of rollback"),
        Entry::Change {
            forward, inverse, ..
        } => {
            let mut explained = only(&ChangeKind::of(forward).to_string().replace('-', " "));
            if let (Some(forward), Some(inverse)) = (forward.as_ir(), inverse.as_ir()) {
                explained.function = matches!(forward, Change::Body(..))
                    .then(|| forward.global())
                    .flatten();
                explained.subject = subject(module, forward);
                // A change holds the new value, so its inverse holds the old one.
                explained.old = value_held(module, inverse);
                explained.new = value_held(module, forward);
            }
            if let (Some(forward), Some(inverse)) = (forward.as_machine(), inverse.as_machine()) {
                explained.function = forward.owner().and_then(Owner::global);
                explained.subject = vec![match forward.owner() {
                    Some(Owner::Ir(global)) => Piece::Code(module.spell(global)),
                    Some(Owner::Outlined(number)) => Piece::Prose(outlined_name(number)),
                    None => Piece::Prose("the whole module".to_owned()),
                }];
                explained.old = vec![Piece::Prose(machine_code_held(inverse))];
                explained.new = vec![Piece::Prose(machine_code_held(forward))];
            }
            explained
        }
    }
}

fn machine_code_held(change: &MachineChange) -> String {
    let instructions = |count| match count {
        1 => "1 instruction".to_owned(),
        _ => format!("{count} instructions"),
    };
    let words = match change {
        MachineChange::Splice { insts, .. } => return instructions(insts.len()),
        MachineChange::SetOutlined(_, Some(code)) => return instructions(code.insts().count()),
        MachineChange::Reorder(.., order) => {
            return format!("an order of {}", instructions(order.len()));
        }
        MachineChange::Decide(_, Some(_)) => "a decision",
        MachineChange::SetStages(_, stages) if stages.finished.is_some() => "finished code",
        MachineChange::SetStages(_, stages) if stages.allocated.is_some() => "real registers",
        MachineChange::SetStages(_, stages) if stages.selected.is_some() => "virtual registers",
        MachineChange::SetProgram(program) if !program.is_empty() => "code for the earlier IR",
        _ => "none",
    };
    words.to_owned()
}

fn mention(
    module: &Module,
    function: Option<Global>,
    template: &str,
    facts: &[Fact],
) -> Vec<Piece> {
    let captured: Vec<Captured> = facts
        .iter()
        .map(|&fact| Captured::new(module, function, fact))
        .collect();
    sentence(module, template, &captured)
}

fn subject(module: &Module, change: &Change) -> Vec<Piece> {
    match *change {
        Change::Body(global, change) => {
            let function = module.function(global);
            match (change, change.subject(function)) {
                (BodyChange::Attach { inst, .. } | BodyChange::Detach { inst, .. }, _) => {
                    let text = view::inst(module, function, inst);
                    vec![Piece::Code(
                        text.split_whitespace().collect::<Vec<_>>().join(" "),
                    )]
                }
                (_, subject) => mention(module, Some(global), "{0}", &[subject.into()]),
            }
        }
        _ => change.global().map_or(Vec::new(), |global| {
            mention(module, None, "{0}", &[global.into()])
        }),
    }
}

fn value_held(module: &Module, change: &Change) -> Vec<Piece> {
    let pool = module.pool();
    let listed = |words: Vec<String>| match words.is_empty() {
        true => vec![Piece::Prose("none".to_owned())],
        false => vec![Piece::Code(words.join(" "))],
    };
    let (global, change) = match change {
        Change::Body(global, change) => (*global, *change),
        Change::SetHeader(_, header) => {
            let attrs = header.signature().map_or(AttrSet::EMPTY, |signature| {
                pool.signature_data(signature).function_attrs
            });
            let plain = pool
                .attrs(attrs)
                .iter()
                .filter(|attribute| attribute.value == AttrValue::None);
            let words = plain.map(|attribute| pool.text(attribute.key).to_owned());
            return listed(
                std::iter::once(pool.spell('@', header.name))
                    .chain(words)
                    .collect(),
            );
        }
        _ => return Vec::new(),
    };
    let say = |template, facts: &[Fact]| mention(module, Some(global), template, facts);
    match change {
        BodyChange::Attach { block, .. } => say("{0}", &[block.into()]),
        BodyChange::Move { block, before, .. } => match before.expand() {
            Some(next) => say("{0} before {1}", &[block.into(), next.into()]),
            None => say("the end of {0}", &[block.into()]),
        },
        BodyChange::SetOperand { value, .. } | BodyChange::InsertOperand { value, .. } => {
            say("{0}", &[value.into()])
        }
        BodyChange::SetOp { op, .. } => {
            let predicate: Option<&str> = match op {
                Op::ICmp(predicate) => Some(predicate.into()),
                Op::FCmp(predicate) => Some(predicate.into()),
                _ => None,
            };
            listed(
                std::iter::once(op.mnemonic())
                    .chain(predicate)
                    .map(str::to_owned)
                    .collect(),
            )
        }
        BodyChange::SetFlags { flags, .. } => listed(
            flags
                .iter_names()
                .map(|(name, _)| name.to_lowercase())
                .collect(),
        ),
        BodyChange::SetAttachments { attachments, .. } => listed(
            pool.attachment_list(attachments)
                .iter()
                .map(|&(kind, _)| format!("!{}", pool.text(kind)))
                .collect(),
        ),
        BodyChange::SetLocation { location, .. } => {
            listed(Vec::from_iter(location.map(|_| "!dbg".to_owned())))
        }
        BodyChange::SetName { name, .. } => listed(vec![pool.spell('%', name)]),
        _ => Vec::new(),
    }
}
