//! What the benchmarks share. Each figure is a ratio to a peer that is timed in the same run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// Duktape's IR as `clang -O0` writes it: about 130,000 instructions.
pub fn duktape() -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("duktape.ll");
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

pub fn report(what: &str, [ours, peer]: [Duration; 2], peer_name: &str) {
    println!(
        "{what}: {ours:.1?}, against {peer:.1?} for {peer_name}: ratio {:.4}",
        ours.div_duration_f64(peer)
    );
}
