//! Fresh numbers for a module that is written out. They depend only on the order of things in the
//! module, and follow LLVM's rules, so that clang's output comes back much as it went in.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::in_print_order;
use super::metadata::is_always_in_place;
use crate::ir::*;

pub struct Numbering<'a> {
    module: &'a Module,
    globals: FxHashMap<Global, Name>,
    /// Those of the function that is being written.
    locals: Locals,
    /// Those of each function that a `blockaddress` has named.
    addressed: FxHashMap<Global, Locals>,
    groups: IndexSet<AttrSet, FxBuildHasher>,
    nodes: IndexSet<MetaNode, FxBuildHasher>,
}

#[derive(Default)]
struct Locals {
    args: SecondaryMap<Arg, Option<Name>>,
    blocks: SecondaryMap<Block, Option<Name>>,
    insts: SecondaryMap<Inst, Option<Name>>,
}

impl Locals {
    fn new(function: &Function) -> Self {
        let mut locals = Self::default();
        let unnamed = function
            .locals()
            .filter(|&value| matches!(function.name(value).kind(), NameKind::Number(_)));
        for (value, number) in unnamed.zip(0..) {
            let name = Some(Name::number(number));
            match value {
                Value::Arg(arg) => locals.args[arg] = name,
                Value::Block(block) => locals.blocks[block] = name,
                Value::Inst(inst) => locals.insts[inst] = name,
                Value::Const(_) => {}
            }
        }
        locals
    }

    /// An erased value has no number.
    fn get(&self, value: Value) -> Name {
        let found = match value {
            Value::Arg(arg) => self.args[arg],
            Value::Block(block) => self.blocks[block],
            Value::Inst(inst) => self.insts[inst],
            Value::Const(_) => None,
        };
        found.unwrap_or(Name::NONE)
    }
}

impl<'a> Numbering<'a> {
    pub fn new(module: &'a Module) -> Self {
        let globals = in_print_order(module);
        let unnamed = globals
            .iter()
            .copied()
            .filter(|&global| module.header(global).name.symbol().is_none());
        let mut numbering = Self {
            module,
            globals: unnamed.zip((0..).map(Name::number)).collect(),
            locals: Locals::default(),
            addressed: FxHashMap::default(),
            groups: IndexSet::default(),
            nodes: IndexSet::default(),
        };
        globals
            .iter()
            .for_each(|&global| numbering.number_header(global));
        for &node in module
            .preamble()
            .named_metadata
            .iter()
            .flat_map(|(_, nodes)| nodes)
        {
            numbering.node(node);
        }
        numbering
    }

    /// What headers refer to gets its number before anything in a body does.
    fn number_header(&mut self, global: Global) {
        let header = self.module.header(global);
        let mut group = self.module.function_attrs(global);
        if let GlobalKind::Variable { attrs, .. } = header.kind {
            group = attrs;
            for &(_, node) in self.module.pool().attachment_list(header.attachments) {
                self.node(node);
            }
        }
        if group != AttrSet::EMPTY {
            self.group(group);
        }
    }

    pub fn enter(&mut self, function: &Function) {
        self.locals = Locals::new(function);
    }

    pub fn local(&self, value: Value) -> Name {
        self.locals.get(value)
    }

    pub fn addressed_block(&mut self, function: Global, block: Block) -> Name {
        let locals = self
            .addressed
            .entry(function)
            .or_insert_with(|| Locals::new(self.module.function(function)));
        locals.get(block.into())
    }

    pub fn global(&self, global: Global) -> Name {
        self.globals.get(&global).copied().unwrap_or(Name::NONE)
    }

    pub fn group(&mut self, group: AttrSet) -> u32 {
        self.groups.insert_full(group).0 as u32
    }

    pub fn groups(&self) -> Vec<(u32, AttrSet)> {
        (0..).zip(self.groups.iter().copied()).collect()
    }

    /// Numbers a node and, depth first, all that it reaches. One that is written in place gets none.
    pub fn node(&mut self, root: MetaNode) -> Option<u32> {
        if let Some(number) = self.nodes.get_index_of(&root) {
            return Some(number as u32);
        }
        let pool = self.module.pool();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if !is_always_in_place(pool, node) && self.nodes.insert(node) {
                let fields = pool.node_data(node).fields.iter().rev();
                pending.extend(fields.filter_map(|&(_, field)| match field {
                    Meta::Node(inner) => Some(inner),
                    _ => None,
                }));
            }
        }
        self.nodes.get_index_of(&root).map(|number| number as u32)
    }

    pub fn node_with_number(&self, number: usize) -> Option<MetaNode> {
        self.nodes.get_index(number).copied()
    }
}
