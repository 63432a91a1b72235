//! A whole module as a file for the GNU assembler: code, data, and what the linker must know.

mod data;
mod values;

use std::fmt::Write;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::*;
use crate::ir::{Complaint, Global, GlobalKind, Header, Linkage, Module};
use crate::text::unescape;

/// Adds a line to a file.
macro_rules! put {
    ($file:expr, $($format:tt)*) => {{
        let _ = writeln!($file.text, $($format)*);
    }};
}
use put;

struct File<'a> {
    module: &'a Module,
    program: &'a Program,
    printer: Printer,
    syntax: Syntax,
    text: String,
    section: String,
    constants: IndexSet<Rc<[u8]>, FxBuildHasher>,
}

/// The program must have code for every function of the module.
pub fn assembly(module: &Module, program: &Program, syntax: Syntax) -> Result<String, Complaint> {
    let layout = module.pool().layout();
    if layout.big_endian || layout.pointer_bits != 64 {
        return Err(Complaint::without_place(
            "the target datalayout is not that of x86-64, which is little-endian and has 64-bit pointers",
        ));
    }
    let mut file = File {
        module,
        program,
        printer: Printer::new(module, syntax)?,
        syntax,
        text: String::new(),
        section: String::new(),
        constants: IndexSet::default(),
    };
    file.preamble();
    for (owner, function) in program.functions(module) {
        file.function(owner, function)?;
    }
    file.constant_pool();
    for global in module.globals() {
        file.data(global)?;
    }
    // Without this the linker makes the stack executable.
    file.enter(".note.GNU-stack,\"\",@progbits");
    Ok(file.text)
}

impl File<'_> {
    fn preamble(&mut self) {
        for &line in &self.module.preamble().assembly {
            let bytes = unescape(self.module.pool().text(line).as_bytes());
            put!(self, "{}", String::from_utf8_lossy(&bytes));
        }
        for global in self.module.globals() {
            let names = &self.printer.names;
            if let Some(stand_in) = names.stand_in(global) {
                put!(self, "\t.set {stand_in}, {}", names.symbol(global));
            }
        }
    }

    fn enter(&mut self, section: &str) {
        if self.section != section {
            section.clone_into(&mut self.section);
            put!(self, "\n\t.section {section}");
        }
    }

    fn function(&mut self, owner: Owner, function: &MachineFunction) -> Result<(), Complaint> {
        let name = self.printer.names.function(owner);
        match owner.global() {
            Some(global) => self.function_heading(global)?,
            None => {
                self.enter(".text");
                put!(self, "");
            }
        }
        put!(self, "\t.type {name}, @function\n{name}:");
        // All but the instructions is in AT&T syntax, where no name is reserved.
        if self.syntax == Syntax::Intel {
            put!(self, "\t.intel_syntax noprefix");
        }
        for block in &function.blocks {
            if owner.global().is_some() {
                put!(self, "{}:", self.printer.names.block(owner, block.label));
            }
            for inst in &block.insts {
                self.instruction(owner, inst);
            }
        }
        if self.syntax == Syntax::Intel {
            put!(self, "\t.att_syntax");
        }
        put!(self, "\t.size {name}, .-{name}");
        self.jump_tables(owner, function);
        Ok(())
    }

    fn function_heading(&mut self, global: Global) -> Result<(), Complaint> {
        let (pool, header) = (self.module.pool(), self.module.header(global));
        if let GlobalKind::Function { extras, .. } = &header.kind
            && (extras.iter()).any(|&(keyword, _)| pool.text(keyword) != "personality")
        {
            return Err(self.unsupported(global, "prefix or prologue data"));
        }
        let align = header.align.map_or(1, |align| align.bytes());
        match self.named_section(header) {
            Some(section) => self.enter(&format!("{section},\"ax\",@progbits")),
            // Padding would swallow what the outliner saves in the function before it.
            None if align > 1 => {
                let own = self.printer.names.block(Owner::Ir(global), Label(0));
                self.enter(&format!(".text{own},\"ax\",@progbits"));
            }
            None => self.enter(".text"),
        }
        put!(self, "");
        self.align(align);
        self.linkage(global);
        Ok(())
    }

    fn instruction(&mut self, owner: Owner, inst: &MachineInst) {
        self.text.push('\t');
        // The assembler would shorten a jump to a function that happens to lie near. Then the size
        // of one function would depend on all the others.
        if inst.is_direct_branch() && inst.target().is_none() && !inst.code.is_call_near() {
            self.text.push_str("{disp32} ");
        }
        self.printer.write(owner, inst, &mut self.text);
        self.text.push('\n');
        if let Some(Reference::Constant(bytes)) = &inst.reference {
            self.constants.insert(bytes.clone());
        }
    }

    fn jump_tables(&mut self, owner: Owner, function: &MachineFunction) {
        for (targets, index) in function.jump_tables.iter().zip(0..) {
            self.enter(".rodata");
            self.align(4);
            let names = &self.printer.names;
            let table = names.jump_table(owner, index);
            put!(self, "{table}:");
            for &label in targets {
                put!(self, "\t.long {}-{table}", names.block(owner, label));
            }
        }
    }

    fn constant_pool(&mut self) {
        for bytes in std::mem::take(&mut self.constants) {
            self.enter(".rodata");
            self.align(bytes.len().next_power_of_two() as u64);
            put!(self, "{}:", constant_name(&bytes));
            self.numbers(&bytes);
        }
    }

    fn align(&mut self, bytes: u64) {
        if bytes > 1 {
            put!(self, "\t.balign {bytes}");
        }
    }

    /// Who else may see the global, and whose definition wins.
    fn linkage(&mut self, global: Global) {
        let (header, name) = (
            self.module.header(global),
            self.printer.names.symbol(global),
        );
        match header.linkage {
            Linkage::Private | Linkage::Internal => return,
            Linkage::Common | Linkage::AvailableExternally => {}
            Linkage::External | Linkage::Appending if header.comdat.is_none() => {
                put!(self, "\t.globl {name}");
            }
            _ => put!(self, "\t.weak {name}"),
        }
        for &word in &header.qualifiers {
            if let visibility @ ("hidden" | "protected") = self.module.pool().text(word) {
                put!(self, "\t.{visibility} {name}");
            }
        }
    }

    /// The section that the global asks for, in quotes.
    fn named_section(&self, header: &Header) -> Option<String> {
        let pool = self.module.pool();
        let name = pool.text(header.section(pool)?);
        Some(values::quoted(&unescape(name.as_bytes())))
    }

    fn unsupported(&self, global: Global, what: &str) -> Complaint {
        let name = self.module.spell(global);
        let message = format!("{name} has {what}, which the back end cannot write");
        Complaint::new(self.module.header(global).span, message)
    }
}
