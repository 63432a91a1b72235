//! From IR to machine code, by our back end or by LLVM's. Each result is a file beside its input.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{output, passwalk};

#[derive(Clone, Copy, Debug)]
pub enum BackEnd {
    Ours,
    OursOutlining,
    /// `llc -O2`, which runs no more IR passes than it needs.
    Llvm,
    LlvmOutlining,
}

impl BackEnd {
    /// The command that prints the assembly.
    pub fn command(self, input: &Path) -> Command {
        let llc = || Command::new("llc-22");
        let (mut command, options) = match self {
            Self::Ours => (passwalk(), "asm"),
            Self::OursOutlining => (passwalk(), "asm --outline"),
            Self::Llvm => (llc(), "-O2 -relocation-model=pic -o -"),
            Self::LlvmOutlining => (
                llc(),
                "-O2 -relocation-model=pic -enable-machine-outliner -o -",
            ),
        };
        command.args(options.split(' ')).arg(input);
        command
    }

    pub fn object(self, ir: &Path) -> PathBuf {
        let assembly = ir.with_extension(format!("{self:?}.s"));
        assemble(&assembly, &mut self.command(ir))
    }

    pub fn executable(self, ir: &Path) -> Command {
        link(&[self.object(ir)])
    }
}

/// Saves what a compiler prints as the file `assembly`, and makes an object file of it.
pub fn assemble(assembly: &Path, compiler: &mut Command) -> PathBuf {
    std::fs::write(assembly, output(compiler)).unwrap();
    let object = assembly.with_extension("o");
    let mut assembler = Command::new("clang-22");
    output(assembler.arg("-c").arg(assembly).arg("-o").arg(&object));
    object
}

/// The command that runs the linked program. An input that is IR first gets all of `clang -O2`.
pub fn link(inputs: &[PathBuf]) -> Command {
    let executable = inputs[0].with_extension("exe");
    let mut clang = Command::new("clang-22");
    clang.args(["-O2", "-w"]).args(inputs);
    output(clang.args(["-lm", "-o"]).arg(&executable));
    Command::new(executable)
}

/// The size of the `.text` sections of an object file.
pub fn code_bytes(object: &Path) -> u32 {
    let sections = output(Command::new("llvm-size-22").arg("-A").arg(object));
    let size = |line: &str| -> u32 { line.split_whitespace().nth(1).unwrap().parse().unwrap() };
    let code = sections.lines().filter(|line| line.starts_with(".text"));
    code.map(size).sum()
}
