#!/usr/bin/env bash
# The Bevy plugin: format, lints and tests, then a film drawn by Bevy beside the preview's picture of it.
set -euo pipefail
source .ci/install.sh
debian pkg-config libasound2-dev libvulkan1 mesa-vulkan-drivers ffmpeg

# Bevy takes minutes to build, so its build outlives the checkout.
export CARGO_TARGET_DIR="${XDG_CACHE_HOME:-$HOME/.cache}/shotlist-ci/bevy"
cd bevy_shotlist
cargo fmt --check
# Clippy lints the plugin as the tests build it, since `cargo clippy` would compile Bevy a second time.
CARGO_INCREMENTAL=0 RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo test --locked

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
film=tests/everything.film.toml
"$CARGO_TARGET_DIR/debug/examples/capture" $film -o "$work/bevy" --size 320x200
"$SHOTLIST" render $film -o "$work/preview/" --size 320x200
python3 tests/same_pictures.py "$work/preview" "$work/bevy"
"$SHOTLIST" compare $film "$work/bevy" --shot rings --size 320x180 --crop 0,0.05,1,0.95
