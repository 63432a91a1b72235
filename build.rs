//! With the feature `site`, builds the page and lists its files for `cli/site.rs` to include.
//! Without it, does nothing.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// All that `./x build` reads. Cargo wants the targets that `Cargo.toml` names to be there too.
const SOURCES: &[&str] = &[
    "x",
    "Cargo.toml",
    "Cargo.lock",
    "Trunk.toml",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "benches",
    "cli",
    "core",
    "python",
    "static",
    "web",
];

/// What Cargo sets for this build, and must not reach the page's.
const NOT_INHERITED: &[&str] = &[
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "RUSTC",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_SITE").is_none() {
        return Ok(());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    println!("cargo::rerun-if-env-changed=PASSWALK_SITE");
    let site = match env::var_os("PASSWALK_SITE") {
        Some(built) => {
            println!("cargo::rerun-if-changed={}", built.display());
            std::path::absolute(built)?
        }
        None => build_site(&out.join("page"))?,
    };
    assert!(
        site.join("index.html").is_file(),
        "{} holds no site",
        site.display()
    );
    let mut rows = String::new();
    for name in files_under(&site, Path::new(""))? {
        let path = site.join(&name);
        let name = name.to_string_lossy().replace('\\', "/");
        rows += &format!("({name:?}, include_bytes!({path:?})),\n");
    }
    fs::write(out.join("site.rs"), format!("&[\n{rows}]"))
}

/// Builds in a copy, since a build script may write nowhere but in its own folder.
fn build_site(copy: &Path) -> io::Result<PathBuf> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for file in files_under(Path::new("."), Path::new(source))? {
            fs::create_dir_all(copy.join(&file).parent().unwrap_or(copy))?;
            fs::copy(&file, copy.join(&file))?;
        }
    }
    let mut build = Command::new("bash");
    build.args(["x", "build"]).current_dir(copy);
    for variable in NOT_INHERITED {
        build.env_remove(variable);
    }
    // Cargo holds a lock on the outer folder, and reads this script's standard output as orders.
    build.env("CARGO_TARGET_DIR", copy.join("target"));
    build.stdout(io::stderr());
    assert!(
        build.status()?.success(),
        "the page could not be built. Install without `--features site`, or name a built site in PASSWALK_SITE"
    );
    Ok(copy.join("dist"))
}

/// The files at or below `path`, in order. Both it and they are relative to `root`.
fn files_under(root: &Path, path: &Path) -> io::Result<Vec<PathBuf>> {
    if root.join(path).is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in root.join(path).read_dir()? {
        files.extend(files_under(root, &path.join(entry?.file_name()))?);
    }
    files.sort();
    Ok(files)
}
