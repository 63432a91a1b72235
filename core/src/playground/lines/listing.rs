//! The lines of a function or of the module, as a list that is cheap to make: a line's text is
//! printed only if it may have changed, or once it is on the screen.

use std::rc::Rc;

use crate::ir::*;
use crate::passes::poolalloc::runtime_name;
use crate::target::{self, Target};
use crate::text::view;

/// What is printed on a line, or on a few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A line before or after the globals.
    Loose,
    Header(Global),
    /// The empty line above a label.
    Gap(Block),
    Label(Block),
    Inst(Inst),
    ClosingBrace,
}

#[derive(Clone, Debug)]
pub struct ListedLine {
    pub item: Item,
    /// `None` for an item that has not changed.
    pub text: Option<Rc<str>>,
    /// The name of what the line defines.
    pub name: Name,
    /// The name of the block that it is in.
    pub block: Name,
    /// An instruction's place in its block.
    pub index: Option<u32>,
    pub span: Span,
}

impl ListedLine {
    fn new(item: Item) -> Self {
        Self {
            item,
            text: None,
            name: Name::NONE,
            block: Name::NONE,
            index: None,
            span: Span::default(),
        }
    }
}

pub struct Listing<'a> {
    pub module: &'a Module,
    /// `None` lists the module.
    pub function: Option<Global>,
}

impl Listing<'_> {
    /// `may_differ` says which items need their text.
    pub fn lines(&self, may_differ: impl Fn(Item) -> bool) -> Vec<ListedLine> {
        let mut entries = Vec::new();
        let mut add = |entry: ListedLine| {
            if entry.text.is_some()
                || !(may_differ(entry.item) || self.has_several_lines(entry.item))
            {
                return entries.push(entry);
            }
            let text = self.text(entry.item);
            for (number, line) in text.split('\n').enumerate() {
                let name = if number == 0 { entry.name } else { Name::NONE };
                entries.push(ListedLine {
                    text: Some(line.into()),
                    name,
                    ..entry.clone()
                });
            }
        };
        match self.function {
            None => self.list_module(&mut add),
            Some(global) if self.module.contains(global) => self.list_function(global, &mut add),
            Some(_) => {}
        }
        entries
    }

    fn header(&self, global: Global) -> ListedLine {
        ListedLine {
            name: self.module.header(global).name,
            span: self.module.header(global).span,
            ..ListedLine::new(Item::Header(global))
        }
    }

    fn list_module(&self, add: &mut impl FnMut(ListedLine)) {
        let loose = |line: &String| ListedLine {
            text: Some(line.as_str().into()),
            ..ListedLine::new(Item::Loose)
        };
        let (functions, data): (Vec<Global>, Vec<Global>) = self
            .module
            .globals()
            .partition(|&global| self.module.header(global).signature().is_some());
        let is_runtime = |&global: &Global| runtime_name(self.module, global).is_some();
        let (runtime, functions): (Vec<_>, Vec<_>) = functions.into_iter().partition(is_runtime);
        let folded = (!runtime.is_empty()).then(|| {
            let count = runtime.len();
            format!("; The pool allocator's {count} functions are folded away. The function menu has them.")
        });
        let sections: [Vec<ListedLine>; 5] = [
            view::preamble(self.module).iter().map(loose).collect(),
            data.into_iter().map(|global| self.header(global)).collect(),
            functions
                .into_iter()
                .map(|global| self.header(global))
                .collect(),
            folded.iter().map(loose).collect(),
            view::trailer(self.module).iter().map(loose).collect(),
        ];
        for (number, section) in sections
            .into_iter()
            .filter(|section| !section.is_empty())
            .enumerate()
        {
            if number > 0 {
                add(loose(&String::new()));
            }
            section.into_iter().for_each(&mut *add);
        }
    }

    fn list_function(&self, global: Global, add: &mut impl FnMut(ListedLine)) {
        let function = self.module.function(global);
        add(self.header(global));
        for block in function.blocks() {
            let within = |item| ListedLine {
                block: function.name(block),
                ..ListedLine::new(item)
            };
            if function.entry() != Some(block) {
                add(ListedLine::new(Item::Gap(block)));
            }
            add(ListedLine {
                name: function.name(block),
                span: function.block_span(block),
                ..within(Item::Label(block))
            });
            let mut places = 0..;
            for inst in function.insts_and_records(block) {
                let index = if function.op(inst).is_debug() {
                    None
                } else {
                    places.next()
                };
                add(ListedLine {
                    name: function.name(inst),
                    index,
                    span: function.inst(inst).origin.span,
                    ..within(Item::Inst(inst))
                });
            }
        }
        add(ListedLine::new(Item::ClosingBrace));
    }

    fn body(&self) -> &Function {
        self.module
            .function(self.function.expect("only a function has blocks"))
    }

    fn has_several_lines(&self, item: Item) -> bool {
        let Item::Inst(inst) = item else { return false };
        let op = self.body().op(inst);
        op.is_pad() || (op.is_terminator() && !matches!(op, Op::Br | Op::Ret | Op::Unreachable))
    }

    /// An instruction on several lines has its cost on the first.
    pub fn cost(&self, target: Target, entry: &ListedLine) -> Option<u32> {
        let is_continuation = entry
            .text
            .as_ref()
            .is_some_and(|text| text.starts_with("    ") || text.trim() == "]");
        match (entry.item, self.function, entry.index) {
            (Item::Inst(inst), Some(_), Some(_)) if !is_continuation => {
                Some(target::cost(target, self.module, self.body(), inst))
            }
            _ => None,
        }
    }

    pub fn text(&self, item: Item) -> String {
        match item {
            Item::Loose | Item::Gap(_) => String::new(),
            Item::Header(global)
                if self.function.is_none() && self.module.body(global).is_some() =>
            {
                format!("{} … }}", view::header(self.module, global))
            }
            Item::Header(global) => view::header(self.module, global),
            Item::Label(block) => view::label(self.body(), block),
            Item::Inst(inst) => format!("  {}", view::inst(self.module, self.body(), inst)),
            Item::ClosingBrace => "}".to_owned(),
        }
    }
}
