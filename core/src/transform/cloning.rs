//! Copying blocks, within a function or into another.
//!
//! A [`Template`] is a snapshot of some blocks. Each copy of it fills a [`ValueMap`], which says
//! what became of each block and value of the original.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::effects;
use crate::analysis::loops::BlockSet;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::trace::Step;

/// Metadata that tells one instruction, or one run of it, from all others. A copy would lie.
const IDENTIFYING_METADATA: &[&str] =
    &["alias.scope", "noalias", "llvm.access.group", "DIAssignID"];

#[derive(Default)]
pub struct ValueMap(FxHashMap<Value, Value>);

impl ValueMap {
    pub fn set(&mut self, original: impl Into<Value>, copy: impl Into<Value>) {
        self.0.insert(original.into(), copy.into());
    }

    /// What was not copied stands for itself.
    pub fn get(&self, original: impl Into<Value>) -> Value {
        let original = original.into();
        self.0.get(&original).copied().unwrap_or(original)
    }

    pub fn block(&self, original: Block) -> Block {
        self.get(original).as_block().unwrap_or(original)
    }

    fn has(&self, original: impl Into<Value>) -> bool {
        self.0.contains_key(&original.into())
    }
}

struct BlockTemplate {
    block: Block,
    name: Name,
    span: Span,
    insts: Vec<(Inst, InstData)>,
}

pub struct Template {
    blocks: Vec<BlockTemplate>,
    /// The type of each value that the blocks define.
    defined: FxHashMap<Inst, Type>,
}

/// An operand of a copy that refers to something not copied yet.
struct ForwardReference {
    user: Inst,
    index: usize,
    original: Value,
}

impl Template {
    /// Phi inputs from other blocks are left out: no edge will lead from those to a copy.
    pub fn new(function: Body, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks: Vec<Block> = blocks.into_iter().collect();
        let inside: FxHashSet<Block> = blocks.iter().copied().collect();
        let snapshot = |&block: &Block| BlockTemplate {
            block,
            name: function.name(block),
            span: function.block_span(block),
            insts: function
                .insts_and_records(block)
                .filter(|&inst| !declares_identity(function, inst))
                .map(|inst| (inst, copyable_data(&function, inst, &inside)))
                .collect(),
        };
        let insts = blocks.iter().flat_map(|&block| function.insts(block));
        Self {
            defined: insts.map(|inst| (inst, function.type_of(inst))).collect(),
            blocks: blocks.iter().map(snapshot).collect(),
        }
    }

    /// Adds a copy before the block `before`, and gives its blocks. An instruction that `map`
    /// already has a value for is not copied. `adjust` may alter each of the others, or refuse a
    /// debug record.
    pub fn copy(
        &self,
        step: &mut Step,
        map: &mut ValueMap,
        suffix: &str,
        before: Option<Block>,
        mut adjust: impl FnMut(&mut InstData) -> bool,
    ) -> Vec<Block> {
        let pool = step.pool().clone();
        for original in &self.blocks {
            let copy = step.reserve_block();
            let name = pool.derived_name(original.name, suffix);
            step.place_block(copy, name, original.span, before);
            map.set(original.block, copy);
        }
        let mut forward = Vec::new();
        for original in &self.blocks {
            let end = At::End(map.block(original.block));
            for (inst, data) in &original.insts {
                let mut data = data.clone();
                if !map.has(*inst) && adjust(&mut data) {
                    data.name = pool.derived_name(data.name, suffix);
                    let copy = self.insert_mapped(step, end, data, map, &mut forward);
                    map.set(*inst, copy);
                }
            }
        }
        for reference in forward {
            step.set_operand(reference.user, reference.index, map.get(reference.original));
        }
        self.blocks
            .iter()
            .map(|original| map.block(original.block))
            .collect()
    }

    fn insert_mapped(
        &self,
        step: &mut Step,
        at: At,
        mut data: InstData,
        map: &ValueMap,
        forward: &mut Vec<ForwardReference>,
    ) -> Inst {
        let mut postponed = Vec::new();
        for (index, operand) in data.operands.iter_mut().enumerate() {
            *operand = match *operand {
                Value::Const(_) => continue,
                Value::Inst(inst)
                    if !map.has(inst)
                        && let Some(&ty) = self.defined.get(&inst) =>
                {
                    postponed.push((index, *operand));
                    step.pool().poison(ty).into()
                }
                original => map.get(original),
            };
        }
        let user = step.insert(at, data);
        forward.extend(
            postponed
                .into_iter()
                .map(|(index, original)| ForwardReference {
                    user,
                    index,
                    original,
                }),
        );
        user
    }
}

/// Whether it only serves metadata that a copy does not get.
fn declares_identity(function: Body, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Debug { kind, .. } => kind == DebugKind::Assign,
        _ => declares_scope(function, inst),
    }
}

fn declares_scope(function: Body, inst: Inst) -> bool {
    let callee = function.callee(inst);
    callee.and_then(|callee| Intrinsic::of(function.module, callee))
        == Some(Intrinsic::NoAliasScopeDecl)
}

pub fn declares_any_scope(function: Body, block: Block) -> bool {
    function
        .insts(block)
        .any(|inst| declares_scope(function, inst))
}

/// An alias scope that a loop declares holds for one round. If `copied` declares one, the rounds are
/// about to be cut differently, so the loop's accesses must forget their scopes.
pub fn forget_scopes(step: &mut Step, copied: &[Block], whole_loop: &BlockSet) {
    if copied
        .iter()
        .any(|&block| declares_any_scope(step.body(), block))
    {
        let insts: Vec<Inst> = whole_loop
            .iter()
            .flat_map(|&block| step.insts(block))
            .collect();
        for inst in insts {
            step.set_attachment(inst, "alias.scope", None);
            step.set_attachment(inst, "noalias", None);
        }
    }
}

fn copyable_data(function: &Function, inst: Inst, inside: &FxHashSet<Block>) -> InstData {
    let pool = function.pool();
    let mut data = function.inst(inst).clone();
    if data.op == Op::Phi {
        let inputs = function
            .incoming(inst)
            .filter(|(_, from)| inside.contains(from));
        data.operands = inputs
            .flat_map(|(value, from)| [value, from.into()])
            .collect();
    }
    if data.attachments != Attachments::NONE {
        let mut kept = pool.attachment_list(data.attachments).to_vec();
        kept.retain(|&(kind, _)| !IDENTIFYING_METADATA.contains(&pool.text(kind)));
        data.attachments = pool.attachments(&kept);
    }
    data
}

/// The first instruction that may not have a twin in its own function, if the block has one.
pub fn unique_instruction(function: Body, block: Block) -> Option<Inst> {
    if function.address_taken().contains(&block) {
        return function.insts(block).next();
    }
    function.insts(block).find(|&inst| {
        let has = |key| effects::call_attr(function, inst, key).is_some();
        let is_marker_elsewhere =
            |user| function.block_of(user) != block && effects::is_lifetime_marker(function, user);
        // No phi may choose between tokens, or between slots that a call must be given directly.
        function.type_of(inst) == Type::TOKEN
            || matches!(function.op(inst), Op::Alloca(..))
                && (!function.flags(inst).is_empty()
                    || function.users(inst).any(is_marker_elsewhere))
            || matches!(function.op(inst), Op::IndirectBr | Op::CallBr(_))
            || has("noduplicate")
            || has("convergent")
    })
}
