//! Edits that the user makes by hand. Each is an action of its own, and one step.
//!
//! An edit may leave invalid IR. That is shown and can be rolled back; passes wait meanwhile.

mod anchoring;

use serde::{Deserialize, Serialize};

use crate::ir::*;
use crate::text;
use crate::trace::anchor::Anchor;
use crate::trace::{Context, Fact, Rule, Step};

/// Values and functions are named as the IR view spells them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HandEdit {
    Insert {
        before: Spot,
        text: String,
    },
    /// Makes an instruction read as `text`, by changing only the operands and flags that differ.
    Retype {
        at: Spot,
        text: String,
    },
    Erase {
        at: Spot,
    },
    Move {
        at: Spot,
        before: Spot,
    },
    /// Starts a new block with this instruction.
    Split {
        at: Spot,
    },
    Rename {
        function: String,
        value: String,
        name: String,
    },
    ReplaceUses {
        function: String,
        value: String,
        with: String,
    },
    Save,
    Rollback,
    Accept,
    /// How a plan keeps an edit that has no [`Spot`] to hold its anchors.
    #[non_exhaustive]
    Anchored {
        edit: Box<HandEdit>,
        anchors: Vec<Anchor>,
    },
}

/// An instruction's place. The index does not count debug records; one past the last is the block's end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    pub function: String,
    pub block: String,
    pub index: u32,
    /// How the instruction there began when the edit was made, as `%sum = add` or `store`. An edit
    /// with no anchors goes by this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expects: Option<String>,
    /// In an edit's first spot: one for each of its spots, and then one for each name in its text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    anchors: Vec<Anchor>,
}

impl Spot {
    pub fn new(function: impl Into<String>, block: impl Into<String>, index: u32) -> Self {
        Self {
            function: function.into(),
            block: block.into(),
            index,
            ..Self::default()
        }
    }
}

macro_rules! rules {
    ($($rule:ident: $name:literal, $facts:literal, $title:literal, $why:literal;)*) => {
        $(static $rule: Rule = Rule { name: $name, facts: $facts, title: $title, why: $why };)*
    };
}

rules! {
    INSERT: "insert", "block inst", "insert into {block}", "You typed in {inst}.";
    RETYPE: "retype", "inst", "retype {inst}", "You retyped {inst}.";
    ERASE: "erase", "inst", "erase {inst}", "You erased {inst}. It is only unlinked, so a rollback can bring it back.";
    MOVE: "move", "inst block", "move {inst}", "You moved {inst} to its new place in {block}.";
    SPLIT: "split", "block tail", "split {block}", "You split {block}, which now ends by jumping to {tail}.";
    RENAME: "rename", "old new", "rename {old}", "You renamed {old} to {new}.";
    REPLACE: "replace-uses", "old new", "replace {old} by {new}", "You made every use of {old} use {new} instead.";
    SAVE: "save", "depth", "save", "You opened checkpoint {depth}. Every change from here on can be rolled back to it.";
    ROLLBACK: "rollback", "depth", "roll back", "You rolled back to checkpoint {depth}: each change since then is undone, newest first.";
    ACCEPT: "accept", "depth", "accept", "You accepted checkpoint {depth}, so its changes stay.";
}

/// An edit that has been checked against the module, and so cannot fail.
pub struct Prepared {
    function: Option<Global>,
    rule: &'static Rule,
    facts: Vec<Fact>,
    edit: Box<dyn FnOnce(&mut Step)>,
}

impl Prepared {
    fn new(
        function: Option<Global>,
        rule: &'static Rule,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step) + 'static,
    ) -> Self {
        Self {
            function,
            rule,
            facts: facts.to_vec(),
            edit: Box::new(edit),
        }
    }

    pub fn perform(self, cx: &mut Context) {
        if let Some(function) = self.function {
            cx.focus_on(function);
        }
        cx.required_step(self.rule, &self.facts, self.edit);
    }
}

impl HandEdit {
    /// Resolves the names and reads the text. The error says what is wrong with the edit.
    pub(crate) fn prepare(
        &self,
        module: &Module,
        open_checkpoints: usize,
    ) -> Result<Prepared, String> {
        let depth = [open_checkpoints.into()];
        match self {
            Self::Insert { before, text } => insert(module, before, text),
            Self::Retype { at, text } => retype(module, at, text),
            Self::Erase { at } => {
                let (global, inst) = at.inst(module)?;
                Ok(Prepared::new(
                    Some(global),
                    &ERASE,
                    &[inst.into()],
                    move |step| step.erase(inst),
                ))
            }
            Self::Move { at, before } => {
                let ((global, inst), (same, block, place)) =
                    (at.inst(module)?, before.place(module)?);
                let edit = move |step: &mut Step| step.move_inst(inst, place);
                let moved = Prepared::new(Some(global), &MOVE, &[inst.into(), block.into()], edit);
                (global == same)
                    .then_some(moved)
                    .ok_or("an instruction cannot move to another function".to_owned())
            }
            Self::Split { at } => split(module, at),
            Self::Rename {
                function,
                value,
                name,
            } => rename(module, function, value, name),
            Self::ReplaceUses {
                function,
                value,
                with,
            } => replace_uses(module, function, value, with),
            Self::Anchored { edit, .. } => edit.prepare(module, open_checkpoints),
            Self::Save => Ok(Prepared::new(
                None,
                &SAVE,
                &[(open_checkpoints + 1).into()],
                Step::save,
            )),
            Self::Rollback | Self::Accept if open_checkpoints == 0 => {
                Err("no checkpoint is open; save first".to_owned())
            }
            Self::Rollback => Ok(Prepared::new(None, &ROLLBACK, &depth, |step| {
                step.rollback().expect("one is open")
            })),
            Self::Accept => Ok(Prepared::new(None, &ACCEPT, &depth, |step| {
                step.accept().expect("one is open")
            })),
        }
    }
}

fn find_local(module: &Module, function: &str, name: &str) -> Result<(Global, Value), String> {
    let global = module
        .function_named(function)
        .ok_or_else(|| format!("there is no function {function}"))?;
    let value = module
        .function(global)
        .named(module.pool().parse_name(name));
    Ok((
        global,
        value.ok_or_else(|| format!("{function} has nothing named {name}"))?,
    ))
}

fn beginning(module: &Module, function: &Function, inst: Inst) -> String {
    let mnemonic = function.op(inst).mnemonic();
    match function.name(inst) {
        Name::NONE => mnemonic.to_owned(),
        name => format!("{} = {mnemonic}", module.pool().spell('%', name)),
    }
}

impl Spot {
    pub(crate) fn place(&self, module: &Module) -> Result<(Global, Block, At), String> {
        let (global, block) = find_local(module, &self.function, &self.block)?;
        let block = block
            .as_block()
            .ok_or_else(|| format!("{} is not a block", self.block))?;
        let function = module.function(global);
        let place = match &self.expects {
            Some(expected) => At::Before(self.find_again(module, function, block, expected)?),
            None => {
                let mut places = function
                    .insts(block)
                    .map(At::Before)
                    .chain([At::End(block)]);
                places
                    .nth(self.index as usize)
                    .ok_or_else(|| self.missing())?
            }
        };
        Ok((global, block, place))
    }

    /// The expected instruction: at its old index, or else the only one like it in the block.
    fn find_again(
        &self,
        module: &Module,
        function: &Function,
        block: Block,
        expected: &str,
    ) -> Result<Inst, String> {
        let is_expected = |&inst: &Inst| beginning(module, function, inst) == expected;
        let in_place = function
            .insts(block)
            .nth(self.index as usize)
            .filter(is_expected);
        let elsewhere = || {
            let mut alike = function.insts(block).filter(is_expected);
            alike.next().filter(|_| alike.next().is_none())
        };
        in_place.or_else(elsewhere).ok_or_else(|| {
            format!(
                "this edit no longer applies: `{expected}` is not where it was in {}",
                self.block
            )
        })
    }

    fn inst(&self, module: &Module) -> Result<(Global, Inst), String> {
        match self.place(module)? {
            (global, _, At::Before(inst)) => Ok((global, inst)),
            _ => Err(self.missing()),
        }
    }

    fn missing(&self) -> String {
        format!(
            "{} has no instruction number {}",
            self.block,
            self.index.saturating_add(1)
        )
    }
}

fn read_inst(module: &Module, global: Global, text: &str) -> Result<InstData, String> {
    let data = text::read_inst(module, module.function(global), text)
        .map_err(|complaint| complaint.message)?;
    (!data.op.is_debug())
        .then_some(data)
        .ok_or("a debug record cannot be typed in".to_owned())
}

fn require_free(module: &Module, global: Global, name: Name) -> Result<(), String> {
    match module.function(global).named(name) {
        Some(_) => Err(format!(
            "the name {} is taken",
            module.pool().spell('%', name)
        )),
        None => Ok(()),
    }
}

fn insert(module: &Module, before: &Spot, text: &str) -> Result<Prepared, String> {
    let (global, block, place) = before.place(module)?;
    let mut data = read_inst(module, global, text)?;
    require_free(module, global, data.name)?;
    let function = module.function(global);
    // LLVM wants a source line on every call of a function that has debug information.
    let neighbour = function.insts(block).take(before.index as usize + 1).last();
    data.origin = neighbour
        .map(|inst| function.inst(inst).origin)
        .unwrap_or_default();
    Ok(Prepared::new(
        Some(global),
        &INSERT,
        &[block.into()],
        move |step| {
            let inst = step.insert(place, data);
            step.note(inst);
        },
    ))
}

fn retype(module: &Module, at: &Spot, text: &str) -> Result<Prepared, String> {
    let (global, inst) = at.inst(module)?;
    let old = module.function(global).inst(inst);
    let new = InstData {
        origin: old.origin,
        ..read_inst(module, global, text)?
    };
    let as_shown = InstData {
        attachments: text::view::shown_attachments(module.pool(), old.attachments),
        ..old.clone()
    };
    if new == as_shown {
        return Err("that is how the instruction reads already".to_owned());
    }
    if new.name != old.name {
        require_free(module, global, new.name)?;
    }
    Ok(Prepared::new(
        Some(global),
        &RETYPE,
        &[inst.into()],
        move |step| {
            let name = new.name;
            let result = if new.ty == step.type_of(inst)
                && (new.op == Op::Phi) == (step.op(inst) == Op::Phi)
            {
                step.alter(inst, &new);
                inst
            } else {
                remake(step, inst, new)
            };
            if name.symbol().is_some() {
                step.rename(result, name);
            }
        },
    ))
}

/// An instruction's type never changes, nor whether it is a phi. For that there has to be another.
fn remake(step: &mut Step, old: Inst, data: InstData) -> Inst {
    let new = step.insert(At::Before(old), data);
    if step.type_of(new) != Type::VOID {
        step.replace_all_uses(old, new);
    }
    step.erase(old);
    new
}

fn split(module: &Module, at: &Spot) -> Result<Prepared, String> {
    let (global, first) = at.inst(module)?;
    let function = module.function(global);
    let block = function.block_of(first);
    let name = module.pool().derived_name(function.name(block), ".split");
    Ok(Prepared::new(
        Some(global),
        &SPLIT,
        &[block.into()],
        move |step| {
            let tail = step.split_block(first, name);
            step.note(tail);
        },
    ))
}

fn rename(module: &Module, function: &str, value: &str, name: &str) -> Result<Prepared, String> {
    let (global, value) = find_local(module, function, value)?;
    let bare = name.trim().trim_start_matches('%');
    if needs_quotes(bare) {
        return Err(
            "a name is letters, digits, '.', '_' and '-', and does not start with a digit"
                .to_owned(),
        );
    }
    let name = module.pool().name(bare);
    require_free(module, global, name)?;
    Ok(Prepared::new(
        Some(global),
        &RENAME,
        &[value.into()],
        move |step| {
            step.rename(value, name);
            step.note(value);
        },
    ))
}

fn replace_uses(
    module: &Module,
    function: &str,
    value: &str,
    with: &str,
) -> Result<Prepared, String> {
    let (global, old) = find_local(module, function, value)?;
    let body = module.function(global);
    let new = text::read_operand(module, body, body.type_of(old), with)
        .map_err(|complaint| complaint.message)?;
    Ok(Prepared::new(
        Some(global),
        &REPLACE,
        &[old.into(), new.into()],
        move |step| step.replace_all_uses(old, new),
    ))
}
