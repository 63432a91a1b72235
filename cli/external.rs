//! `--external NAME=COMMAND`: passes that pipe the IR through a command.

use std::io::{self, Read, Seek, Write};
use std::process::Command;

use passwalk_core::playground::{self, SourceFile, recordings};

/// No module is this large, so a command that prints more is not printing one.
const MOST_BYTES_PRINTED: u64 = 257 << 20;

#[derive(Clone, Default, clap::Args)]
#[group(id = "externals")]
pub struct Arguments {
    /// Makes a pass called NAME, which pipes the IR through a shell command
    #[arg(long, value_name = "NAME=COMMAND", value_parser = parse)]
    external: Vec<(String, String)>,
}

fn parse(text: &str) -> Result<(String, String), String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    match text.split_once('=') {
        Some((name, command))
            if !name.is_empty() && name.chars().all(is_plain) && !command.trim().is_empty() =>
        {
            Ok((name.to_owned(), command.to_owned()))
        }
        _ => {
            Err("write a name for the pass, `=` and the command: 'mine=opt -S -passes=gvn'".into())
        }
    }
}

impl Arguments {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.external.iter().map(|(name, _)| name.as_str())
    }

    /// The files that stand for the passes.
    pub fn files(&self) -> impl Iterator<Item = SourceFile> {
        self.names().map(SourceFile::external)
    }

    pub fn as_arguments(&self) -> impl Iterator<Item = String> {
        (self.external.iter()).map(|(name, command)| format!("--external={name}={command}"))
    }

    /// Lets the core run these commands. It can run no others.
    pub fn allow(&self) {
        let commands = self.external.clone();
        recordings::set_runner(Box::new(move |name, ir| {
            let (_, command) = commands.iter().find(|it| it.0 == name)?;
            let ran = pipe(command, ir);
            Some(ran.unwrap_or_else(|error| Err(format!("`{command}` cannot be run: {error}"))))
        }));
    }
}

pub fn shell(command: &str) -> Command {
    let [program, option] = if cfg!(windows) {
        ["cmd", "/C"]
    } else {
        ["sh", "-c"]
    };
    let mut shell = Command::new(program);
    shell.args([option, command]);
    shell
}

/// Nameless files stand for pipes, which would stall once they are full. What the command says on
/// standard error goes to ours.
fn pipe(command: &str, ir: &str) -> io::Result<Result<String, String>> {
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(ir.as_bytes())?;
    input.rewind()?;
    let status = shell(command)
        .stdin(input)
        .stdout(output.try_clone()?)
        .status()?;
    if !status.success() {
        return Ok(Err(format!("`{command}` failed ({status})")));
    }
    let mut printed = Vec::new();
    output.rewind()?;
    output.take(MOST_BYTES_PRINTED).read_to_end(&mut printed)?;
    let text = playground::decode(&printed);
    Ok(text.map_err(|error| format!("what `{command}` printed cannot be read: {}", error.message)))
}
