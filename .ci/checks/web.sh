#!/usr/bin/env bash
# The npm package: it is built, linted and type-checked, and then what `npm pack` makes is played in Chromium.
set -euo pipefail
source .ci/install.sh
debian chromium
command -v npm >/dev/null || debian npm
other_rust
SHOTLIST=$(realpath "$SHOTLIST")
export CARGO_TARGET_DIR="$CI_CACHE/web"

cd web
cargo fmt --check --package shotlist-web --package bind
cargo clippy --locked --workspace --target-dir "$CI_CACHE/web-lints" -- -D warnings
npm ci --no-audit --no-fund --loglevel=error
PATH="$OTHER_RUST:$PATH" npm run --silent build
npm run --silent lint
npm run --silent types
npm test --silent
