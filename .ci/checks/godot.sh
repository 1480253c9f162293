#!/usr/bin/env bash
# The Godot add-on: lints, then the demo imported, exported and played from its pack, and then scrubbed in the editor.
# With PICTURES set to a folder, it draws the marked times there too, which takes some minutes with no GPU.
set -euo pipefail
source .ci/install.sh
godot

cargo fmt --check --manifest-path godot/Cargo.toml
# Clippy lints the add-on as it is built, since `cargo clippy` would compile Godot's bindings a second time.
rm -rf godot/dist
CARGO_TARGET_DIR="$CI_CACHE/godot-target" RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings godot/build --debug

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CONFIG_HOME=$work/home XDG_DATA_HOME=$work/home XDG_CACHE_HOME=$work/home
cp -R godot/dist/demo "$work/demo"

# quietly ARGUMENT...: runs Godot, and fails if it does, or if it prints an error. Its output is left in $work/log.
quietly() {
  if ! timeout 300 "$GODOT" "$@" >"$work/log" 2>&1 || grep -q 'ERROR' "$work/log"; then
    cat "$work/log"
    return 1
  fi
}

mkdir "$work/game"
quietly --headless --path "$work/demo" --import
quietly --headless --path "$work/demo" --export-pack Linux "$work/game/demo.pck"
cp -R godot/dist/addons godot/tests/play.gd "$work/game"
python3 .ci/checks/engine_marks.py "$SHOTLIST" examples/parcel >"$work/marks.json"
lines=$("$SHOTLIST" play examples/parcel --choose give | awk '$3 == "line" { print $4 }' | paste -sd,)
play=(--path "$work/game" --main-pack "$work/game/demo.pck" --fixed-fps 60 --script "$work/game/play.gd" -- "$work/marks.json" "$lines")
quietly --headless "${play[@]}"
cat "$work/log"
if [ -n "${PICTURES:-}" ]; then
  debian xvfb xauth
  xvfb-run -a -s '-screen 0 1280x720x24' "$GODOT" --rendering-driver opengl3 --audio-driver Dummy "${play[@]}" "$PICTURES"
fi

cp -R godot/tests/editor "$work/demo/addons"
printf '[editor_plugins]\nenabled=PackedStringArray("res://addons/editor/plugin.cfg")\n' >>"$work/demo/project.godot"
timeout 300 "$GODOT" --headless --editor --path "$work/demo" >"$work/log" 2>&1 || true
for wanted in 'editor: 0 failures' 'did you mean' 'res://parcel/cast.toml:9'; do
  grep -F "$wanted" "$work/log" || { cat "$work/log" && exit 1; }
done
