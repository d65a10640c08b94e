#!/usr/bin/env bash
# Rebuilds models/ from the public data that docs/model-files.md lists.
# Usage: scripts/rebuild-models.sh DATA_FOLDER [RESIDUA_BINARY]
set -euo pipefail

data=$(realpath "${1:?name the data folder}")
binary=${2:+$(realpath "$2")}
cd "$(dirname "$0")/.."
if [ -z "$binary" ]; then
    cargo build --release --locked
    binary=${CARGO_TARGET_DIR:-target}/release/residua
fi

# The studies' own negatives are not typical pairs, so these models draw random ones.
train_wavelet() {
    local name=$1 description=$2 source=$3
    "$binary" train interaction --negatives random --out "models/$name.safetensors" \
        --sequences "$data/interaction/$name/proteins.fasta" \
        --pairs "$data/interaction/$name/pairs.tsv" \
        --description "$description" --source "$source" > /dev/null
}

train_wavelet yeast "Interactions between proteins of baker's yeast (Saccharomyces cerevisiae)" \
    "Guo et al. 2008, from DIP"
train_wavelet human "Interactions between human proteins, from the wavelet descriptor" \
    "Huang et al. 2015, from HPRD"
train_wavelet hpylori "Interactions between proteins of Helicobacter pylori" \
    "Martin et al. 2005; its protein identifiers are serial numbers, not locus tags"

bernett=$data/interaction/bernett
{ cat "$bernett/train.tsv"; tail -n +2 "$bernett/valid.tsv"; } |
    "$binary" train interaction --encoder esm2-8m --out models/human-esm2.safetensors \
        --sequences "$bernett/proteins.fasta" --pairs - \
        --description "Interactions between human proteins, new ones too, from a protein language model" \
        --source "Bernett et al. 2024, training and validation parts" > /dev/null

scripts/expression-models.sh "$data" "$binary"
