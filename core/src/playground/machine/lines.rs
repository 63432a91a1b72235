//! One line of machine code, with the IR and the source that it came from.

use iced_x86::Register;
use serde::{Deserialize, Serialize};

use crate::ir::{Block, Function, Inst, Module, Name};
use crate::machine::{Label, MachineInst, Owner, Printer, Role, Syntax, outlined_name};
use crate::playground::sources::Sources;
use crate::playground::{Diagnostic, LineChange, Place, Severity, Token, TokenClass, tokens};
use crate::text::view;

/// A function's name, a label or an instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssemblyLine {
    pub change: LineChange,
    pub tokens: Vec<Token>,
    /// What it is for, or the IR that it begins to carry out.
    pub comment: Vec<Token>,
    pub is_instruction: bool,
    /// It spills a value to the stack, or reloads one.
    pub is_spill: bool,
    /// In finished code: how far into its function it lies, and its bytes as in an object file.
    pub offset: Option<u32>,
    pub bytes: Vec<u8>,
    /// The function of the IR that it is in, with the `@`.
    pub function: Option<String>,
    /// The IR value that it helps to compute, or the block that it labels.
    pub value: Option<String>,
    /// Where in the input its IR instruction comes from.
    pub source: Option<Place>,
}

pub struct Scribe<'a> {
    pub module: &'a Module,
    sources: &'a Sources,
    printer: Printer,
}

fn token(class: TokenClass, text: impl Into<String>) -> Token {
    Token {
        class,
        ..Token::plain(text)
    }
}

pub fn spell(module: &Module, owner: Owner) -> String {
    match owner {
        Owner::Ir(global) => module.spell(global),
        Owner::Outlined(number) => outlined_name(number),
    }
}

impl<'a> Scribe<'a> {
    pub fn new(
        module: &'a Module,
        sources: &'a Sources,
        syntax: Syntax,
    ) -> Result<Self, Diagnostic> {
        let printer = Printer::new(module, syntax);
        Ok(Self {
            module,
            sources,
            printer: printer.map_err(|it| sources.diagnostic(Severity::Error, &it))?,
        })
    }

    fn body(&self, owner: Owner) -> Option<&'a Function> {
        self.module.body(owner.global()?)
    }

    fn blank(&self, owner: Owner) -> AssemblyLine {
        AssemblyLine {
            change: LineChange::Same,
            tokens: Vec::new(),
            comment: Vec::new(),
            is_instruction: false,
            is_spill: false,
            offset: None,
            bytes: Vec::new(),
            function: owner.global().map(|global| self.module.spell(global)),
            value: None,
            source: None,
        }
    }

    pub fn heading(&self, owner: Owner, remark: String) -> AssemblyLine {
        let name = self.printer.names.function(owner);
        AssemblyLine {
            tokens: vec![Token {
                marked: true,
                ..Token::plain(format!("{name}:"))
            }],
            comment: vec![token(TokenClass::Comment, remark)],
            ..self.blank(owner)
        }
    }

    pub fn label(&self, owner: Owner, label: Label, origin: Option<Block>) -> AssemblyLine {
        let name = self.printer.names.block(owner, label);
        let block = self
            .body(owner)
            .zip(origin)
            .map(|(body, block)| body.spell(block));
        AssemblyLine {
            tokens: vec![token(TokenClass::String, name), Token::plain(":")],
            comment: block
                .iter()
                .map(|it| token(TokenClass::Local, it))
                .collect(),
            value: block,
            ..self.blank(owner)
        }
    }

    pub fn note(&self, owner: Owner, note: &str) -> AssemblyLine {
        AssemblyLine {
            tokens: vec![token(TokenClass::Comment, note)],
            is_instruction: true,
            ..self.blank(owner)
        }
    }

    /// `names` says which registers only stand in for virtual ones.
    pub fn tokens(
        &mut self,
        owner: Owner,
        inst: &MachineInst,
        names: &[(Register, String)],
    ) -> Vec<Token> {
        let pieces = self.printer.pieces(owner, inst, names).into_iter();
        pieces.map(|(class, text)| token(class, text)).collect()
    }

    /// `previous` is the IR instruction of the line before, which need not be shown again.
    pub fn instruction(
        &mut self,
        owner: Owner,
        inst: &MachineInst,
        names: &[(Register, String)],
        previous: Option<Inst>,
    ) -> AssemblyLine {
        let mut line = AssemblyLine {
            tokens: self.tokens(owner, inst, names),
            is_instruction: true,
            is_spill: matches!(inst.role, Role::Spill | Role::Reload),
            ..self.blank(owner)
        };
        if let Some((body, origin)) = self.body(owner).zip(inst.origin) {
            line.value = (body.name(origin) != Name::NONE).then(|| body.spell(origin));
            line.source = self.sources.place(body.inst(origin).origin.span);
            if previous != inst.origin {
                let text = view::inst(self.module, body, origin);
                let first_line = text.trim_start().lines().next().unwrap_or_default();
                line.comment = tokens::of_code(self.module.pool(), first_line);
            }
        }
        let purpose = match inst.role {
            Role::Spill => "spill",
            Role::Reload => "reload",
            _ => return line,
        };
        line.comment = vec![token(TokenClass::Comment, purpose)];
        line
    }
}
