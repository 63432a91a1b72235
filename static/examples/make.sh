#!/usr/bin/env bash
# Makes each example's IR from its C file. The IR is committed, so the page builds without clang.
set -euo pipefail
cd "$(dirname "$0")"

clang() { clang-19 --target=x86_64-linux-gnu -O0 -S -emit-llvm -fno-ident -o - "$@"; }

# Leaves out the attributes and metadata, which would only distract a beginner.
tidy() {
  sed -E -e '/^(; ModuleID|source_filename|; Function Attrs|attributes |!)/d' \
    -e 's/ #[0-9]+//; s/, !llvm\.loop ![0-9]+//; s/ (dso_local|noundef)//g; s/ +; preds = .*//' |
    cat -s | sed '${/^$/d;}'
}

for source in *.c; do
  {
    sed -E 's/^/; /; s/ +$//' "$source"
    echo
    if [[ $source == plain.c ]]; then
      clang "$source"
    else
      clang -fno-discard-value-names "$source" | tidy
    fi
  } >"${source%.c}.ll"
done
