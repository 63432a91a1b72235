//! Metadata nodes, attachments and named metadata.

use super::Writer;
use crate::ir::*;
use crate::text::keywords::OPERAND_LIST;

/// How many nodes deep the view writes those that have no number.
const DEEPEST_IN_PLACE: usize = 4;

/// Whether LLVM writes this node wherever it is used, and never gives it a number.
pub fn is_always_in_place(pool: &Pool, node: MetaNode) -> bool {
    matches!(
        pool.text(pool.node_data(node).kind),
        "DIExpression" | OPERAND_LIST
    )
}

/// The view leaves out the type tags of our own front end. They have no numbers, and written out in
/// place each would be several times as long as its instruction.
pub fn is_in_view(pool: &Pool, kind: &str, node: MetaNode) -> bool {
    kind != "tbaa" || pool.node_data(node).number.is_some()
}

impl Writer<'_> {
    pub fn named_metadata(&mut self) {
        for (index, (name, nodes)) in self.module.preamble().named_metadata.iter().enumerate() {
            if index == 0 {
                self.blank_line();
            }
            self.put("!");
            self.symbol(*name);
            self.put(" = !{");
            self.list(nodes.iter().copied(), Self::node);
            self.put("}\n");
        }
    }

    pub(super) fn numbered_nodes(&mut self) {
        let mut number = 0;
        while let Some(node) = self
            .numbering
            .as_ref()
            .and_then(|numbering| numbering.node_with_number(number))
        {
            if number == 0 {
                self.blank_line();
            }
            self.node(node);
            self.put(" = ");
            self.node_contents(node);
            self.put("\n");
            number += 1;
        }
    }

    /// Writes `!kind !0`, after `separator`.
    pub(super) fn attachment(&mut self, separator: &str, kind: &str, node: MetaNode) {
        self.put(separator);
        self.put("!");
        self.put(kind);
        self.put(" ");
        self.node(node);
    }

    pub(super) fn attachments(&mut self, separator: &str, attachments: Attachments) {
        for &(kind, node) in self.pool.attachment_list(attachments) {
            let kind = self.pool.text(kind);
            if self.numbering.is_some() || is_in_view(self.pool, kind, node) {
                self.attachment(separator, kind, node);
            }
        }
    }

    pub fn node(&mut self, node: MetaNode) {
        let number = match &mut self.numbering {
            Some(numbering) => numbering.node(node),
            None => self
                .pool
                .node_data(node)
                .number
                .filter(|_| !is_always_in_place(self.pool, node)),
        };
        if let Some(number) = number {
            self.put("!");
            self.number(number.into());
        } else if self.open_nodes.len() >= DEEPEST_IN_PLACE || self.open_nodes.contains(&node) {
            self.put("!{...}");
        } else {
            self.open_nodes.push(node);
            self.node_contents(node);
            self.open_nodes.pop();
        }
    }

    pub fn node_contents(&mut self, node: MetaNode) {
        let data = self.pool.node_data(node);
        if data.distinct {
            self.put("distinct ");
        }
        let close = match self.pool.text(data.kind) {
            kind @ ("" | OPERAND_LIST) => {
                self.put(if kind.is_empty() { "!{" } else { "{" });
                "}"
            }
            kind => {
                self.show(format_args!("!{kind}("));
                ")"
            }
        };
        self.list(&data.fields, |writer, &(name, value)| {
            writer.field(name, value)
        });
        self.put(close);
    }

    fn field(&mut self, name: Symbol, value: Meta) {
        if name != Symbol::EMPTY {
            self.symbol(name);
            self.put(": ");
        }
        match value {
            Meta::String(text) if name != Symbol::EMPTY => self.quoted(text),
            _ => self.meta(value),
        }
    }

    pub(super) fn meta(&mut self, meta: Meta) {
        match meta {
            Meta::Null => self.put("null"),
            Meta::Node(node) => self.node(node),
            Meta::Word(word) => self.symbol(word),
            // Metadata does not keep a global alive.
            Meta::Const(constant) if self.mentions_erased_global(constant) => {
                self.typed_constant(self.pool.poison(self.pool.const_type(constant)))
            }
            Meta::Const(constant) => self.typed_constant(constant),
            Meta::String(text) => {
                self.put("!");
                self.quoted(text);
            }
        }
    }

    /// Metadata never changes. So where a function is made anew under its old name, as it is when it
    /// loses a parameter, what named the old one names the new one.
    pub(super) fn mentions_erased_global(&self, constant: Const) -> bool {
        match *self.pool.const_kind(constant) {
            ConstKind::Global(global) => {
                let name = self.module.header(global).name;
                let has_namesake = || name.symbol().is_some() && self.module.named(name).is_some();
                !self.module.contains(global) && !has_namesake()
            }
            ConstKind::BlockAddress(global, _) => !self.module.contains(global),
            _ => self
                .pool
                .const_operands(constant)
                .iter()
                .any(|&operand| self.mentions_erased_global(operand)),
        }
    }
}
