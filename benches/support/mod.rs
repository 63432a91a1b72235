//! What the benchmarks share. Each figure is a ratio to a peer that is timed in the same run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Duktape's IR as `clang -O0` writes it: about 130,000 instructions.
pub fn duktape() -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("duktape.ll");
    if !path.exists() {
        let flags = "-O0 -Xclang -disable-O0-optnone -fno-discard-value-names -w -S -emit-llvm /usr/share/duktape/duktape.c -o";
        time(Command::new("clang-19").args(flags.split(' ')).arg(&path));
    }
    path
}

/// How long a command takes. It must succeed.
pub fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status();
    assert!(
        status.as_ref().is_ok_and(|status| status.success()),
        "{command:?}: {status:?}"
    );
    start.elapsed()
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
        "{what}: {ours:.1?}, against {peer:.1?} for {peer_name}: ratio {:.2}",
        ours.div_duration_f64(peer)
    );
}
