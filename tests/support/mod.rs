//! What the integration tests share: running the command, and LLVM's tools by version.
//!
//! Declare it as `pub mod support;`, so that the parts a test does not use are not dead code.

pub mod random;
pub mod vectors;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// One run of a program, not yet started.
pub struct Tool {
    command: Command,
    input: Vec<u8>,
}

/// How a run ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The `passwalk` command that this test was built with.
pub fn passwalk() -> Tool {
    tool(env!("CARGO_BIN_EXE_passwalk"))
}

/// Any program. Name LLVM's with their version, as in `opt-22`: a plain `opt` may be any.
pub fn tool(program: impl AsRef<OsStr>) -> Tool {
    Tool {
        command: Command::new(program),
        input: Vec::new(),
    }
}

impl Tool {
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self {
            input: input.into(),
            ..self
        }
    }

    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Runs it to its end. A program that is missing fails the test.
    #[track_caller]
    pub fn run(mut self) -> Outcome {
        self.command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = match self.command.spawn() {
            Ok(child) => child,
            Err(error) => panic!(
                "this test needs {:?}, which `./x test` installs: {error}",
                self.command.get_program()
            ),
        };
        let mut stdin = child.stdin.take().expect("its input is a pipe");
        // On a thread of its own, or a full pipe would stall both sides. It may stop reading early.
        let feeder = std::thread::spawn(move || stdin.write_all(&self.input).ok());
        let output = child.wait_with_output().expect("the program was started");
        feeder.join().expect("writing does not panic");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn output(self) -> String {
        let line = format!("{:?}", self.command);
        let outcome = self.run();
        assert!(
            outcome.succeeded(),
            "{line} ended with {:?}:\n{}",
            outcome.status,
            outcome.stderr
        );
        outcome.stdout
    }
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }
}

/// The files in a folder under `tests/` that have this extension, in order. There must be some.
#[track_caller]
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(folder);
    let entries = folder.read_dir().expect("the folder exists");
    let mut files: Vec<PathBuf> = entries
        .map(|entry| entry.expect("the folder can be read").path())
        .collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(
        !files.is_empty(),
        "{} has no .{extension} files",
        folder.display()
    );
    files
}

/// The IR that a compiler makes of a file. `compiler` has its options too: `clang-19 -O2 -g`.
#[track_caller]
pub fn compile_to_ir(compiler: &str, source: &Path) -> String {
    let (program, options) = compiler.split_once(' ').unwrap_or((compiler, ""));
    let as_ir: &[&str] = match program {
        "rustc" => &["--edition=2021", "--emit=llvm-ir", "-Ccodegen-units=1"],
        _ => &["-w", "-S", "-emit-llvm"],
    };
    tool(program)
        .args(options.split_whitespace())
        .args(as_ir)
        .arg(source)
        .args(["-o", "-"])
        .output()
}

/// Whether LLVM's verifier accepts the IR, and what it says if not.
pub fn llvm_verdict(ir: &str) -> Outcome {
    tool("opt-22")
        .args(["-passes=verify", "-disable-output"])
        .stdin(ir)
        .run()
}

/// The module as LLVM prints it once it has read it, without what depends on the file or on the
/// order of use lists.
#[track_caller]
pub fn as_llvm_reads(ir: &str) -> Vec<String> {
    let printed = tool("opt-22").arg("-S").stdin(ir).output();
    let lines = printed
        .lines()
        .filter(|line| !line.starts_with("; ModuleID") && !line.starts_with("source_filename"));
    lines
        .map(|line| {
            line.split_once("; preds = ")
                .map_or(line, |(label, _)| label.trim_end())
                .to_owned()
        })
        .collect()
}
