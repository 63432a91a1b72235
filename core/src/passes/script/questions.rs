//! The methods with which a script asks something, and changes nothing.

use std::rc::Rc;

use super::edits::operand_places;
use super::turn::Turn;
use super::wire::{Answer, Argument, Error, Reply, Request, Thing, require_in, unreadable};
use crate::analysis::Validity;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::loops::Loops;
use crate::analysis::oracle::{Oracle, OracleKind};
use crate::ir::*;
use crate::text;

impl Turn<'_, '_> {
    pub fn question(&mut self, name: &str, mut request: Request) -> Answer {
        let (subject, other) = (request.take(), request.take());
        let module = self.cx.module();
        match name {
            "dominates" => self.dominates(&subject, &other).map(Reply::plain),
            "contains" => self.contains(&subject, &other).map(Reply::plain),
            "fold" => fold(module, &subject, other),
            "successor_for" => {
                let (global, inst) = subject.inst(module)?;
                let function = Body::of(module, global);
                let tested = function.tested_value(inst);
                let tested = tested
                    .ok_or_else(|| subject.is_not("a conditional branch or a switch", module))?;
                let tested = other.operand(function, function.type_of(tested))?;
                Ok(Reply::maybe(global, function.target_for(inst, tested)))
            }
            "constant" => constant(module, &subject.text(module)?, &other),
            "lookup" => {
                let name = subject.text(module)?;
                let global = module.find(name.trim_start_matches('@'));
                Ok(
                    global
                        .map_or_else(Reply::none, |it| Reply::Thing(Thing::of_global(module, it))),
                )
            }
            _ => self
                .may_reach(name, &subject, &other, request.take())
                .map(Reply::plain),
        }
    }

    /// The function, its loops, and the place among them of the one that is meant.
    pub fn find_loop(&mut self, which: &Argument) -> Result<(Global, Rc<Loops>, usize), Error> {
        let (global, header) = which.thing("a loop", self.cx.module(), |thing| match thing {
            Thing::Loop(global, header) => Some((global, header)),
            _ => None,
        })?;
        let nest = self.analysis::<Loops>(global)?;
        let index = nest.all().iter().position(|it| it.header == header);
        let header = || self.cx.module().function(global).spell(header);
        let gone = || Error::Value(format!("there is no longer a loop at {}", header()));
        Ok((global, nest, index.ok_or_else(gone)?))
    }

    fn contains(&mut self, which: &Argument, member: &Argument) -> Result<bool, Error> {
        let (global, nest, index) = self.find_loop(which)?;
        let module = self.cx.module();
        let thing = member.thing("a block or a value", module, Some)?;
        Ok(
            matches!(thing, Thing::Local(owner, value) if owner == global
            && block_of(module.function(global), value).is_some_and(|it| nest.all()[index].contains(it))),
        )
    }

    fn dominates(&mut self, upper: &Argument, lower: &Argument) -> Result<bool, Error> {
        let module = self.cx.module();
        let (global, lower) = lower.local(module)?;
        let Thing::Local(owner, upper) = upper.thing("a block or a value", module, Some)? else {
            return Ok(true);
        };
        require_in(Body::of(module, global), owner, upper)?;
        let tree = self.analysis::<Dominators>(global)?;
        let function = self.cx.module().function(global);
        Ok(
            match (block_of(function, upper), block_of(function, lower)) {
                (None, _) => true,
                (_, None) => false,
                (Some(above), Some(below)) => match (upper, lower) {
                    (Value::Inst(first), Value::Inst(second)) if above == below => {
                        function.comes_before(first, second)
                    }
                    (Value::Inst(_), _) if above == below => false,
                    _ => tree.dominates(above, below),
                },
            },
        )
    }

    /// The analysis with this name, of the module as it is now.
    fn oracle(&self, name: Argument) -> Result<Option<Rc<dyn Oracle>>, Error> {
        let (module, analyses) = (self.cx.module(), self.cx.analyses());
        if matches!(name, Argument::None) {
            return Ok(None);
        }
        let name = name.text(module)?;
        let unknown = |_| {
            Error::Value(format!(
                "there is no analysis {name:?}; choose \"steensgaard\", \"andersen\" or \"dsa\""
            ))
        };
        let kind: OracleKind = name.parse().map_err(unknown)?;
        match analyses.of_module::<Validity>(module).0.first() {
            Some(fault) => Err(Error::Runtime(format!(
                "{name} needs valid IR, but {}",
                fault.message
            ))),
            None => Ok(Some(kind.run(module, analyses))),
        }
    }

    fn may_reach(
        &mut self,
        how: &str,
        subject: &Argument,
        access: &Argument,
        analysis: Argument,
    ) -> Result<bool, Error> {
        let module = self.cx.module();
        let (global, inst) = subject.inst(module)?;
        let function = Body::of(module, global);
        let location = |access: &Argument| {
            let (owner, inst) = access.inst(module).map_err(|error| match error {
                Error::Type(_) => access.is_not("a load or a store", module),
                erased => erased,
            })?;
            require_in(function, owner, inst.into())?;
            Location::of(&function, inst).ok_or_else(|| access.is_not("a load or a store", module))
        };
        let place = location(access)?;
        let helped = self
            .oracle(analysis)?
            .map(|it| Aliases::new(global).with_oracles(vec![it]));
        self.aliases.take_if(|(known, _)| *known != global);
        let (_, aliases) = (self.aliases).get_or_insert_with(|| (global, Aliases::new(global)));
        let aliases = helped.as_ref().unwrap_or(aliases);
        Ok(match how {
            "may_write" => aliases.may_write(module, inst, &place),
            "may_read" => aliases.may_read(module, inst, &place),
            _ => aliases.may_overlap(module, &location(subject)?, &place),
        })
    }
}

/// `None` for a parameter.
fn block_of(function: &Function, local: Value) -> Option<Block> {
    (local.as_block()).or(local.as_inst().map(|inst| function.block_of(inst)))
}

/// Constants keep no list of their uses, so this goes through the whole module.
pub fn users_of_constant(module: &Module, constant: Const) -> Vec<Thing> {
    let users = module.functions().flat_map(|(global, function)| {
        let insts = function.all_insts();
        let users = insts.filter(move |&inst| function.operands(inst).contains(&constant.into()));
        users.map(move |inst| Thing::of(global, inst))
    });
    users.collect()
}

fn fold(module: &Module, subject: &Argument, given: Argument) -> Answer {
    let Ok((global, inst)) = subject.inst(module) else {
        let thing = subject.thing("a value", module, Some)?;
        let is_constant = matches!(thing, Thing::Constant(_));
        return Ok(if is_constant {
            Reply::Thing(thing)
        } else {
            Reply::none()
        });
    };
    let function = Body::of(module, global);
    let mut data = function.inst(inst).clone();
    if data.op.is_terminator() || data.op == Op::Phi {
        return Ok(Reply::none());
    }
    if !matches!(given, Argument::None) {
        let (places, given) = (operand_places(&function, inst), given.list(module)?);
        if places.len() != given.len() {
            let (has, got) = (places.len(), given.len());
            return Err(Error::Value(format!(
                "it has {has} operands, and got {got}"
            )));
        }
        for (place, operand) in places.into_iter().zip(given) {
            let old = data.operands[place];
            let new = operand.operand(function, function.type_of(old))?;
            // Some constants, such as a field's number or a callee, are part of what the operation is.
            if old.as_const().is_some()
                && new != old
                && matches!(data.op, Op::Gep(_) | Op::Call(_) | Op::ShuffleVector)
            {
                return Err(Error::Value(format!(
                    "a constant operand of `{}` must be given as it is",
                    data.op.mnemonic()
                )));
            }
            data.operands[place] = new;
        }
    }
    let constants: Option<Vec<Const>> = data.operands.iter().map(|it| it.as_const()).collect();

    let folded = constants.and_then(|constants| {
        semantics::fold_in(module, global, data.op, data.flags, data.ty, &constants)
    });
    Ok(Reply::maybe(global, folded))
}

fn constant(module: &Module, ty: &str, value: &Argument) -> Answer {
    let parsed = text::read_type(module, ty).map_err(|complaint| unreadable(ty, &complaint))?;
    let constant = match value {
        Argument::Text(text) => text::read_constant(module, parsed, text)
            .map_err(|complaint| unreadable(text, &complaint))?,
        number => number.number(module, parsed)?,
    };
    Ok(Reply::Thing(Thing::Constant(constant)))
}
