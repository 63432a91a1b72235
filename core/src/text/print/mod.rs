//! Writes IR as LLVM does. It copes with invalid IR, which sub-steps and hand edits produce.

mod constants;
mod globals;
mod instructions;
mod metadata;
mod numbering;

use std::fmt::{Display, Write};

pub use self::metadata::is_in_view;
use self::numbering::Numbering;

use crate::ir::*;

/// The whole module, for LLVM to read. Unnamed values, metadata and attribute groups are numbered
/// afresh, and metadata and groups that nothing refers to are left out.
pub fn print(module: &Module) -> String {
    print_with_numbers(module).0
}

pub(super) fn print_with_numbers(module: &Module) -> (String, Numbering<'_>) {
    const BYTES_PER_INSTRUCTION: usize = 64;
    let out = String::with_capacity(module.size() as usize * BYTES_PER_INSTRUCTION);
    let mut writer = Writer {
        out,
        numbering: Some(Numbering::new(module)),
        ..Writer::for_view(module)
    };
    writer.module();
    (writer.out, writer.numbering.expect("it was given one"))
}

/// Each function that has a body, as [`print`] writes it.
pub fn print_functions(module: &Module) -> Vec<(Global, String)> {
    let mut writer = Writer {
        numbering: Some(Numbering::new(module)),
        ..Writer::for_view(module)
    };
    let print = |(global, _)| {
        writer.global(global);
        (global, std::mem::take(&mut writer.out))
    };
    module.functions().map(print).collect()
}

/// The globals in LLVM's order: variables, aliases, ifuncs, functions.
fn in_print_order(module: &Module) -> Vec<Global> {
    let mut globals: Vec<Global> = module.globals().collect();
    globals.sort_by_cached_key(|&global| section_of(module.header(global)));
    globals
}

fn section_of(header: &Header) -> u8 {
    match header.kind {
        GlobalKind::Variable { .. } => 0,
        GlobalKind::Alias { .. } => 1,
        GlobalKind::IFunc { .. } => 2,
        GlobalKind::Function { .. } => 3,
    }
}

pub struct Writer<'a> {
    module: &'a Module,
    pool: &'a Pool,
    out: String,
    /// New numbers for everything unnamed. The view has none: there, things keep their own.
    numbering: Option<Numbering<'a>>,
    /// The metadata nodes that are being written in place, outermost first.
    open_nodes: Vec<MetaNode>,
    /// The target keeps code outside address space 0, so every function and call names its space.
    has_separate_code_space: bool,
}

impl<'a> Writer<'a> {
    pub fn for_view(module: &'a Module) -> Self {
        let pool = module.pool();
        let has_separate_code_space = pool.layout().spaces.code != 0;
        Self {
            module,
            pool,
            out: String::new(),
            numbering: None,
            open_nodes: Vec::new(),
            has_separate_code_space,
        }
    }

    pub fn finish(self) -> String {
        self.out
    }

    fn module(&mut self) {
        self.preamble();
        let mut previous_section = None;
        for global in in_print_order(self.module) {
            let header = self.module.header(global);
            if header.signature().is_some() || previous_section != Some(section_of(header)) {
                self.blank_line();
            }
            previous_section = Some(section_of(header));
            self.global(global);
        }
        let groups = self
            .numbering
            .as_ref()
            .map(Numbering::groups)
            .unwrap_or_default();
        self.attribute_groups(&groups);
        self.named_metadata();
        self.numbered_nodes();
    }

    fn global(&mut self, global: Global) {
        let body = self.module.body(global);
        if let (Some(numbering), Some(function)) = (&mut self.numbering, body) {
            numbering.enter(function);
        }
        self.attribute_comment(self.module.function_attrs(global));
        self.header(global);
        self.put("\n");
        if let Some(function) = body {
            function
                .blocks()
                .for_each(|block| self.block(function, block));
            self.put("}\n");
        }
    }

    fn block(&mut self, function: &Function, block: Block) {
        let is_entry = function.entry() == Some(block);
        if !is_entry {
            self.put("\n");
        }
        if !is_entry || function.name(block).symbol().is_some() {
            self.label(function, block);
            self.put("\n");
        }
        for inst in function.insts_and_records(block) {
            self.put(if function.op(inst).is_debug() {
                "    "
            } else {
                "  "
            });
            self.inst(function, inst);
            self.put("\n");
        }
    }

    pub fn label(&mut self, function: &Function, block: Block) {
        /// The comment begins in column 50.
        const TO_COMMENT: &str = "                                                  ";
        let start = self.out.len();
        self.local_name("", function, block.into());
        self.put(":");
        let has_predecessors = function.predecessors(block).next().is_some();
        if !has_predecessors && function.entry() == Some(block) {
            return;
        }
        let padding = TO_COMMENT
            .len()
            .saturating_sub(self.out.len() - start)
            .max(1);
        self.put(&TO_COMMENT[..padding]);
        self.put(if has_predecessors {
            "; preds = "
        } else {
            "; No predecessors!"
        });
        self.list(function.predecessors(block).rev(), |writer, source| {
            writer.value(function, source.into())
        });
    }

    // The smallest pieces.

    #[inline]
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn show(&mut self, item: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{item}");
    }

    /// Most of the output is small numbers, which this writes faster than the formatter does.
    fn number(&mut self, number: u64) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.out.push(char::from(b'0' + (number % 10) as u8));
    }

    fn symbol(&mut self, symbol: Symbol) {
        self.put(self.pool.text(symbol));
    }

    fn quoted(&mut self, symbol: Symbol) {
        self.put("\"");
        self.symbol(symbol);
        self.put("\"");
    }

    fn name(&mut self, sigil: &str, name: Name) {
        self.put(sigil);
        match name.kind() {
            NameKind::None => self.put("<badref>"),
            NameKind::Number(number) => self.number(number.into()),
            NameKind::Text(symbol) => match self.pool.text(symbol) {
                text if needs_quotes(text) => self.quoted(symbol),
                text => self.put(text),
            },
        }
    }

    fn local_name(&mut self, sigil: &str, function: &Function, value: Value) {
        match (&self.numbering, function.name(value)) {
            (Some(numbering), name) if name.symbol().is_none() => {
                self.name(sigil, numbering.local(value))
            }
            (_, name) => self.name(sigil, name),
        }
    }

    fn global_name(&mut self, global: Global) {
        match (&self.numbering, self.module.header(global).name) {
            (Some(numbering), name) if name.symbol().is_none() => {
                self.name("@", numbering.global(global))
            }
            (_, name) => self.name("@", name),
        }
    }

    fn ty(&mut self, ty: Type) {
        match *self.pool.kind(ty) {
            TypeKind::Pointer(0) => self.put("ptr"),
            TypeKind::Named(name, _) => self.name("%", name),
            TypeKind::Int(bits) => {
                self.put("i");
                self.number(bits.into());
            }
            _ => self.show(self.pool.show_type(ty)),
        }
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            write(self, item);
        }
    }

    fn blank_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.put("\n");
        }
    }
}
