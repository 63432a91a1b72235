//! Lowering: from the typed tree to IR that reads like `clang -O0 -fno-discard-value-names`.
//!
//! Every variable lives in memory, and passes do the rest. A `static` or `inline` definition is
//! lowered only once something refers to it, so headers cost nothing.

mod abi;
mod assembly;
mod calls;
mod conditions;
mod conversions;
mod data;
mod emit;
mod functions;
mod globals;
mod initializers;
mod overflow;
mod places;
mod statements;
mod tags;
mod types;
mod values;
mod varargs;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::emit::Frame;
use self::places::Place;
use self::tags::Typing;
use super::diagnostics::Diagnostics;
use super::tree::*;
use super::types::{Bits, Length, Member, Prototype, Record, Shape, Ty, Types};
use crate::ir::*;
use crate::text::escaped;

pub const DATA_LAYOUT: &str =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const TRIPLE: &str = "x86_64-pc-linux-gnu";

/// With `is_one_of_several`, a variable with no initializer is `common`, so that other files may
/// have it too, as old programs expect.
pub fn lower(
    unit: &Unit,
    file_name: &str,
    is_one_of_several: bool,
    diagnostics: &mut Diagnostics,
) -> Module {
    let pool = Pool::new(DataLayout::parse(DATA_LAYOUT).expect("the layout is well formed"));
    let mut lowering = Lowering {
        unit,
        types: &unit.types,
        diagnostics,
        is_one_of_several,
        module: Module::new(pool.clone()),
        pool: &pool,
        records: FxHashMap::default(),
        type_nodes: FxHashMap::default(),
        named_types: Vec::new(),
        globals: FxHashMap::default(),
        twins: FxHashMap::default(),
        name_counts: FxHashMap::default(),
        placed: BTreeMap::new(),
        strings: FxHashMap::default(),
        waiting: VecDeque::new(),
        frame: Frame::default(),
        span: Span::default(),
    };
    lowering.definitions();
    let named_types = std::mem::take(&mut lowering.named_types);
    lowering.editor().edit_preamble(|preamble| {
        preamble.source_filename = Some(pool.symbol(&escaped(file_name)));
        preamble.data_layout = Some(pool.symbol(DATA_LAYOUT));
        preamble.triple = Some(pool.symbol(TRIPLE));
        preamble.named_types = named_types;
    });
    lowering.module
}

struct Lowering<'u, 'a> {
    unit: &'u Unit<'a>,
    types: &'u Types,
    diagnostics: &'u mut Diagnostics,
    is_one_of_several: bool,
    module: Module,
    pool: &'u Pool,
    records: FxHashMap<Ty, Rc<types::LoweredRecord>>,
    /// What `!tbaa` calls each type.
    type_nodes: FxHashMap<Ty, MetaNode>,
    named_types: Vec<Type>,
    globals: FxHashMap<ObjectId, Global>,
    /// With `asm("name")`, two objects can be one symbol. Each of those, with the one that stands for it.
    twins: FxHashMap<ObjectId, ObjectId>,
    /// How many private globals have asked for each name.
    name_counts: FxHashMap<String, u32>,
    /// Keeps globals in the order of the file, whichever is needed first.
    placed: BTreeMap<(usize, usize), Global>,
    strings: FxHashMap<Const, Global>,
    /// The objects that have been referred to, and are not lowered yet.
    waiting: VecDeque<ObjectId>,
    frame: Frame,
    /// The source of what is being lowered.
    span: Span,
}

impl Lowering<'_, '_> {
    fn editor(&mut self) -> Editor<&mut Module> {
        Editor::new(&mut self.module, self.frame.function)
    }

    /// What `lower` makes comes from `span`.
    fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = lower(self);
        self.span = outer;
        result
    }

    fn size(&self, ty: Ty) -> u64 {
        self.types.size(ty).unwrap_or(0)
    }

    fn align(&self, ty: Ty) -> Align {
        alignment(self.types.align(ty))
    }

    fn int(&self, ty: Type, value: impl Into<i128>) -> Value {
        self.pool.int(ty, value.into()).into()
    }

    fn attr_set(&self, words: &[&str]) -> AttrSet {
        words.iter().fold(AttrSet::EMPTY, |set, word| {
            let value = match *word {
                // LLVM 22 knows it only in quotes.
                "nooutline" => AttrValue::Quoted(self.pool.symbol("")),
                _ => AttrValue::None,
            };
            self.pool.with_attr(set, word, value)
        })
    }
}

fn alignment(bytes: u64) -> Align {
    Align::new(bytes).unwrap_or(Align::BYTE)
}
