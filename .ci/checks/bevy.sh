#!/usr/bin/env bash
# The Bevy plugin: format, lints and tests, then a film drawn by Bevy beside the preview's picture of it.
set -euo pipefail
source .ci/install.sh
debian libvulkan1 mesa-vulkan-drivers ffmpeg

cargo fmt --check --manifest-path bevy_shotlist/Cargo.toml
bevy_test --no-fail-fast

cd bevy_shotlist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
film=tests/everything.film.toml
"$CI_CACHE/bevy/debug/examples/capture" $film -o "$work/bevy" --size 320x200
"$SHOTLIST" render $film -o "$work/preview/" --size 320x200
python3 tests/same_pictures.py "$work/preview" "$work/bevy"
"$SHOTLIST" compare $film "$work/bevy" --shot rings --size 320x180 --crop 0,0.05,1,0.95
