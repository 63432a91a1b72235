//! The `.ll` reader.
//!
//! Anything in a module may refer to what is defined further down. So the reader first skims the
//! text for its top-level items ([`outline`]), and then reads them in the order in which they
//! depend on each other: types, attribute groups, metadata, and last the globals with their bodies.
//! Only the values and blocks of a function are left to be patched once they are defined.
//!
//! An error ends one item or one instruction, and reading goes on with the next.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod edit;
mod globals;
mod hints;
mod instructions;
mod link;
mod memory;
mod mend;
mod metadata;
mod outline;
mod revise;
mod scope;
mod types;
mod upgrade;
mod use_order;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::edit::{read_constant, read_inst, read_operand, read_type};
pub use self::hints::nearest;
use self::link::Unit;
use self::outline::{Item, ItemKind};
pub use self::revise::{Revised, Vocabulary};
use self::scope::Scope;
pub use self::use_order::{ConstantOrder, read_with_use_order, shuffled, uses_as_llvm_reads};
use super::encoding::{ABOUT_BAD_BYTES, BAD_BYTES, fenced_code};
use super::lexer::{Kind, Token, Tokens};
use crate::ir::*;

/// How deeply types, constants and metadata may nest. All code that walks them recurses.
const DEEPEST_NESTING: u32 = 256;
const LARGEST_INPUT: usize = 256 << 20;
/// How many attributes or attachments one thing may have. Their lists are searched from end to end.
const LONGEST_LIST: usize = 1000;
/// Past this many, more complaints only bury the first.
const MOST_COMPLAINTS: usize = 20;

type Parsed<T> = Result<T, Complaint>;

/// A module with its warnings, or else the errors.
pub type Reading = Result<(Module, Vec<Complaint>), Vec<Complaint>>;

#[cfg(test)]
pub fn read(source: &str) -> Reading {
    read_all(&[(source, 0)])
}

/// Reads several files, each with the offset at which its spans begin, and links them.
pub fn read_all(files: &[(&str, u32)]) -> Reading {
    read_and_link(Vec::new(), files)
}

/// As [`read_all`], with modules from another front end to come before the files.
pub fn read_and_link(compiled: Vec<Module>, files: &[(&str, u32)]) -> Reading {
    if files
        .iter()
        .any(|&(text, base)| text.len().saturating_add(base as usize) > LARGEST_INPUT)
    {
        let message = format!(
            "the input is too large: the limit is {} MB",
            LARGEST_INPUT >> 20
        );
        return Err(vec![Complaint::without_place(message)]);
    }
    let names_ir = |language: &str| language.starts_with("ll") || language == "ir";
    let code: Vec<_> = files
        .iter()
        .map(|&(text, base)| (fenced_code(text, names_ir), base))
        .collect();
    for (text, base) in &code {
        require_decoded(text, *base).map_err(|error| vec![error])?;
    }
    let outlines: Vec<Vec<Item>> = code
        .iter()
        .map(|(text, base)| outline::outline(text, *base))
        .collect();
    let layout = match compiled.first() {
        Some(module) => module.pool().layout().clone(),
        None => data_layout(&outlines).map_err(|error| vec![error])?,
    };
    let mut reader = Reader::new(Pool::new(layout));
    if let ([], [only]) = (&compiled[..], &outlines[..]) {
        reader.file(only);
        return reader.finish();
    }
    reader.use_orders.purpose = use_order::Purpose::Linking;
    let mut units: Vec<Unit> = compiled.into_iter().map(Unit::compiled).collect();
    for items in &outlines {
        if let Some(earlier) = units.last() {
            reader.inherit_target(earlier.module());
        }
        reader.file(items);
        units.push(reader.take_unit());
    }
    if reader.errors.is_empty() {
        reader.link(units, &outlines);
    }
    reader.finish()
}

/// Bytes that could not be decoded are harmless only in comments.
fn require_decoded(text: &str, base: u32) -> Parsed<()> {
    if !text.contains(BAD_BYTES) {
        return Ok(());
    }
    let mut tokens = Tokens::new(text, base);
    loop {
        let token = tokens.significant();
        if let Some(offset) = token.text.find(BAD_BYTES) {
            let start = token.start + offset as u32;
            let end = start + BAD_BYTES.len_utf8() as u32;
            return Err(Complaint::new(Span { start, end }, ABOUT_BAD_BYTES));
        } else if token.kind == Kind::End {
            return Ok(());
        }
    }
}

/// The pool needs this before anything can be put into it.
fn data_layout(outlines: &[Vec<Item>]) -> Parsed<DataLayout> {
    let given = |items: &Vec<Item<'_>>| {
        items
            .iter()
            .rev()
            .find_map(Item::data_layout)
            .map(parse_layout)
    };
    outlines
        .iter()
        .find_map(given)
        .unwrap_or_else(|| Ok(DataLayout::default()))
}

fn parse_layout(string: Token) -> Parsed<DataLayout> {
    let malformed = |part| {
        Complaint::new(
            string.span(),
            format!("`{}` has no meaning in a data layout", cut(part)),
        )
    };
    DataLayout::parse(string.text.trim_matches('"')).map_err(malformed)
}

/// The globals that are used and not declared, with their first use.
type Undeclared = IndexMap<Name, (Global, Span), FxBuildHasher>;

struct Reader<'a> {
    pool: Rc<Pool>,
    module: Module,
    preamble: Preamble,
    scope: Scope,
    /// Where each item starts whose name an earlier one has.
    repeated: FxHashSet<u32>,

    tokens: Tokens<'a>,
    token: Token<'a>,
    /// The token before `token`.
    previous: Span,
    nesting: u32,

    /// How deeply each type nests, or 0 if that is not known yet. `None` while structs are being defined.
    type_depths: Option<SecondaryMap<Type, u32>>,
    locals: body::Locals,
    /// The blocks that `blockaddress` constants name in each function, with where they do.
    addressed_blocks: IndexMap<Global, IndexMap<Name, Span, FxBuildHasher>, FxBuildHasher>,
    /// An error for each such block that its function lacks.
    missing_blocks: Vec<Complaint>,
    undeclared: Undeclared,
    use_orders: use_order::UseOrders,
    /// The nodes that are used and not defined, and those that reach them.
    incomplete_nodes: FxHashSet<MetaNode>,
    /// Whether any file has had such nodes.
    has_dropped_metadata: bool,
    /// Whether a constant expression was read that LLVM no longer has.
    has_outdated_expression: bool,

    errors: Vec<Complaint>,
    warnings: Vec<Complaint>,
    /// The kinds of warning that are given only once.
    warned_of: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    fn new(pool: Rc<Pool>) -> Self {
        let mut tokens = Tokens::new("", 0);
        Self {
            module: Module::new(pool.clone()),
            pool,
            preamble: Preamble::default(),
            scope: Scope::default(),
            repeated: FxHashSet::default(),
            token: tokens.any(),
            tokens,
            previous: Span::default(),
            nesting: 0,
            type_depths: None,
            locals: body::Locals::default(),
            addressed_blocks: IndexMap::default(),
            missing_blocks: Vec::new(),
            undeclared: IndexMap::default(),
            use_orders: Default::default(),
            incomplete_nodes: FxHashSet::default(),
            has_dropped_metadata: false,
            has_outdated_expression: false,
            errors: Vec::new(),
            warnings: Vec::new(),
            warned_of: Vec::new(),
        }
    }

    fn file(&mut self, items: &[Item<'a>]) {
        self.declare_names(items);
        self.each(items, ItemKind::Stray, |reader| {
            Err(reader.unexpected_at_top_level())
        });
        self.each(items, ItemKind::Setting, Self::setting);
        self.each(items, ItemKind::Comdat, Self::comdat_definition);
        if !self.type_definitions(items) {
            return;
        }
        self.attribute_groups(items);
        self.metadata_definitions(items);
        self.each(items, ItemKind::Global, Self::global);
        self.each(items, ItemKind::UseOrder, |reader| {
            reader.use_list_order(None)
        });
        self.order_use_lists();
        self.resolve_block_addresses();
        let preamble = std::mem::take(&mut self.preamble);
        self.editor(None).edit_preamble(|empty| *empty = preamble);
    }

    /// Reads each item of one kind. `read` must take the whole item.
    fn each(
        &mut self,
        items: &[Item<'a>],
        kind: ItemKind,
        mut read: impl FnMut(&mut Self) -> Parsed<()>,
    ) {
        for item in items.iter().filter(|item| item.kind == kind) {
            if self.has_given_up() {
                return;
            }
            if self.repeated.contains(&item.start) {
                continue;
            }
            self.begin(item.tokens());
            match read(self) {
                Ok(()) if self.at(Kind::End) => {}
                Ok(()) => self.refuse(self.unexpected_at_top_level()),
                Err(error) => self.refuse(error),
            }
        }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MOST_COMPLAINTS
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        if self.warnings.len() < MOST_COMPLAINTS {
            self.warnings.push(Complaint::new(span, message));
        }
    }

    fn warn_once(&mut self, kind: &'static str, span: Span, message: impl FnOnce() -> String) {
        if !self.warned_of.contains(&kind) {
            self.warned_of.push(kind);
            self.warnings.push(Complaint::new(span, message()));
        }
    }

    fn editor(&mut self, function: Option<Global>) -> Editor<&mut Module> {
        Editor::new(&mut self.module, function)
    }

    fn finish(mut self) -> Reading {
        // After an error, what seems to be missing may only have been skipped.
        if self.errors.is_empty() {
            self.declare_what_was_left_behind();
            self.errors.append(&mut self.missing_blocks);
        }
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.span.start);
            self.errors.dedup();
            self.errors.truncate(MOST_COMPLAINTS);
            return Err(self.errors);
        }
        self.expand_outdated_expressions();
        self.define_missing_comdats();
        self.warnings.sort_by_key(|warning| warning.span.start);
        Ok((self.module, self.warnings))
    }
}
