//! What the benchmarks share. Each figure is a ratio to a peer that is measured in the same run.
//!
//! Declare it as `pub mod support;`, so that the parts a benchmark does not use are not dead code.

pub mod by_hand;
pub mod native;
pub mod programs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// The command to measure: the one that `PASSWALK_COMMAND` names, or else the one just built.
pub fn passwalk() -> Command {
    let built = env!("CARGO_BIN_EXE_passwalk");
    Command::new(std::env::var_os("PASSWALK_COMMAND").unwrap_or(built.into()))
}

/// Where to put a file that a benchmark makes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Duktape's IR as `clang -O0` writes it: about 130,000 instructions.
pub fn duktape() -> PathBuf {
    let path = scratch("duktape.ll");
    if !path.exists() {
        let flags = "-O0 -Xclang -disable-O0-optnone -fno-discard-value-names -w -S -emit-llvm /usr/share/duktape/duktape.c -o";
        time(Command::new("clang-19").args(flags.split(' ')).arg(&path));
    }
    path
}

/// The processor time of the children that have ended. Other work on the machine hardly changes it.
pub fn time_of_children() -> Duration {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system keeps count");
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Duration::from_micros(microseconds as u64)
}

/// The processor time that a command takes. It must succeed.
pub fn time(command: &mut Command) -> Duration {
    let before = time_of_children();
    let status = command.stdout(Stdio::null()).status();
    assert!(
        status.as_ref().is_ok_and(|status| status.success()),
        "{command:?}: {status:?}"
    );
    time_of_children() - before
}

/// What a command prints. It must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", output.status);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The best time of each, taking turns so that noise hits both.
pub fn best_of(
    rounds: u32,
    mut ours: impl FnMut() -> Duration,
    mut peer: impl FnMut() -> Duration,
) -> [Duration; 2] {
    (0..rounds).fold([Duration::MAX; 2], |[a, b], _| {
        [a.min(ours()), b.min(peer())]
    })
}

pub fn report(what: &str, times: [Duration; 2], peer_name: &str) {
    let [ours, peer] = times;
    println!(
        "{what}: {ours:.1?}, against {peer:.1?} for {peer_name}: ratio {:.4}",
        ratio(times)
    );
}

/// Our time, as a multiple of the peer's.
pub fn ratio([ours, peer]: [Duration; 2]) -> f64 {
    ours.div_duration_f64(peer)
}

/// Prints the geometric mean of some ratios, and their range.
pub fn report_mean(what: &str, ratios: &[f64]) {
    let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    println!(
        "{what}: ratio {:.3} (geometric mean of {}, from {:.3} to {:.3})",
        (logarithms / ratios.len() as f64).exp(),
        ratios.len(),
        ratios.iter().copied().fold(f64::INFINITY, f64::min),
        ratios.iter().copied().fold(0.0, f64::max),
    );
}
