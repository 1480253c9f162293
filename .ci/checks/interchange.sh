#!/usr/bin/env bash
# Exports every example, and some awkward films, and reads them with the tools that they are meant for.
set -euo pipefail
source .ci/install.sh
here=.ci/checks/interchange

blender
command -v npm >/dev/null || debian nodejs npm
python_with 'opentimelineio==0.18.*' 'otio-cmx3600-adapter==1.*'
modules="$CI_CACHE/node"
npm install --silent --no-audit --no-fund --prefix "$modules" gltf-validator@2.0.0-dev.3.10

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
films=(examples/*/film.toml "$here"/*.toml)

pairs=()
for film in "${films[@]}"; do
  name=$(basename "${film%/film.toml}" .toml)
  "$SHOTLIST" export "$film" -o "$out/$name.glb" --cut-camera 2>"$out/log" || { cat "$out/log" >&2; exit 1; }
  pairs+=("$film" "$out/$name.glb")
done
"$SHOTLIST" export "$here/rolled.toml" -o "$out/text.gltf" --shot chase

NODE_PATH="$modules/node_modules" node "$here/validate.cjs" "$out"/*.glb "$out/text.gltf"
"$PYTHON" -B "$here/to_blender.py" "${pairs[@]}"
"$PYTHON" -B "$here/from_blender.py" "$out"
"$PYTHON" -B "$here/editors.py" "$out" "${films[@]}"
