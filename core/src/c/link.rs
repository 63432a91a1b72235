//! Links modules compiled from C with each other, and with files of IR.
//!
//! The reader of IR is already a linker. So each module is printed, and read again as if it were
//! one more file after the input. Then everything gets back the span that it had in the C source.

use crate::ir::*;
use crate::text::{self, Reading};

struct Printed<'a> {
    module: &'a Module,
    text: String,
    base: u32,
}

impl Printed<'_> {
    /// The global whose first line begins at or before the first `@` from `span` on.
    fn global_at(&self, span: Span) -> Option<Global> {
        let rest = self
            .text
            .get(span.start.checked_sub(self.base)? as usize..)?;
        let named = rest.split_once('@')?.1;
        let name = match named.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => named.split([' ', '(']).next(),
        };
        self.module.find(name?)
    }
}

/// `end` is the span at which the input ends.
pub fn link(modules: &[Module], ir: &[(&str, u32)], end: u32) -> Reading {
    let mut next_base = end;
    let print = |module| {
        let (text, base) = (text::print(module), next_base);
        next_base = base.saturating_add(text.len() as u32 + 1);
        Printed { module, text, base }
    };
    let printed: Vec<Printed> = modules.iter().map(print).collect();
    let original = |span| {
        printed
            .iter()
            .find_map(|file| Some((file.module, file.global_at(span)?)))
    };
    let in_source = |mut complaints: Vec<Complaint>| {
        for complaint in complaints
            .iter_mut()
            .filter(|complaint| complaint.span.start >= end)
        {
            let found = original(complaint.span);
            complaint.span = found.map_or(Span::default(), |(module, global)| {
                module.header(global).span
            });
        }
        complaints
    };
    let texts = printed.iter().map(|file| (file.text.as_str(), file.base));
    let files: Vec<_> = texts.chain(ir.iter().copied()).collect();
    let (mut linked, warnings) = text::read_all(&files).map_err(in_source)?;
    for global in linked.globals().collect::<Vec<_>>() {
        if let Some((module, original)) = original(linked.header(global).span) {
            restore_spans(
                &mut Editor::new(&mut linked, Some(global)),
                module,
                original,
            );
        }
    }
    for module in modules {
        copy_descriptions(module, linked.pool());
    }
    Ok((linked, in_source(warnings)))
}

fn restore_spans(editor: &mut Editor<&mut Module>, module: &Module, original: Global) {
    editor.edit_header(editor.global(), |header| {
        header.span = module.header(original).span
    });
    let Some(body) = module.body(original) else {
        return;
    };
    for (value, twin) in editor
        .locals()
        .collect::<Vec<_>>()
        .into_iter()
        .zip(body.locals())
    {
        match twin {
            Value::Inst(inst) => editor.set_span(value, body.inst(inst).origin.span),
            Value::Block(block) => editor.set_span(value, body.block_span(block)),
            _ => {}
        }
    }
}

/// The first struct of a name keeps that name when linked, and so gets its description.
fn copy_descriptions(module: &Module, linked: &Pool) {
    let pool = module.pool();
    for &ty in &module.preamble().named_types {
        if let (&TypeKind::Named(name), Some(source)) = (pool.kind(ty), pool.source_struct(ty)) {
            let twin = linked.ty(TypeKind::Named(linked.name(pool.name_text(name))));
            linked.describe_struct(twin, SourceStruct::clone(&source));
        }
    }
}
