#!/usr/bin/env bash
# Trains the built-in expression models into models/.
# Usage: expression-models.sh DATA_FOLDER RESIDUA_BINARY
set -euo pipefail

data=${1:?give the data folder}
residua=${2:?give the residua binary}
models=$(dirname "$0")/../models
mkdir -p "$models"

# train NAME FOLDER DESCRIPTION SOURCE OPTION...
train() {
    local name=$1 folder=$data/expression/$2 description=$3 source=$4
    shift 4
    "$residua" train expression --expression "$folder/expression.tsv" \
        --labels "$folder/labels.tsv" --label-column label --out "$models/$name.safetensors" \
        --description "$description" --source "$source" "$@"
}

hu6800=(--platform "Affymetrix Hu6800 (HuGeneFL)" --units intensity
    --identifiers "Affymetrix probe sets, such as M27891_at")
u95=(--units intensity --identifiers "Affymetrix probe sets, such as 31307_at")

train leukemia leukemia \
    "Acute leukemia: lymphoblastic (ALL) or myeloid (AML)." \
    "Golub et al. 1999" "${hu6800[@]}"
train leukemia3 leukemia3 \
    "Acute leukemia: myeloid (AML), or lymphoblastic of B cells (B-ALL) or T cells (T-ALL)." \
    "Golub et al. 1999" "${hu6800[@]}"
train dlbcl dlbcl \
    "Lymphoma: diffuse large B-cell (DLBCL) or follicular (FL)." \
    "Shipp et al. 2002" "${hu6800[@]}"
train mll mll \
    "Acute leukemia: lymphoblastic (ALL), myeloid (AML), or with an MLL translocation (MLL)." \
    "Armstrong et al. 2002" --platform "Affymetrix HG-U95A" "${u95[@]}"
train prostate prostate-singh \
    "Prostate tissue: tumour or normal." \
    "Singh et al. 2002" --platform "Affymetrix HG-U95Av2" "${u95[@]}"
train colon colon \
    "Colon tissue: tumour or normal." \
    "Alon et al. 1999" --platform "Affymetrix Hum6000" --units intensity \
    --identifiers "GenBank accessions, such as H55933"
train srbct srbct \
    "Small round blue cell tumours: Burkitt lymphoma (BL), Ewing sarcoma (EWS), neuroblastoma (NB) or rhabdomyosarcoma (RMS)." \
    "Khan et al. 2001" --platform "NHGRI two-colour cDNA array" --units "ratio to a reference" \
    --identifiers "IMAGE clones, such as IMAGE:21652"
