//! Describes each value of a function by what it computes and where it stands.
//!
//! Links store these digests, so a change to what goes into them loses users' edits.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Digest;
use crate::ir::*;
use crate::text::view;

/// From the general to the particular. The later ones only tell apart values that compute the same.
///
/// | Value | First | Second | Third | Fourth |
/// | --- | --- | --- | --- | --- |
/// | Instruction | Its expression | Its statement | Its block | The statements around |
/// | Stack slot | Its variable's name | How it is used | Its whole name | |
/// | Block | The branches into it and out | Its instructions | | |
pub type Marks = [u32; 4];

/// In the function's order.
pub type MarkTable = IndexMap<Value, Marks, FxBuildHasher>;

/// How far an expression is followed up its operands, and a slot down its users.
const OPERAND_DEPTH: usize = 6;
const USER_DEPTH: usize = 3;

/// Its arguments, blocks and instructions.
pub fn values_of(function: &Function) -> impl Iterator<Item = Value> {
    let of_block =
        |block| std::iter::once(Value::Block(block)).chain(function.insts(block).map(Value::Inst));
    function
        .args()
        .map(Value::Arg)
        .chain(function.blocks().flat_map(of_block))
}

/// The marks of each value that is not `known`. Those that are known count as they were then.
pub fn mark_values(module: &Module, function: &Function, known: &MarkTable) -> MarkTable {
    let values: Vec<Value> = values_of(function).collect();
    let mut marker = Marker {
        function,
        expressions: expressions(module, function, &values, known),
    };
    let blocks = function.blocks().map(|block| {
        let known = known.get(&Value::Block(block)).map(|marks| marks[0]);
        (
            block.into(),
            known.unwrap_or_else(|| marker.branches_of(block)),
        )
    });
    let blocks: Vec<(Value, u32)> = blocks.collect();
    marker.expressions.extend(blocks);

    let mut table = MarkTable::default();
    for arg in function.args() {
        table.insert(arg.into(), [marker.expression(arg), 0, 0, 0]);
    }
    let uses = marker.uses();
    for block in function.blocks() {
        marker.mark_block(block, &uses, &mut table);
    }
    table.retain(|value, _| !known.contains_key(value));
    table
}

/// A global is known by its name. A string literal's name is only a number, so it is known by its text.
pub fn mark_global(module: &Module, global: Global) -> u32 {
    let header = module.header(global);
    let text = match header.kind {
        GlobalKind::Variable {
            is_constant: true,
            initializer: Some(content),
            ..
        } if header.linkage == Linkage::Private => view::constant(module, content),
        _ => module.spell(global),
    };
    Digest::of(&text).finish()
}

/// Each round mixes a value's own digest with those of its operands, so a cycle does no harm.
fn expressions(
    module: &Module,
    function: &Function,
    values: &[Value],
    known: &MarkTable,
) -> FxHashMap<Value, u32> {
    let slots = function.all_insts().filter(|&inst| is_slot(function, inst));
    let slot_names: FxHashSet<&str> = slots.map(|slot| name(function, slot.into())).collect();
    let own: Vec<Digest> = (values.iter())
        .map(|&value| own_digest(module, function, &slot_names, value))
        .collect();
    let mut digests = FxHashMap::default();
    for _ in 0..=OPERAND_DEPTH {
        let mix = |(&value, &own): (&Value, &Digest)| {
            let operands = value
                .as_inst()
                .map_or(&[][..], |inst| function.operands(inst));
            let operands = operands.iter().filter_map(|operand| digests.get(operand));
            let mixed = operands.copied().fold(own, Digest::number).finish();
            (value, known.get(&value).map_or(mixed, |marks| marks[0]))
        };
        digests = values.iter().zip(&own).map(mix).collect();
    }
    digests
}

/// What can be said of a value without looking at others.
fn own_digest(
    module: &Module,
    function: &Function,
    slot_names: &FxHashSet<&str>,
    value: Value,
) -> Digest {
    // A number is put after a name to keep it apart from an earlier one, as in `%add3`.
    let name = name(function, value);
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let inst = match value {
        Value::Inst(inst) => inst,
        Value::Arg(_) if name.is_empty() => return Digest::of(&function.spell(value)),
        Value::Arg(_) => return Digest::of("argument").text(name),
        _ => return Digest::of("block").text(stem),
    };
    if is_slot(function, inst) {
        // With no `%x` beside it, the `1` of `%x1` is the programmer's own.
        return Digest::of("slot").text(if slot_names.contains(stem) {
            stem
        } else {
            name
        });
    }
    let predicate = match function.op(inst) {
        Op::ICmp(predicate) => predicate.into(),
        Op::FCmp(predicate) => predicate.into(),
        _ => "",
    };
    let ty = module.pool().show_type(function.type_of(inst)).to_string();
    let digest = Digest::of(function.op(inst).mnemonic());
    let with_operand = |digest: Digest, operand: &Value| match *operand {
        Value::Const(constant) => match module.pool().as_global(constant) {
            Some(global) => digest.number(mark_global(module, global)),
            None => digest.text(&view::constant(module, constant)),
        },
        _ => digest.text("%"),
    };
    let digest = digest.text(predicate).text(&ty).text(stem);
    function.operands(inst).iter().fold(digest, with_operand)
}

/// Empty for a value that has only a number.
fn name(function: &Function, value: Value) -> &str {
    let symbol = function.name(value).symbol();
    symbol.map_or("", |symbol| function.pool().text(symbol))
}

fn is_slot(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Alloca { .. })
}

struct Marker<'a> {
    function: &'a Function,
    expressions: FxHashMap<Value, u32>,
}

impl Marker<'_> {
    /// After a hand edit, IR may use a value that it does not have.
    fn expression(&self, value: impl Into<Value>) -> u32 {
        self.expressions.get(&value.into()).copied().unwrap_or(0)
    }

    fn branches_of(&self, block: Block) -> u32 {
        let way_in = |edge| {
            let branch = Digest::of("from").number(self.expression(self.function.user(edge)));
            branch
                .number(self.function.operand_index(edge) as u32)
                .finish()
        };
        let way_out = self.function.terminator(block);
        Digest::of("block")
            .number(self.expression(block))
            .number(way_out.map_or(0, |branch| self.expression(branch)))
            .unordered(self.function.incoming_edges(block).map(way_in))
            .finish()
    }

    /// For each instruction, a digest of the expressions that it goes into.
    fn uses(&self) -> FxHashMap<Inst, u32> {
        let mut digests = FxHashMap::default();
        for _ in 0..=USER_DEPTH {
            let mix = |inst| {
                let users = self.function.users(inst);
                let users = users.filter_map(|user| digests.get(&user).copied());
                let own = Digest::of("uses").number(self.expression(inst));
                (inst, own.unordered(users).finish())
            };
            digests = self.function.all_insts().map(mix).collect();
        }
        digests
    }

    /// A statement is a run of instructions up to one whose result nothing uses, such as a store.
    fn mark_block(&self, block: Block, uses: &FxHashMap<Inst, u32>, table: &mut MarkTable) {
        let (function, of_block) = (self.function, self.expression(block));
        let insts: Vec<Inst> = function.insts(block).collect();
        let content = Digest::of("content").unordered(insts.iter().map(|&it| self.expression(it)));
        table.insert(block.into(), [of_block, content.finish(), 0, 0]);

        let ends_statement = |&inst: &Inst| function.is_unused(inst) && !is_slot(function, inst);
        let statements: Vec<&[Inst]> = insts.split_inclusive(ends_statement).collect();
        let of_statement = |index: Option<usize>| {
            let last = index.and_then(|index| statements.get(index)?.last());
            last.map_or(0, |&last| self.expression(last))
        };
        for (index, &statement) in statements.iter().enumerate() {
            let around = Digest::of("around")
                .number(of_statement(index.checked_sub(1)))
                .number(of_statement(Some(index + 1)))
                .finish();
            for &inst in statement {
                let marks = if is_slot(function, inst) {
                    let whole_name = Digest::of(name(function, inst.into())).finish();
                    [self.expression(inst), uses[&inst], whole_name, 0]
                } else {
                    [
                        self.expression(inst),
                        of_statement(Some(index)),
                        of_block,
                        around,
                    ]
                };
                table.insert(inst.into(), marks);
            }
        }
    }
}
