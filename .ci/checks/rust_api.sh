#!/usr/bin/env bash
# Fails if the public Rust API of any library crate, the Bevy plugin included, breaks against the release.
set -euo pipefail
source .ci/install.sh
semver_checks
here=.ci/checks/rust_api
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bevy_test --no-run --message-format json-render-diagnostics >"$work/bevy.jsonl"

# The description of the release is kept until the release, the toolchain or the scripts that make it change.
key=$({ rustc -vV && cat .ci/release "$here"/{describe.py,merge.py,rustdoc-json}; } | sha256sum)
released="$CI_CACHE/released-api-${key:0:16}.json"
if [ ! -f "$released" ]; then
  unpack_release "$work/release"
  # Both trees share one target folder, so that their dependencies are compiled once. Cargo tells packages apart by
  # name, version and relative path, so without a version of their own it would take the release's crates for today's.
  sed -i -E 's/^(version = "[0-9.]+)"/\1+released"/' "$work/release/Cargo.toml"
  cargo update --quiet --workspace --manifest-path "$work/release/Cargo.toml"
  python3 -B "$here/describe.py" "$work/release" "$work/bevy.jsonl" >"$work/released.json"
  cp "$work/released.json" "$released.part"
  mv "$released.part" "$released"
fi
python3 -B "$here/describe.py" . "$work/bevy.jsonl" >"$work/today.json"

# A minor release may add to the API but break none of it, whatever the version numbers say.
"$SEMVER_CHECKS" semver-checks --release-type minor --baseline-rustdoc "$released" --current-rustdoc "$work/today.json"
python3 "$here/same_types.py" "$released" "$work/today.json"
