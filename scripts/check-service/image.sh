#!/usr/bin/env bash
# Builds the Dockerfile with buildah, and calls the image. Arguments go to `buildah build`.
#
# With no container engine or registry, set BUILDAH_ISOLATION=chroot and STORAGE_DRIVER=vfs, and
# give base images of your own: --build-arg BUILD_IMAGE=... --build-arg RUNTIME_IMAGE=...
set -euo pipefail
cd "$(dirname "$0")/../.."

# The OCI format has no place for a health check.
buildah build --format docker --tag residua-check "$@" .
container=$(buildah from --pull=never residua-check)
started=$(mktemp)
server=""
trap '[ -z "$server" ] || kill "$server"; wait; buildah rm "$container"; rm "$started"' EXIT

address=127.0.0.1:${PORT:-18080}
run=(buildah run --network host)
configured=("${run[@]}" --env "RESIDUA_LISTEN=$address" --env RESIDUA_API_KEY=check "$container")
predict() {
    curl -sS "http://$address/v1/models/yeast/predict" "$@" \
        -d '{"pairs": [{"a": {"id": "P16649"}, "b": "MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI"}]}'
}

[ "$("${run[@]}" "$container" id -u)" = 10001 ]
"${run[@]}" "$container" test -s /etc/ssl/certs/ca-certificates.crt
echo "ok: it has CA certificates, and is not root"
[[ $("${run[@]}" "$container" timeout 5 residua serve 2>&1) == *"set RESIDUA_API_KEY"* ]]
echo "ok: it does not start without a key"

"${configured[@]}" residua serve &
server=$!
curl -s --retry 30 --retry-connrefused --retry-delay 1 "http://$address/health/ready"
"${configured[@]}" residua serve --check-health
[[ $(predict) == *'"unauthorized"'* ]]
[[ $(predict -H 'Authorization: Bearer check') == *'"predictions"'* ]]
[[ $(curl -sS "http://$address/") == *'<html'* ]]
echo "ok: it is healthy, serves the page, and predicts only with the key"
[ -z "$(find "$(buildah mount "$container")" -xdev -user 10001 -newer "$started")" ]
echo "ok: it wrote no file"
