//! The lines outside function bodies: the preamble, each global's header, and attributes.

use super::Writer;
use crate::ir::*;

/// The qualifiers that come late in a header, after a function's parameters or a variable's
/// address space.
const AFTER_PARAMETERS: &[&str] = &["unnamed_addr", "local_unnamed_addr"];
const AFTER_ADDRESS_SPACE: &[&str] = &["externally_initialized"];

impl Writer<'_> {
    pub fn preamble(&mut self) {
        let preamble = self.module.preamble();
        let settings = [
            ("source_filename", preamble.source_filename),
            ("target datalayout", preamble.data_layout),
            ("target triple", preamble.triple),
        ];
        for (setting, text) in settings {
            if let Some(text) = text {
                self.show(format_args!("{setting} = \"{}\"\n", self.pool.text(text)));
            }
        }
        self.paragraph(&preamble.assembly, |writer, &line| {
            writer.put("module asm ");
            writer.quoted(line);
        });
        self.paragraph(&preamble.named_types, |writer, &ty| {
            writer.ty(ty);
            writer.put(" = type ");
            match writer.pool.struct_body(ty) {
                Some(body) => writer.ty(body),
                None => writer.put("opaque"),
            }
        });
        self.paragraph(&preamble.comdats, |writer, &(name, selection)| {
            writer.name("$", Name::text(name));
            writer.put(" = comdat ");
            writer.symbol(selection);
        });
    }

    /// A line for each item, set off from what came before.
    fn paragraph<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.blank_line();
        }
        for item in items {
            write(self, item);
            self.put("\n");
        }
    }

    pub fn header(&mut self, global: Global) {
        let header = self.module.header(global);
        match header.kind {
            GlobalKind::Function {
                signature,
                ref extras,
            } => self.function_header(global, signature, extras),
            GlobalKind::Alias { ty, target } => self.alias(global, "alias", ty, target),
            GlobalKind::IFunc { ty, resolver } => self.alias(global, "ifunc", ty, resolver),
            GlobalKind::Variable {
                ty,
                is_constant,
                initializer,
                attrs,
            } => {
                self.variable_prefix(global, initializer.is_none());
                self.put(if is_constant {
                    " constant "
                } else {
                    " global "
                });
                self.ty(ty);
                if let Some(initializer) = initializer {
                    self.put(" ");
                    self.constant(initializer);
                }
                self.placement(header, ", ");
                self.attachments(", ", header.attachments);
                self.attribute_group(attrs);
            }
        }
    }

    fn variable_prefix(&mut self, global: Global, is_declaration: bool) {
        let header = self.module.header(global);
        self.global_name(global);
        self.put(" =");
        if is_declaration || header.linkage != Linkage::External {
            self.word(header.linkage.into());
        }
        self.qualifiers(header, |word| !AFTER_ADDRESS_SPACE.contains(&word));
        if header.address_space != 0 && matches!(header.kind, GlobalKind::Variable { .. }) {
            self.show(format_args!(" addrspace({})", header.address_space));
        }
        self.qualifiers(header, |word| AFTER_ADDRESS_SPACE.contains(&word));
    }

    fn alias(&mut self, global: Global, keyword: &str, ty: Type, target: Const) {
        let header = self.module.header(global);
        self.variable_prefix(global, false);
        self.show(format_args!(" {keyword} {}, ", self.pool.show_type(ty)));
        self.typed_constant(target);
        self.placement(header, ", ");
        self.attachments(", ", header.attachments);
    }

    fn function_header(
        &mut self,
        global: Global,
        signature: Signature,
        extras: &[(Symbol, Const)],
    ) {
        let (header, body) = (self.module.header(global), self.module.body(global));
        let data = self.pool.signature_data(signature);
        self.put(if body.is_some() { "define" } else { "declare" });
        if body.is_none() {
            self.attachments(" ", header.attachments);
        }
        if header.linkage != Linkage::External {
            self.word(header.linkage.into());
        }
        self.qualifiers(header, |word| !AFTER_PARAMETERS.contains(&word));
        self.convention_and_result_attrs(data);
        self.put(" ");
        self.ty(self.pool.signature_type(signature).result);
        self.put(" ");
        self.global_name(global);
        self.parameters(signature, body);
        self.qualifiers(header, |word| AFTER_PARAMETERS.contains(&word));
        self.code_address_space(header.address_space);
        self.attribute_group(data.function_attrs);
        self.placement(header, " ");
        for &(keyword, constant) in extras {
            self.show(format_args!(" {} ", self.pool.text(keyword)));
            self.typed_constant(constant);
        }
        if body.is_some() {
            self.attachments(" ", header.attachments);
            self.put(" {");
        }
    }

    fn parameters(&mut self, signature: Signature, body: Option<&Function>) {
        let ty = self.pool.signature_type(signature);
        let mut args = body.map(Function::args).into_iter().flatten();
        self.put("(");
        self.list(ty.params.iter().enumerate(), |writer, (index, &param)| {
            writer.ty(param);
            writer.attributes(writer.pool.signature_data(signature).param(index));
            if let Some(function) = body
                && let Some(arg) = args.next()
            {
                writer.local_name(" %", function, arg.into());
            }
        });
        if ty.variadic {
            self.put(if ty.params.is_empty() { "..." } else { ", ..." });
        }
        self.put(")");
    }

    /// The section, comdat, alignment and the like, each after `separator`.
    fn placement(&mut self, header: &Header, separator: &str) {
        self.clauses(header, separator, |keyword| keyword != "gc");
        if let Some(comdat) = header.comdat {
            self.put(separator);
            self.put("comdat");
            if header.name != Name::text(comdat) {
                self.name("($", Name::text(comdat));
                self.put(")");
            }
        }
        if let Some(align) = header.align {
            self.show(format_args!("{separator}align {}", align.bytes()));
        }
        self.clauses(header, separator, |keyword| keyword == "gc");
    }

    fn clauses(&mut self, header: &Header, separator: &str, is_wanted: fn(&str) -> bool) {
        let pool = self.pool;
        for &(keyword, text) in header
            .clauses
            .iter()
            .filter(|(keyword, _)| is_wanted(pool.text(*keyword)))
        {
            self.put(separator);
            self.symbol(keyword);
            if let Some(text) = text {
                self.put(" ");
                self.quoted(text);
            }
        }
    }

    fn qualifiers(&mut self, header: &Header, is_wanted: fn(&str) -> bool) {
        let pool = self.pool;
        let words = header.qualifiers.iter().map(|&word| pool.text(word));
        words
            .filter(|word| is_wanted(word))
            .for_each(|word| self.word(word));
    }

    pub(super) fn word(&mut self, word: &str) {
        self.put(" ");
        self.put(word);
    }

    pub(super) fn code_address_space(&mut self, space: u32) {
        if space != 0 || self.has_separate_code_space {
            self.show(format_args!(" addrspace({space})"));
        }
    }

    // Attributes.

    pub(super) fn convention_and_result_attrs(&mut self, signature: &SignatureData) {
        if signature.convention != Symbol::EMPTY {
            self.word(self.pool.text(signature.convention));
        }
        self.attributes(signature.result_attrs);
    }

    pub(super) fn attributes(&mut self, set: AttrSet) {
        self.pool
            .attrs(set)
            .iter()
            .for_each(|&attribute| self.attribute(attribute));
    }

    fn attribute(&mut self, Attribute { key, value }: Attribute) {
        let pool = self.pool;
        let key = pool.text(key);
        match value {
            AttrValue::None => self.word(key),
            AttrValue::Number(number) => self.show(format_args!(" {key} {number}")),
            AttrValue::Type(ty) => self.show(format_args!(" {key}({})", pool.show_type(ty))),
            AttrValue::Arguments(text) => self.show(format_args!(" {key}({})", pool.text(text))),
            AttrValue::Quoted(Symbol::EMPTY) => self.show(format_args!(" \"{key}\"")),
            AttrValue::Quoted(text) => {
                self.show(format_args!(" \"{key}\"=\"{}\"", pool.text(text)))
            }
        }
    }

    /// The attributes of a function or a call: their group's number, or else the attributes themselves.
    pub(super) fn attribute_group(&mut self, set: AttrSet) {
        if set == AttrSet::EMPTY {
            return;
        }
        let as_read = &self.module.preamble().attribute_groups;
        let number = match &mut self.numbering {
            Some(numbering) => Some(numbering.group(set)),
            None => as_read
                .iter()
                .find(|&&(_, group)| group == set)
                .map(|&(number, _)| number),
        };
        match number {
            Some(number) => self.name(" #", Name::number(number)),
            None => self.attributes(set),
        }
    }

    pub fn attribute_groups(&mut self, groups: &[(u32, AttrSet)]) {
        self.paragraph(groups, |writer, &(number, set)| {
            let pool = writer.pool;
            writer.show(format_args!("attributes #{number} = {{"));
            for &attribute in pool.attrs(set) {
                // Two attributes are spelled differently in a group.
                match (pool.text(attribute.key), attribute.value) {
                    ("align", AttrValue::Number(bytes)) => {
                        writer.show(format_args!(" align={bytes}"))
                    }
                    ("alignstack", AttrValue::Arguments(bytes)) => {
                        writer.show(format_args!(" alignstack={}", pool.text(bytes)));
                    }
                    _ => writer.attribute(attribute),
                }
            }
            writer.put(" }");
        });
    }

    /// The comment above a function that spares the reader a look at its group.
    pub(super) fn attribute_comment(&mut self, set: AttrSet) {
        let attributes = self.pool.attrs(set).iter().copied();
        let mut keywords = attributes
            .filter(|attribute| !matches!(attribute.value, AttrValue::Quoted(_)))
            .peekable();
        if keywords.peek().is_some() {
            self.put("; Function Attrs:");
            keywords.for_each(|attribute| self.attribute(attribute));
            self.put("\n");
        }
    }
}
