#!/usr/bin/env bash
# `cargo install` from a git URL, and from the unpacked package, each give a working program.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

predicts() {
    (cd / && printf 'P16649\tP14922\n' | "$scratch/$1/bin/residua" predict --model yeast --pairs -) |
        grep $'^P16649\tP14922\tinteracting'
    echo "ok: installed from the $1"
}

cargo install --quiet --locked --root "$scratch/repository" \
    --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" residua
predicts repository

cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml"
mkdir "$scratch/source"
version=$(cargo pkgid --manifest-path "$root/Cargo.toml" | sed 's/.*[#@]//')
tar -xmzf "$CARGO_TARGET_DIR/package/residua-$version.crate" -C "$scratch/source" --strip-components 1
cargo install --quiet --locked --root "$scratch/package" --path "$scratch/source"
rm -rf "$scratch/source"
predicts package
