//! The attributes of a script's objects. `passwalk.py` says what each means.

use super::api;
use super::edits::operand_places;
use super::questions::users_of_constant;
use super::turn::Turn;
use super::wire::{Answer, Argument, Error, Reply, Thing};
use crate::analysis::effects;
use crate::analysis::frequency::Frequencies;
use crate::analysis::frontier::Frontiers;
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::post_dominators::PostDominators;
use crate::ir::*;
use crate::passes::scalar::memory::is_promotable;
use crate::target::{self, Target};
use crate::text::view;

/// `None` if there is no attribute of that name.
type Found = Result<Option<Reply>, Error>;

impl Turn<'_, '_> {
    pub fn attribute(&mut self, name: &str, owner: &Argument) -> Answer {
        let module = self.cx.module();
        let &Argument::Thing(thing) = owner else {
            return Err(owner.is_not("one of Passwalk's objects", module));
        };
        match (name, thing.class()) {
            ("name", _) => return Ok(Reply::plain(thing.name(module))),
            ("is_erased", "Block" | "Value") => return Ok(Reply::plain(!thing.exists(module))),
            (
                "type" | "width" | "opcode" | "is_instruction" | "is_parameter" | "is_constant",
                _,
            ) => {}
            _ => drop(thing.require_existing(module)?),
        }
        let found = match thing {
            Thing::Module => of_module(module, name),
            Thing::Function(global) => self.of_function(global, name)?,
            Thing::Local(global, Value::Block(block)) => self.of_block(global, block, name)?,
            Thing::Loop(..) => self.of_loop(owner, name)?,
            Thing::Local(global, value) => {
                let function = Body::of(module, global);
                let target = self.cx.environment().target;
                let of_inst = value
                    .as_inst()
                    .and_then(|it| of_inst(function, it, target, name));
                of_inst.or_else(|| of_local(function, value, name))
            }
            Thing::Constant(constant) => of_constant(module, constant, name),
        };
        let found = found.or_else(|| not_applying(name).filter(|_| thing.class() == "Value"));
        found.ok_or_else(|| Error::Attribute(api::no_such_attribute(thing.class(), name)))
    }

    fn of_function(&mut self, global: Global, name: &str) -> Found {
        let module = self.cx.module();
        let (pool, body) = (module.pool(), module.body(global));
        let bodies = body.into_iter();
        Ok(Some(match name {
            "module" => Reply::Thing(Thing::Module),
            "parameters" => Reply::locals(global, bodies.flat_map(Function::args)),
            "return_type" => {
                let signature = module.header(global).signature();
                Reply::plain(signature.map(|it| shown(pool, pool.signature_type(it).result)))
            }
            "blocks" => Reply::locals(global, bodies.flat_map(Function::blocks)),
            "entry" => Reply::maybe(global, body.and_then(Function::entry)),
            "instructions" => Reply::locals(global, bodies.flat_map(Function::all_insts)),
            "users" => Reply::Things(users_of_constant(module, module.address(global))),
            "is_internal" => Reply::plain(module.header(global).linkage.is_local()),
            "cost" => {
                let target = self.cx.environment().target;
                Reply::plain(body.map_or(0, |it| target::function_cost(target, module, it)))
            }
            "reverse_postorder" | "loops" if body.is_none() => Reply::Things(Vec::new()),
            "reverse_postorder" => {
                let tree = self.analysis::<Dominators>(global)?;
                Reply::locals(global, tree.reverse_postorder().iter().copied())
            }
            "loops" => {
                let nest = self.analysis::<Loops>(global)?;
                let inner_first = nest.all().iter().rev();
                Reply::Things(
                    inner_first
                        .map(|it| Thing::Loop(global, it.header))
                        .collect(),
                )
            }
            _ => return Ok(None),
        }))
    }

    fn of_block(&mut self, global: Global, block: Block, name: &str) -> Found {
        let module = self.cx.module();
        let function = module.function(global);
        let profile = self
            .cx
            .profiles()
            .fullest()
            .and_then(|it| it.of(module, global));
        let listed = |blocks: &[Block]| Reply::locals(global, blocks.iter().copied());
        Ok(Some(match name {
            "function" => Reply::Thing(Thing::Function(global)),
            "instructions" => Reply::locals(global, function.insts(block)),
            "phis" => Reply::locals(global, function.phis(block)),
            "terminator" => Reply::maybe(global, function.terminator(block)),
            "predecessors" => Reply::locals(global, function.predecessors(block)),
            "successors" => Reply::locals(global, function.successors(block)),
            "is_reachable" => {
                Reply::plain(self.analysis::<Dominators>(global)?.is_reachable(block))
            }
            "dominator" => Reply::maybe(global, self.analysis::<Dominators>(global)?.parent(block)),
            "children" => listed(self.analysis::<Dominators>(global)?.children(block)),
            "frontier" => listed(self.analysis::<Frontiers>(global)?.of(block)),
            "post_dominator" => Reply::maybe(
                global,
                self.analysis::<PostDominators>(global)?.parent(block),
            ),
            "loop" => loop_or_none(global, self.analysis::<Loops>(global)?.around(block)),
            "frequency" => Reply::float(self.analysis::<Frequencies>(global)?.of(block).per_call),
            "count" => match profile {
                Some(profile) => Reply::plain(profile.block_count(block)),
                None => Reply::plain(self.analysis::<Frequencies>(global)?.count(block)),
            },
            "edge_counts" => match profile.and_then(|it| it.edge_counts(block)) {
                Some(counts) => Reply::Tuple(counts.iter().map(Reply::plain).collect()),
                None => Reply::none(),
            },
            _ => return Ok(None),
        }))
    }

    fn of_loop(&mut self, owner: &Argument, name: &str) -> Found {
        let (global, nest, index) = self.find_loop(owner)?;
        let (current, function) = (&nest.all()[index], self.cx.module().function(global));
        Ok(Some(match name {
            "header" => Reply::local(global, current.header),
            "blocks" => Reply::locals(global, current.blocks.iter().copied()),
            "instructions" => Reply::locals(global, current.insts(function)),
            "preheader" => Reply::maybe(global, current.preheader(function)),
            "latches" => Reply::locals(global, current.latches(function)),
            "exits" => Reply::locals(global, current.exits(function)),
            "parent" => loop_or_none(global, current.parent.map(|it| &nest.all()[it])),
            "depth" => Reply::plain(current.depth),
            _ => return Ok(None),
        }))
    }
}

fn loop_or_none(global: Global, found: Option<&Loop>) -> Reply {
    found.map_or_else(Reply::none, |it| {
        Reply::Thing(Thing::Loop(global, it.header))
    })
}

fn shown(pool: &Pool, ty: Type) -> String {
    pool.show_type(ty).to_string()
}

fn of_module(module: &Module, name: &str) -> Option<Reply> {
    let is_variable = |&it: &Global| matches!(module.header(it).kind, GlobalKind::Variable { .. });
    let globals: Vec<Global> = match name {
        "functions" => module.functions().map(|(global, _)| global).collect(),
        "variables" => module.globals().filter(is_variable).collect(),
        _ => return None,
    };
    let things = globals.into_iter().map(|it| Thing::of_global(module, it));
    Some(Reply::Things(things.collect()))
}

fn of_type(pool: &Pool, ty: Type, name: &str) -> Option<Reply> {
    match name {
        "type" => Some(Reply::plain(shown(pool, ty))),
        "width" => Some(Reply::plain(
            (pool.int_bits(ty)).or(pool.float_kind(ty).map(FloatKind::bits)),
        )),
        _ => None,
    }
}

fn of_constant(module: &Module, constant: Const, name: &str) -> Option<Reply> {
    let pool = module.pool();
    let (ty, global) = (pool.const_type(constant), pool.as_global(constant));
    Some(match name {
        "is_constant" => Reply::plain(true),
        "text" => Reply::plain(match global {
            Some(global) => view::header(module, global),
            None => format!("{} {}", shown(pool, ty), view::constant(module, constant)),
        }),
        "value" => match *pool.const_kind(constant) {
            ConstKind::Float(bits) => {
                Reply::float(semantics::float::to_f64(pool.float_kind(ty)?, bits))
            }
            _ if ty == Type::I1 => Reply::plain(pool.as_int(constant)),
            _ => Reply::plain(pool.as_signed(constant)),
        },
        "is_undefined" => Reply::plain(pool.is_undef_or_poison(constant)),
        "unsigned" => Reply::plain(pool.as_int(constant)),
        "users" => Reply::Things(users_of_constant(module, constant)),
        "is_read_only" => Reply::plain(module.fixed_contents(global?).is_some()),
        "initializer" => match module.header(global?).kind {
            GlobalKind::Variable { initializer, .. } => Reply::Thing(Thing::Constant(initializer?)),
            _ => return None,
        },
        _ => return of_type(pool, ty, name),
    })
}

/// What an instruction and a parameter have alike.
fn of_local(function: Body, value: Value, name: &str) -> Option<Reply> {
    let (global, ty) = (function.global(), function.type_of(value));
    Some(match name {
        "is_instruction" => Reply::plain(value.as_inst().is_some()),
        "is_parameter" => Reply::plain(value.as_inst().is_none()),
        "text" => Reply::plain(format!(
            "{} {}",
            shown(function.pool(), ty),
            function.spell(value)
        )),
        "function" => Reply::Thing(Thing::Function(global)),
        "users" => {
            let users: indexmap::IndexSet<Inst, rustc_hash::FxBuildHasher> =
                function.users(value).collect();
            Reply::locals(global, users)
        }
        _ => return of_type(function.pool(), ty, name),
    })
}

fn of_inst(function: Body, inst: Inst, target: Target, name: &str) -> Option<Reply> {
    let (global, module, op) = (function.global(), function.module, function.op(inst));
    Some(match name {
        "text" => Reply::plain(view::inst(module, &function, inst).trim()),
        "opcode" => Reply::plain(op.mnemonic()),
        "operands" => {
            let places = operand_places(&function, inst).into_iter();
            Reply::locals(global, places.map(|place| function.operand(inst, place)))
        }
        "predicate" => Reply::plain(predicate(op)),
        "flags" => Reply::Tuple(flag_names(function.flags(inst)).map(Reply::plain).collect()),
        "operation" => Reply::plain(operation(function, inst)),
        "element_type" => Reply::plain(shown(function.pool(), element_type(op)?)),
        "address" => Reply::local(global, LoadOrStore::of(&function, inst)?.address),
        "stored" => Reply::local(global, Store::of(&function, inst)?.value),
        "callee" => match Thing::of_global(module, function.callee(inst)?) {
            callee @ Thing::Function(_) => Reply::Thing(callee),
            _ => return None,
        },
        "arguments" => Reply::locals(global, function.arguments(inst).iter().copied()),
        "incoming" if op == Op::Phi => {
            let pair = |(value, block)| Reply::locals(global, [value, Value::Block(block)]);
            Reply::Tuple(function.incoming(inst).map(pair).collect())
        }
        "block" => Reply::local(global, function.block_of(inst)),
        "next" => Reply::maybe(global, function.next_inst(inst)),
        "previous" => Reply::maybe(global, function.previous_inst(inst)),
        "is_variable" => {
            Reply::plain(matches!(op, Op::Alloca(..)) && is_promotable(function, inst))
        }
        "is_terminator" => Reply::plain(op.is_terminator()),
        "is_commutative" => Reply::plain(match op {
            Op::Binary(op) => op.is_commutative(),
            Op::ICmp(predicate) => predicate == predicate.swapped(),
            _ => false,
        }),
        "has_side_effects" => Reply::plain(!effects::is_removable(function, inst)),
        "reads_memory" => Reply::plain(effects::of(function, inst).reads()),
        "writes_memory" => Reply::plain(effects::of(function, inst).writes()),
        "can_speculate" => Reply::plain(effects::can_speculate(function, inst)),
        "cost" => Reply::plain(target::cost(target, module, &function, inst)),
        _ => return None,
    })
}

/// What a value says for an attribute that is about another kind of value.
fn not_applying(name: &str) -> Option<Reply> {
    thread_local!(static ENTRIES: Vec<api::ApiEntry> = api::entries());
    ENTRIES.with(|entries| {
        let is_it = |it: &&api::ApiEntry| it.name == name && it.owner.as_deref() == Some("Value");
        Some(match &*entries.iter().find(is_it)?.signature {
            ": bool" => Reply::plain(false),
            ": int" => Reply::plain(0),
            tuple if tuple.starts_with(": tuple") => Reply::Things(Vec::new()),
            _ => Reply::none(),
        })
    })
}

fn predicate(op: Op) -> Option<&'static str> {
    match op {
        Op::ICmp(predicate) => Some(predicate.into()),
        Op::FCmp(predicate) => Some(predicate.into()),
        _ => None,
    }
}

fn element_type(op: Op) -> Option<Type> {
    match op {
        Op::Alloca(ty, _) | Op::Gep(ty) => Some(ty),
        _ => None,
    }
}

fn flag_names(flags: Flags) -> impl Iterator<Item = String> {
    // `inbounds` implies `nusw`, which the text then leaves out.
    let implied = if flags.contains(Flags::INBOUNDS) {
        Flags::NUSW
    } else {
        Flags::empty()
    };
    (flags - implied)
        .iter_names()
        .map(|(name, _)| name.to_lowercase())
}

fn operation(function: Body, inst: Inst) -> String {
    let (op, pool) = (function.op(inst), function.pool());
    let mut words = vec![op.mnemonic().to_owned()];
    words.extend(flag_names(function.flags(inst)));
    words.extend(predicate(op).map(str::to_owned));
    words.extend(element_type(op).map(|ty| shown(pool, ty)));
    if let Op::ExtractValue(indices) | Op::InsertValue(indices) = op {
        words.extend(pool.path(indices).iter().map(u32::to_string));
    }
    words.push(shown(pool, function.type_of(inst)));
    words.join(" ")
}
