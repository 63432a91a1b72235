#!/usr/bin/env bash
# Builds, serves, tests and measures Passwalk, and first installs whatever that needs.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'END'
usage: ./x COMMAND [ARGUMENTS]

  serve [--dev]   build the page and serve it at http://127.0.0.1:8080
  build [--dev]   build the page into dist/
  package         make an archive of the command and the site, in target/package/
  test [PART...]  run the usual checks, which are lint, rust and browser, or those named.
                  The slow ones are firefox, package and install
  bench [PART...] run all benchmarks, or some of: rust, browser

--dev builds faster, and the page runs slower. Other arguments of serve and build go to Trunk.
END
}

TRUNK_VERSION=0.21.14
RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0
WASM_TARGET=wasm32-unknown-unknown
# One folder for each user, so that every checkout shares the tools.
TOOLS=${PASSWALK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/passwalk}
CARGO_BIN=${CARGO_HOME:-$HOME/.cargo}/bin

say() { printf '\033[1mx:\033[0m %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

fail() {
  say "$*"
  exit 1
}

# Puts a tool first on this run's PATH. For plain `trunk serve` it also links it beside cargo,
# unless the user has a copy of their own there.
expose() {
  local link
  link=$CARGO_BIN/$(basename "$1")
  PATH=$(dirname "$1"):$PATH
  if [[ ! -e $link || $(readlink "$link") == "$TOOLS"/* ]]; then
    { mkdir -p "$CARGO_BIN" && ln -sf "$1" "$link"; } || say "for plain Trunk, add $(dirname "$1") to PATH"
  fi
}

reports_version() { has "$1" && [[ $("$1" --version) == "$1 $2"* ]]; }

need_rust() {
  has cargo || fail "Rust is missing. Install it from https://rustup.rs"
}

need_wasm_target() {
  need_rust
  [[ -d $(rustc --print target-libdir --target $WASM_TARGET) ]] && return
  say "installing Rust's $WASM_TARGET target"
  has rustup && rustup target add $WASM_TARGET && return
  has micromamba || fail "could not install it. Run: rustup target add $WASM_TARGET"
  # conda-forge has the target only together with a compiler of its own.
  local home=$TOOLS/rust-1.96.0
  [[ -x $home/bin/cargo ]] ||
    micromamba create -qy -p "$home" -c conda-forge rust=1.96.0 rust-std-$WASM_TARGET=1.96.0
  PATH=$home/bin:$PATH
  say "using the Rust in $home/bin; put that on PATH for plain Trunk"
}

need_trunk() {
  reports_version trunk $TRUNK_VERSION && return
  local home=$TOOLS/trunk-$TRUNK_VERSION
  if [[ ! -x $home/bin/trunk ]]; then
    say "installing Trunk $TRUNK_VERSION into $home"
    { has micromamba && micromamba create -qy -p "$home" -c conda-forge trunk=$TRUNK_VERSION; } ||
      cargo install trunk --version $TRUNK_VERSION --locked --root "$home"
  fi
  expose "$home/bin/trunk"
}

# The command must be of exactly the library's version.
need_wasm_bindgen() {
  local version home
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  reports_version wasm-bindgen "$version" && return
  home=$TOOLS/wasm-bindgen-$version
  if [[ ! -x $home/bin/wasm-bindgen ]]; then
    say "installing wasm-bindgen $version into $home, which takes a few minutes"
    cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root "$home"
  fi
  expose "$home/bin/wasm-bindgen"
}

need_npm_packages() {
  has npm || fail "Node.js 20 or later is missing. Install it from https://nodejs.org"
  cmp -s package-lock.json node_modules/.installed-lock && return
  say "installing npm packages"
  npm ci --ignore-scripts --no-audit --no-fund
  cp package-lock.json node_modules/.installed-lock
}

need_page_tools() {
  need_wasm_target
  need_npm_packages
  need_trunk
  need_wasm_bindgen
}

# Takes pairs of a Debian package and a command or file that shows that it is installed.
need_system_packages() {
  local missing=()
  while (($#)); do
    has "$2" || [[ -e $2 ]] || missing+=("$1")
    shift 2
  done
  ((${#missing[@]})) || return 0
  has apt-get || fail "install your system's equivalents of these Debian packages: ${missing[*]}"
  local install="apt-get update && apt-get install -y --no-install-recommends ${missing[*]}"
  say "installing ${missing[*]}"
  if ((EUID == 0)); then
    DEBIAN_FRONTEND=noninteractive sh -c "$install"
  elif has sudo && sudo -n true 2>/dev/null; then
    sudo DEBIAN_FRONTEND=noninteractive sh -c "$install"
  else
    fail "that needs root. Run: sudo sh -c '$install'"
  fi
}

need_llvm() {
  need_system_packages clang-14 clang-14 clang-19 clang-19 clang-22 clang-22 llvm-19 opt-19 llvm-22 opt-22
}

need_browser() { need_system_packages chromium-headless-shell "${CHROMIUM:-chromium-headless-shell}"; }
need_graphviz() { need_system_packages graphviz dot; }
need_duktape() { need_system_packages duktape-dev /usr/share/duktape/duktape.c clang-19 clang-19; }
need_stb() { need_system_packages libstb-dev /usr/include/stb/stb_image.h; }
need_valgrind() { need_system_packages valgrind valgrind; }
need_unzip() { need_system_packages unzip unzip; }

need_rust_linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  rustup component add rustfmt clippy || fail "rustfmt and clippy are missing"
}

run_trunk() {
  local command=$1
  shift
  need_page_tools
  if [[ ${1:-} == --dev ]]; then
    trunk "$command" "${@:2}"
  else
    need_system_packages xz-utils xz
    trunk "$command" --release "$@"
  fi
}

need_python_linters() {
  local home=$TOOLS/python-linters-$RUFF_VERSION-$MYPY_VERSION
  if [[ ! -x $home/bin/mypy ]]; then
    say "installing Ruff and mypy into $home"
    need_system_packages python3-venv "$(python3 -c 'import ensurepip; print(ensurepip.__file__)' 2>/dev/null)"
    python3 -m venv "$home"
    "$home/bin/pip" install --quiet "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
  fi
  PATH=$home/bin:$PATH
}

test_lint() {
  need_wasm_target
  need_rust_linters
  need_npm_packages
  cargo fmt --all --check
  cargo clippy --workspace --all-targets -- -D warnings
  cargo clippy -p passwalk-core -p passwalk-web -p page -p worker -p whole_worker -p python --target $WASM_TARGET -- -D warnings
  npm run --silent lint
  need_python_linters
  ruff check
  ruff format --check
  mypy
}

test_rust() {
  need_rust
  need_llvm
  need_duktape
  need_stb
  need_valgrind
  need_unzip
  need_graphviz
  cargo test --workspace
}

# The browser tests compare the page with the command, so they need both.
test_browser() {
  need_system_packages clang-19 clang-19
  need_browser
  run_trunk build --dev --dist target/site-dev
  cargo build
  npm run --silent test
}

test_firefox() {
  need_system_packages clang-19 clang-19 firefox-esr "${FIREFOX:-firefox-esr}"
  run_trunk build --dev --dist target/site-dev
  cargo build
  FIREFOX=${FIREFOX:-firefox-esr} npm run --silent test
}

# Checks in a browser that a command, run from an empty folder, serves the page with a file open.
check_serves() {
  need_npm_packages
  need_browser
  PASSWALK_COMMAND=$1 node --import tsx --test --test-reporter=spec tests/browser/serve.test.ts
}

make_scratch() {
  [[ -n ${scratch:-} ]] || scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

test_package() {
  make_scratch
  package
  tar -xzf "$archive" -C "$scratch"
  check_serves "$scratch/$(basename "$archive" .tar.gz)/passwalk"
}

# This installs the last commit, and not the working tree.
test_install() {
  make_scratch
  local install=(cargo install --git "file://$PWD" --locked --root "$scratch" --target-dir target/install)
  "${install[@]}"
  "$scratch/bin/passwalk" run static/examples/sum.c
  [[ $(timeout 10 "$scratch/bin/passwalk" serve 2>&1) == *"--features site"* ]] ||
    fail "serve with no site should say how to get one"
  "${install[@]}" --features site
  check_serves "$scratch/bin/passwalk"
}

# Leaves the archive's path in $archive.
package() {
  run_trunk build --dist target/site-release
  cargo build --release --locked
  local command=${CARGO_TARGET_DIR:-target}/release/passwalk name
  name=$("$command" --version | tr ' ' -)-$(rustc --print host-tuple)
  rm -rf "target/package/$name"
  mkdir -p "target/package/$name"
  cp -R "$command" README.md CHANGELOG.md LICENSE docs "target/package/$name"
  cp -R target/site-release "target/package/$name/site"
  archive=target/package/$name.tar.gz
  tar -czf "$archive" -C target/package "$name"
  say "made $archive"
}

bench_rust() {
  need_rust
  need_llvm
  need_duktape
  need_stb
  need_graphviz
  need_system_packages time /usr/bin/time
  cargo bench --bench '*'
}

bench_browser() {
  need_duktape
  need_browser
  run_trunk build --dist target/site-release
  cargo build --release
  npm run --silent bench
}

run_parts() {
  local command=$1 part
  for part in $2; do
    declare -F "${command}_$part" >/dev/null || fail "./x $command has no part called $part"
  done
  for part in $2; do
    say "$command: $part"
    "${command}_$part"
  done
}

command=${1:-}
shift || true
case $command in
  serve | build) run_trunk "$command" "$@" ;;
  package) package ;;
  test) run_parts test "${*:-lint rust browser}" ;;
  bench) run_parts bench "${*:-rust browser}" ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
