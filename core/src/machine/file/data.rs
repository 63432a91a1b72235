//! Variables, aliases, and the lists of constructors and destructors: which section each goes in.

use std::fmt::Write;

use super::values::holds_address;
use super::{File, put};
use crate::ir::{Complaint, Const, ConstKind, Global, GlobalKind, Header, Linkage, Type};

/// The priority of a constructor that names none.
const LAST_PRIORITY: u128 = 65535;

impl File<'_> {
    /// Writes whatever the file needs of a global, apart from a function's code.
    pub(super) fn data(&mut self, global: Global) -> Result<(), Complaint> {
        let header = self.module.header(global);
        let written = match header.kind {
            _ if header.linkage == Linkage::AvailableExternally => Some(()),
            GlobalKind::Variable {
                ty,
                initializer: Some(value),
                ..
            } => match self.module.name_text(global) {
                "llvm.global_ctors" => self.function_list(".init_array", value),
                "llvm.global_dtors" => self.function_list(".fini_array", value),
                name if name.starts_with("llvm.") => Some(()),
                _ => self.variable(global, ty, value),
            },
            GlobalKind::Alias { target, .. } => self.alias(global, target),
            GlobalKind::IFunc { resolver, .. } => {
                let name = self.printer.names.symbol(global);
                put!(self, "\t.type {name}, @gnu_indirect_function");
                self.alias(global, resolver)
            }
            _ if header.linkage == Linkage::ExternWeak => {
                self.linkage(global);
                Some(())
            }
            _ => Some(()),
        };
        written.ok_or_else(|| self.unsupported(global, "a value that no linker can compute"))
    }

    fn variable(&mut self, global: Global, ty: Type, value: Const) -> Option<()> {
        let (pool, header) = (self.module.pool(), self.module.header(global));
        let name = self.printer.names.symbol(global).to_owned();
        let size = pool.alloc_size(ty);
        let align = header.align.unwrap_or(pool.preferred_align(ty)).bytes();
        if header.linkage == Linkage::Common && !self.is_thread_local(header) {
            self.linkage(global);
            put!(self, "\t.comm {name}, {}, {align}", size.max(1));
            return Some(());
        }
        self.enter(&self.section_of(header, value));
        self.align(align);
        self.linkage(global);
        if !name.starts_with(".L") {
            put!(self, "\t.type {name}, @object\n\t.size {name}, {size}");
        }
        put!(self, "{name}:");
        self.value(value)?;
        // Two variables must not have the same address.
        self.zeros(u64::from(size == 0));
        Some(())
    }

    fn section_of(&self, header: &Header, value: Const) -> String {
        let pool = self.module.pool();
        let is_thread_local = self.is_thread_local(header);
        if let Some(name) = self.named_section(header) {
            // Variables that share a section must agree on its flags, so only its name decides them.
            let flags = match name.trim_matches('"').split('.').collect::<Vec<_>>()[..] {
                _ if is_thread_local => "awT",
                ["", "rodata" | "note", ..] => "a",
                ["", "text", ..] => "ax",
                _ => "aw",
            };
            return format!("{name},\"{flags}\"");
        }
        let is_constant = matches!(
            header.kind,
            GlobalKind::Variable {
                is_constant: true,
                ..
            }
        );
        let is_zero = pool.is_zero(value) || pool.is_undef_or_poison(value);
        let section = match (is_thread_local, is_constant, is_zero) {
            (true, _, true) => ".tbss,\"awT\",@nobits",
            (true, _, false) => ".tdata,\"awT\",@progbits",
            // The loader fills in the addresses, and only then makes it read-only.
            (_, true, _) if holds_address(pool, value) => ".data.rel.ro,\"aw\",@progbits",
            (_, true, _) => ".rodata",
            (_, _, true) => ".bss",
            _ => ".data",
        };
        section.to_owned()
    }

    fn is_thread_local(&self, header: &Header) -> bool {
        let mut words = header.qualifiers.iter();
        words.any(|&word| self.module.pool().text(word).starts_with("thread_local"))
    }

    fn alias(&mut self, global: Global, target: Const) -> Option<()> {
        let address = self.expression(target)?;
        self.linkage(global);
        put!(
            self,
            "\t.set {}, {address}",
            self.printer.names.symbol(global)
        );
        Some(())
    }

    /// Each entry is a priority, a function and a variable that it belongs to.
    fn function_list(&mut self, section: &str, list: Const) -> Option<()> {
        let pool = self.module.pool();
        let ConstKind::Aggregate(entries) = pool.const_kind(list) else {
            return Some(());
        };
        for &entry in entries {
            let function = pool.element(entry, 1)?;
            if pool.is_zero(function) {
                break;
            }
            match pool.as_int(pool.element(entry, 0)?)? {
                LAST_PRIORITY => self.enter(&format!("{section},\"aw\"")),
                priority => self.enter(&format!("{section}.{priority:05},\"aw\"")),
            }
            self.align(8);
            self.value(function)?;
        }
        Some(())
    }
}
