//! A script's edits to instructions.
//!
//! Each is checked before anything changes. Between edits the IR need not be valid, but every
//! instruction is well typed, and a terminator is the last of its block. The analyses rely on that.

use super::control;
use super::wire::{Answer, Argument, Error, Reply, Request, Thing, require_in, unreadable};
use super::wording::Heading;
use crate::analysis::effects;
use crate::ir::*;
use crate::text;
use crate::trace::{Fact, Rule, Step, facts};
use crate::transform::speculate;

/// An edit that has been checked against the module.
pub struct Edit {
    /// For when it is outside any step of the script's. `None` if there is nothing to do.
    pub heading: Option<Heading>,
    pub without_change: Reply,
    /// The script may go on to use what it gives.
    pub gives_result: bool,
    pub apply: Box<dyn FnOnce(&mut Step) -> Answer>,
}

impl Edit {
    pub fn giving(
        function: impl Into<Option<Global>>,
        rule: &'static Rule,
        facts: &[Fact],
        apply: impl FnOnce(&mut Step) -> Answer + 'static,
    ) -> Self {
        Self {
            heading: Some(Heading {
                function: function.into(),
                rule: rule.into(),
                facts: facts.to_vec(),
            }),
            without_change: Reply::none(),
            gives_result: true,
            apply: Box::new(apply),
        }
    }

    pub fn new(
        function: impl Into<Option<Global>>,
        rule: &'static Rule,
        facts: &[Fact],
        apply: impl FnOnce(&mut Step) + 'static,
    ) -> Self {
        let apply = |step: &mut Step| {
            apply(step);
            Ok(Reply::none())
        };
        Self {
            gives_result: false,
            ..Self::giving(function, rule, facts, apply)
        }
    }

    pub fn needless(reply: Reply) -> Self {
        Self {
            heading: None,
            without_change: reply,
            gives_result: false,
            apply: Box::new(|_| Ok(Reply::none())),
        }
    }
}

/// The rules of edits that are outside any step of the script's.
macro_rules! bare_rules {
    ($($rule:ident: $name:literal, $facts:literal, $title:literal;)*) => {$(
        static $rule: Rule = Rule {
            name: $name,
            facts: $facts,
            title: $title,
            why: "The script gave no reason. Put its edits in `with step(title, why):` to give one.",
        };
    )*};
}
pub(super) use bare_rules;

bare_rules! {
    ERASE: "erase", "inst", "erase {inst}";
    REPLACE: "replace", "inst", "replace {inst}";
    CHANGE: "change", "inst", "change {inst}";
    INSERT: "insert", "place", "insert at {place}";
    MOVE: "move", "inst block", "move {inst} to {block}";
    RENAME: "rename", "value", "rename {value}";
}

pub fn prepare(module: &Module, name: &str, mut request: Request) -> Result<Edit, Error> {
    let (subject, first, second) = (request.take(), request.take(), request.take());
    match (name, &subject) {
        ("erase", Argument::Thing(Thing::Function(_) | Thing::Local(_, Value::Block(_)))) => {
            return control::erase(module, &subject);
        }
        ("rename", _) => return rename(module, &subject, first),
        ("replace_uses", _) => return replace_uses(module, &subject, &first),
        ("insert_at_start" | "insert_at_end" | "add_phi", _) => {
            let (global, block) = subject.block(module)?;
            let (function, text) = (Body::of(module, global), first.text(module)?);
            return match name {
                "add_phi" => add_phi(function, block, &text, second),
                "insert_at_start" => insert(function, At::Start(block), &text),
                _ => insert(function, At::BeforeTerminator(block), &text),
            };
        }
        _ => {}
    }
    let (global, inst) = subject.inst(module)?;
    let function = Body::of(module, global);
    match name {
        "erase" => erase(function, inst),
        "replace_with" => replace(function, inst, &first),
        "set_operand" => set_operand(function, inst, &first, &second),
        "set_flags" => set_flags(function, inst, first),
        "insert_before" => insert(function, At::Before(inst), &first.text(module)?),
        "insert_after" => insert(function, At::After(inst), &first.text(module)?),
        "move_before" => {
            let (owner, other) = first.inst(module)?;
            require_in(function, owner, other.into())?;
            move_inst(function, inst, At::Before(other))
        }
        "move_to" => move_inst(
            function,
            inst,
            At::BeforeTerminator(first.block_in(function)?),
        ),
        "add_incoming" => {
            require_phi(function, inst)?;
            let value = first.operand(function, function.type_of(inst))?;
            let block = second.block_in(function)?;
            let add = move |step: &mut Step| step.push_pair(inst, value, block);
            Ok(Edit::new(global, &CHANGE, facts![inst], add))
        }
        "remove_incoming" => {
            require_phi(function, inst)?;
            let block = first.block_in(function)?;
            let index = function.incoming_index(inst, block).ok_or_else(|| {
                let (phi, block) = (function.spell(inst), function.spell(block));
                Error::Value(format!("{phi} has no input from {block}"))
            })?;
            let remove = move |step: &mut Step| step.remove_pair(inst, index);
            Ok(Edit::new(global, &CHANGE, facts![inst], remove))
        }
        _ => Err(Error::Attribute(format!("there is no request `{name}`"))),
    }
}

/// Whether the reply is an instruction that was made for an edit that is still to come.
pub fn awaits_use(module: &Module, reply: &Reply) -> bool {
    matches!(*reply, Reply::Thing(Thing::Local(global, Value::Inst(inst)))
        if effects::is_dead(Body::of(module, global), inst) && module.function(global).contains(inst))
}

/// The places among all its operands of those that a script sees: no blocks, and the callee last.
pub fn operand_places(function: &Function, inst: Inst) -> Vec<usize> {
    let operands = function.operands(inst).iter().enumerate();
    let values = operands.filter(|(_, operand)| operand.as_block().is_none());
    let mut places = Vec::from_iter(values.map(|(place, _)| place));
    if function.op(inst).signature().is_some() {
        places.rotate_left(1);
    }
    places
}

fn named(function: Body, value: impl Into<Value>) -> String {
    Thing::of(function.global(), value).name(function.module)
}

fn require_phi(function: Body, inst: Inst) -> Result<(), Error> {
    let complaint = || Error::Type(format!("`{}` is not a phi", named(function, inst)));
    (function.op(inst) == Op::Phi)
        .then_some(())
        .ok_or_else(complaint)
}

fn erase(function: Body, inst: Inst) -> Result<Edit, Error> {
    if let Some(user) = function.users(inst).find(|&user| user != inst) {
        return Err(Error::Value(format!(
            "{} is still used by `{}`; erase that first, or call replace_with(\"poison\")",
            named(function, inst),
            named(function, user)
        )));
    }
    let erase = move |step: &mut Step| step.replace(inst, inst);
    Ok(Edit::new(function.global(), &ERASE, facts![inst], erase))
}

fn replace(function: Body, inst: Inst, new: &Argument) -> Result<Edit, Error> {
    let global = function.global();
    let value = match (new.operand(function, function.type_of(inst)), new) {
        // No operand has a space outside brackets, but for its type.
        (Err(_), Argument::Text(text))
            if text.contains(' ') || function.type_of(inst) == Type::VOID =>
        {
            return supersede(function, inst, text);
        }
        (value, _) => value?,
    };
    if function.op(inst).is_terminator() || function.type_of(inst) == Type::VOID {
        let message = format!(
            "only an instruction's text can replace `{}`",
            named(function, inst)
        );
        return Err(Error::Type(message));
    } else if value == inst.into() {
        return Ok(Edit::needless(Reply::local(global, value)));
    }
    let edit = Edit::giving(global, &REPLACE, facts![inst], move |step| {
        // Its replacement may have been made from it, and cannot then be given itself.
        if step
            .users(inst)
            .any(|user| value == user.into() && step.op(user) != Op::Phi)
        {
            let (new, old) = (step.spell(value), step.spell(inst));
            let message = format!("{new} uses {old}, so that must stay; call replace_uses instead");
            return Err(Error::Value(message));
        }
        step.replace(inst, value);
        Ok(Reply::local(global, value))
    });
    Ok(Edit {
        gives_result: false,
        ..edit
    })
}

/// Puts a new instruction in the place of `old`.
fn supersede(function: Body, old: Inst, text: &str) -> Result<Edit, Error> {
    let (global, block) = (function.global(), function.block_of(old));
    let data = read(function, text, Some(old))?;
    let mistake = if data.op.is_terminator() != function.op(old).is_terminator() {
        Some("a terminator and another instruction cannot replace each other".to_owned())
    } else if data.operands.contains(&old.into()) {
        Some(format!(
            "it uses {}, which it is to replace",
            named(function, old)
        ))
    } else if data.ty != function.type_of(old) && !function.is_unused(old) {
        let wanted = function.pool().show_type(function.type_of(old));
        Some(format!("its result must have type {wanted}"))
    } else {
        None
    };
    if let Some(mistake) = mistake {
        return Err(unreadable(text, &Complaint::without_place(mistake)));
    }
    let place = match data.op.is_terminator() {
        true => At::After(old),
        false => place_for(function, data.op, At::Before(old))?,
    };
    Ok(Edit::giving(global, &REPLACE, facts![old], move |step| {
        let (before, has_name) = (
            Vec::from_iter(step.successors(block)),
            data.name != Name::NONE,
        );
        let new = insert_checked(step, place, data)?;
        if step.type_of(new) != step.type_of(old) || step.type_of(new) == Type::VOID {
            step.erase(old);
        } else if has_name {
            step.replace(old, new);
        } else {
            step.supersede(old, new);
        }
        control::forget_lost_edges(step, block, before);
        Ok(Reply::local(global, new))
    }))
}

fn replace_uses(module: &Module, old: &Argument, new: &Argument) -> Result<Edit, Error> {
    let (global, old) = old.thing("an instruction or a parameter", module, |it| match it {
        Thing::Local(global, value @ (Value::Inst(_) | Value::Arg(_))) => Some((global, value)),
        _ => None,
    })?;
    let function = Body::of(module, global);
    let new = new.operand(function, function.type_of(old))?;
    Ok(Edit::new(global, &REPLACE, facts![old], move |step| {
        let uses = step.uses(old).chain(step.weak_uses(old));
        for operand in Vec::from_iter(uses.filter(|&it| new != step.user(it).into())) {
            step.set_use(operand, new);
        }
    }))
}

fn set_operand(
    function: Body,
    inst: Inst,
    index: &Argument,
    new: &Argument,
) -> Result<Edit, Error> {
    let places = operand_places(&function, inst);
    let place = places[index.index(places.len(), function.module)?];
    let old = function.operand(inst, place);
    let new = new.operand(function, function.type_of(old))?;
    let edit = Edit::giving(function.global(), &CHANGE, facts![inst], move |step| {
        step.set_operand(inst, place, new);
        // Some operands must be constants.
        let checked =
            require_well_typed(step, inst).inspect_err(|_| step.set_operand(inst, place, old));
        checked.map(|()| Reply::none())
    });
    Ok(Edit {
        gives_result: false,
        ..edit
    })
}

fn set_flags(function: Body, inst: Inst, names: Argument) -> Result<Edit, Error> {
    let (op, mut flags) = (function.op(inst), Flags::empty());
    for name in names.list(function.module)? {
        let name = name.text(function.module)?;
        let flag = Flags::from_name(&name.to_uppercase());
        flags |= (flag.filter(|&it| op.allowed_flags().contains(it)))
            .ok_or_else(|| Error::Value(format!("`{}` has no flag `{name}`", op.mnemonic())))?;
    }
    if flags.contains(Flags::INBOUNDS) {
        flags |= Flags::NUSW;
    }
    let set = move |step: &mut Step| step.set_flags(inst, flags);
    Ok(Edit::new(function.global(), &CHANGE, facts![inst], set))
}

fn read(function: Body, text: &str, neighbour: Option<Inst>) -> Result<InstData, Error> {
    let mut data = text::read_inst(function.module, &function, text)
        .map_err(|complaint| unreadable(text, &complaint))?;
    if data.op.is_debug() {
        return Err(Error::Value(
            "a script cannot add a debug record".to_owned(),
        ));
    }
    // LLVM wants a source line on every call in a function that has debug information.
    let origins = neighbour.into_iter().chain(function.all_insts());
    let mut origins = origins.map(|inst| function.inst(inst).origin);
    data.origin = origins.next().unwrap_or_default();
    if data.op.signature().is_some() && data.origin.location.is_none() {
        data.origin.location = origins.find_map(|it| it.location.expand()).into();
    }
    Ok(data)
}

fn block_at(function: Body, at: At) -> Block {
    match at {
        At::Before(inst) | At::After(inst) => function.block_of(inst),
        At::Start(block) | At::AfterPhis(block) | At::BeforeTerminator(block) | At::End(block) => {
            block
        }
    }
}

/// The nearest place to `wanted` at which such an instruction can stand.
fn place_for(function: Body, op: Op, wanted: At) -> Result<At, Error> {
    let block = block_at(function, wanted);
    let (name, terminator) = (function.spell(block), function.terminator(block));
    let is_pinned = |inst: Inst| function.op(inst) == Op::Phi || function.op(inst).is_pad();
    Ok(match wanted {
        _ if op.is_terminator() && terminator.is_some() => {
            let message = format!("{name} has a terminator already; call replace_with on that");
            return Err(Error::Value(message));
        }
        _ if op.is_terminator() => At::End(block),
        At::Before(inst) | At::After(inst) if op == Op::Phi && function.op(inst) == Op::Phi => {
            wanted
        }
        _ if op == Op::Phi => function
            .phis(block)
            .last()
            .map_or(At::Start(block), At::After),
        At::After(inst) if Some(inst) == terminator => {
            return Err(Error::Value(format!(
                "nothing can follow the terminator of {name}"
            )));
        }
        At::Before(inst) | At::After(inst) if is_pinned(inst) => At::AfterPhis(block),
        At::Start(_) => At::AfterPhis(block),
        _ => wanted,
    })
}

fn require_well_typed(step: &Step, inst: Inst) -> Result<(), Error> {
    verify::instruction(step.body(), inst).map_err(Error::Value)
}

fn insert_checked(step: &mut Step, place: At, data: InstData) -> Result<Inst, Error> {
    let inst = step.insert(place, data);
    require_well_typed(step, inst).inspect_err(|_| step.erase(inst))?;
    Ok(inst)
}

fn insert(function: Body, wanted: At, text: &str) -> Result<Edit, Error> {
    let (global, block) = (function.global(), block_at(function, wanted));
    let (subject, neighbour) = match wanted {
        At::Before(inst) | At::After(inst) => (Value::Inst(inst), Some(inst)),
        At::Start(_) => (block.into(), function.first_non_phi(block)),
        _ => (block.into(), function.insts(block).next_back()),
    };
    let data = read(function, text, neighbour)?;
    let place = place_for(function, data.op, wanted)?;
    Ok(Edit::giving(
        global,
        &INSERT,
        facts![subject],
        move |step| insert_checked(step, place, data).map(|inst| Reply::local(global, inst)),
    ))
}

fn add_phi(function: Body, block: Block, ty: &str, name: Argument) -> Result<Edit, Error> {
    let (module, global) = (function.module, function.global());
    let ty = text::read_type(module, ty).map_err(|complaint| unreadable(ty, &complaint))?;
    let data = InstData {
        name: name_from(name, module)?,
        ..InstData::new(Op::Phi, ty, &[])
    };
    let place = place_for(function, Op::Phi, At::Start(block))?;
    Ok(Edit::giving(global, &INSERT, facts![block], move |step| {
        Ok(Reply::local(global, step.insert(place, data)))
    }))
}

fn move_inst(function: Body, inst: Inst, wanted: At) -> Result<Edit, Error> {
    let block = block_at(function, wanted);
    let place = place_for(function, function.op(inst), wanted)?;
    let stays = block == function.block_of(inst);
    let edit = move |step: &mut Step| match place {
        At::After(itself) if itself == inst => {}
        _ if stays || step.op(inst).is_terminator() => step.move_inst(inst, place),
        _ => speculate::hoist(step, inst, place),
    };
    Ok(Edit::new(
        function.global(),
        &MOVE,
        facts![inst, block],
        edit,
    ))
}

/// A name with or without its `%`. An empty one is none, so that the value gets a number.
pub fn name_from(name: Argument, module: &Module) -> Result<Name, Error> {
    match name.text(module)?.replace('%', "").trim() {
        "" => Ok(Name::NONE),
        numbered if numbered.starts_with(|it: char| it.is_ascii_digit()) => {
            Ok(module.pool().name(&format!("v{numbered}")))
        }
        odd if needs_quotes(odd) => Err(Error::Value(format!(
            "a name has only letters, digits, '.', '_' and '-', and `{odd}` has more"
        ))),
        plain => Ok(module.pool().name(plain)),
    }
}

fn rename(module: &Module, subject: &Argument, name: Argument) -> Result<Edit, Error> {
    let ((global, value), name) = (subject.local(module)?, name_from(name, module)?);
    if module.function(global).name(value) == Name::NONE {
        return Err(subject.is_not("something with a result", module));
    }
    let rename = move |step: &mut Step| step.rename(value, name);
    Ok(Edit::new(global, &RENAME, facts![value], rename))
}
