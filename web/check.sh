#!/usr/bin/env bash
# Type-checks and lints the web page, then tests it in Chromium against a built server:
# $RESIDUA_BINARY, or target/release/residua. Arguments go to Playwright.
set -euo pipefail
cd "$(dirname "$0")"

if [[ -z ${CHROMIUM-} ]] && ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-liberation
fi
npm ci --no-audit --no-fund
npm run --silent types
npm run --silent lint
npm test --silent -- "$@"
