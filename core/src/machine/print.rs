//! One instruction as text, in either of x86's two syntaxes.
//!
//! ```text
//! Intel    mov eax, dword ptr [rbx+rcx*4+8]
//! AT&T     movl 8(%rbx,%rcx,4), %eax
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use iced_x86::{
    Formatter, FormatterOutput, FormatterTextKind, GasFormatter, Instruction, IntelFormatter,
    MemorySizeOptions, Mnemonic, NumberBase, OpKind, Register, SymbolResolver, SymbolResult,
};
use serde::{Deserialize, Serialize};

use super::{MachineInst, Names, Owner};
use crate::ir::{Complaint, Module};
use crate::text::Class;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Syntax {
    /// Destination first.
    Intel,
    /// Destination last. It is the GNU assembler's own.
    #[default]
    Att,
}

/// A line in the pieces that a view colours.
struct Pieces<'a> {
    pieces: Vec<(Class, String)>,
    names: &'a [(Register, String)],
}

pub struct Printer {
    pub names: Names,
    formatter: Box<dyn Formatter>,
    reference: CurrentReference,
}

/// The reference of the instruction that is being printed, which iced asks for when it gets there.
#[derive(Clone, Default)]
struct CurrentReference(Rc<RefCell<Option<String>>>);

impl Printer {
    pub fn new(module: &Module, syntax: Syntax) -> Result<Self, Complaint> {
        let reference = CurrentReference::default();
        let resolver = Some(Box::new(reference.clone()) as Box<dyn SymbolResolver>);
        let mut formatter: Box<dyn Formatter> = match syntax {
            Syntax::Intel => Box::new(IntelFormatter::with_options(resolver, None)),
            Syntax::Att => Box::new(GasFormatter::with_options(resolver, None)),
        };
        let options = formatter.options_mut();
        options.set_number_base(NumberBase::Decimal);
        options.set_space_after_operand_separator(true);
        options.set_rip_relative_addresses(true);
        options.set_show_branch_size(false);
        options.set_gas_show_mnemonic_size_suffix(true);
        options.set_memory_size_options(MemorySizeOptions::Always);
        Ok(Self {
            names: Names::new(module, syntax)?,
            formatter,
            reference,
        })
    }

    /// `names` says which registers only stand in for virtual ones.
    pub fn pieces(
        &mut self,
        owner: Owner,
        inst: &MachineInst,
        names: &[(Register, String)],
    ) -> Vec<(Class, String)> {
        let mut output = Pieces {
            pieces: Vec::new(),
            names,
        };
        self.write(owner, inst, &mut output);
        output.pieces
    }

    pub fn write(&mut self, owner: Owner, inst: &MachineInst, output: &mut dyn FormatterOutput) {
        let reference = inst.reference.as_ref();
        (self.reference.0).replace(reference.map(|it| self.names.reference(owner, it)));
        // A plain byte is a count or a mask, which an assembler may refuse with a minus sign.
        let is_signed = inst.code.op_kinds().all(|kind| kind != OpKind::Immediate8);
        let options = self.formatter.options_mut();
        options.set_signed_immediate_operands(is_signed);
        match inst.code.mnemonic() {
            Mnemonic::Fld
            | Mnemonic::Fild
            | Mnemonic::Fstp
            | Mnemonic::Fistp
            | Mnemonic::Fisttp => {
                self.write_x87_move(&inst.code, output);
            }
            _ => self.formatter.format(&inst.code, output),
        }
    }

    /// In Intel's syntax iced also names the top of the x87's stack, which the assembler refuses.
    fn write_x87_move(&mut self, code: &Instruction, output: &mut dyn FormatterOutput) {
        const HAS_ONE: &str = "it has one operand";
        let operand = self.formatter.get_formatter_operand(code, 0);
        let operand = operand.ok().flatten().expect(HAS_ONE);
        self.formatter.format_mnemonic(code, output);
        output.write(" ", FormatterTextKind::Text);
        (self.formatter.format_operand(code, output, operand)).expect(HAS_ONE);
    }
}

impl SymbolResolver for CurrentReference {
    fn symbol(
        &mut self,
        code: &Instruction,
        _: u32,
        operand: Option<u32>,
        address: u64,
        _: u32,
    ) -> Option<SymbolResult<'_>> {
        let kind = code.op_kind(operand?);
        let is_address = matches!(kind, OpKind::Memory | OpKind::NearBranch64);
        let name = self.0.borrow().clone().filter(|_| is_address)?;
        Some(SymbolResult::with_string(address, name))
    }
}

impl FormatterOutput for Pieces<'_> {
    fn write_register(
        &mut self,
        _: &Instruction,
        _: u32,
        _: Option<u32>,
        text: &str,
        register: Register,
    ) {
        let mut names = self.names.iter();
        let name = names.find(|it| it.0.full_register() == register.full_register());
        self.write(name.map_or(text, |it| &it.1), FormatterTextKind::Register);
    }

    fn write(&mut self, text: &str, kind: FormatterTextKind) {
        let class = match kind {
            FormatterTextKind::Mnemonic | FormatterTextKind::Prefix => Class::Opcode,
            FormatterTextKind::Keyword => Class::Keyword,
            FormatterTextKind::Number => Class::Number,
            FormatterTextKind::Register => Class::Type,
            FormatterTextKind::Label => Class::String,
            _ => Class::Plain,
        };
        match self.pieces.last_mut() {
            Some((last, earlier)) if *last == class => earlier.push_str(text),
            _ => self.pieces.push((class, text.to_owned())),
        }
    }
}
