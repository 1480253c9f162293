#!/usr/bin/env bash
# The API documentation builds with no missing item and no broken link.
set -euo pipefail
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked
