#!/usr/bin/env bash
# The fuzzers and the peer comparison are workspaces of their own. They are run by hand, and only linted here.
set -euo pipefail
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
# With the main workspace's profile, they reuse the dependencies that its lints have already checked.
profile=()
for setting in opt-level=1 debug=false 'package."*".debug-assertions=false' 'package."*".overflow-checks=false'; do
  profile+=(--config "profile.dev.$setting")
done
for tool in fuzz peers; do
  cargo fmt --check --manifest-path $tool/Cargo.toml
  # Naming a library spares building libFuzzer, which a lint never links.
  CUSTOM_LIBFUZZER_PATH=unused/libfuzzer.a cargo clippy "${profile[@]}" --locked --manifest-path $tool/Cargo.toml \
    -- -D warnings
done
