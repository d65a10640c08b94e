#!/usr/bin/env bash
# `cargo install` gives a program that predicts from another directory.
set -euo pipefail
from=${1:?usage: install.sh repository|package}
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Built dependencies are reused, but not this crate: cargo takes a git checkout never to change,
# and would install whatever was built last.
export CARGO_TARGET_DIR=$scratch/target
mkdir -p "$CARGO_TARGET_DIR" "$root/target/release"
tar -C "$root/target" --format=posix --exclude='*residua*' -cf - release |
    tar -C "$CARGO_TARGET_DIR" -xf -

if [ "$from" = repository ]; then
    source=(--git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" residua)
else
    cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml"
    tar -C "$scratch" -xzf "$CARGO_TARGET_DIR"/package/residua-*.crate
    source=(--path "$scratch"/residua-*)
fi
cargo install --quiet --locked --root "$scratch/installed" "${source[@]}"
rm -rf "$CARGO_TARGET_DIR" "$scratch"/residua-*

cd /
printf 'P16649\tP14922\n' | "$scratch/installed/bin/residua" predict --model yeast --pairs - |
    grep $'^P16649\tP14922\t'
echo "ok: installed from the $from"
