//! The C programs under `tests/` that the benchmarks compile and run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{best_of, output, passwalk, scratch, time};

/// Clang's flags for IR that no pass has touched, but that every pass may.
pub const UNOPTIMIZED: &str = "-O0 -Xclang -disable-O0-optnone";
/// Clang's flags for IR that is fully optimized, but has no vector code.
pub const SCALAR: &str = "-O2 -fno-vectorize -fno-slp-vectorize";

pub struct Program {
    pub name: String,
    pub source: PathBuf,
}

/// The programs in a folder of `tests/`, in order of their names.
pub fn programs_in(folder: &str) -> Vec<Program> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let entries = tests.join(folder).read_dir().unwrap();
    let mut sources: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    sources.retain(|file| file.extension().is_some_and(|it| it == "c"));
    sources.sort();
    let program = |source: PathBuf| Program {
        name: source.file_stem().unwrap().to_str().unwrap().to_owned(),
        source,
    };
    sources.into_iter().map(program).collect()
}

impl Program {
    /// Has clang compile it to a new file, whose name ends in `suffix`.
    pub fn compile(&self, flags: &str, suffix: &str) -> PathBuf {
        let file = scratch(&format!("{}.{suffix}", self.name));
        let mut clang = Command::new("clang-19");
        clang.args(["-w", "-I/usr/share/duktape"]).arg(&self.source);
        output(clang.args(flags.split(' ')).arg("-o").arg(&file));
        file
    }

    pub fn ir(&self, flags: &str) -> PathBuf {
        self.compile(&format!("{flags} -S -emit-llvm"), "ll")
    }

    /// The argument that makes it run long enough to be timed. Its first line gives that.
    pub fn scale(&self) -> u32 {
        let text = fs::read_to_string(&self.source).unwrap();
        let (_, rest) = text.split_once("bench scale: ").unwrap();
        rest.split(' ').next().unwrap().parse().unwrap()
    }

    pub fn stdin(&self) -> Stdio {
        File::open(self.source.with_extension("stdin")).map_or(Stdio::null(), Stdio::from)
    }

    /// The best times of two commands that run this program. They must print the same.
    pub fn race(&self, rounds: u32, scale: u32, commands: [Command; 2]) -> [Duration; 2] {
        let [mut ours, mut peer] = commands;
        ours.arg(scale.to_string());
        peer.arg(scale.to_string());
        assert_eq!(
            output(ours.stdin(self.stdin())),
            output(peer.stdin(self.stdin())),
            "{ours:?} and {peer:?} disagree"
        );
        best_of(
            rounds,
            || time(ours.stdin(self.stdin())),
            || time(peer.stdin(self.stdin())),
        )
    }
}

/// A new file beside `ir`, with that IR after our passes.
pub fn after_passes(ir: &Path, passes: &str, label: &str) -> PathBuf {
    let file = ir.with_extension(format!("{label}.ll"));
    let options = ["opt", "-passes", passes, "-o"];
    output(passwalk().args(options).arg(&file).arg(ir));
    file
}

/// A new file beside `ir`, with that IR after LLVM's passes.
pub fn after_llvm_passes(opt: &str, ir: &Path, passes: &str) -> PathBuf {
    let file = ir.with_extension("llvm.ll");
    let options = ["-S", "-passes", passes, "-o"];
    output(Command::new(opt).args(options).arg(&file).arg(ir));
    file
}

/// How many lines of a file pass a test.
pub fn count_lines(file: &Path, is_counted: impl Fn(&str) -> bool) -> usize {
    let text = fs::read_to_string(file).unwrap();
    text.lines().filter(|line| is_counted(line)).count()
}
