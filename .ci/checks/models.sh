#!/usr/bin/env bash
# Animated characters that other tools have compressed draw as they did, and export as valid plain glTF.
set -euo pipefail
source .ci/install.sh
command -v npm >/dev/null || debian nodejs npm
debian ffmpeg
modules="$CI_CACHE/node"
npm install --silent --no-audit --no-fund --prefix "$modules" gltf-validator@2.0.0-dev.3.10 gltfpack@0.24 draco3dgltf@1.5 \
  @gltf-transform/core@4 @gltf-transform/extensions@4
export NODE_PATH="$modules/node_modules"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
frames=(--frames 200..204 --size 640x360)
# Coverage goes by the vertices of a face, which compressing rounds. A camera that is written down shows only the drawing.
cp -r examples/dialogue "$work/fixed"
"$SHOTLIST" sample examples/dialogue --frames 200..201 --json | python3 .ci/checks/fix_camera.py "$work/fixed/film.toml"
"$SHOTLIST" render "$work/fixed" "${frames[@]}" -o "$work/plain/"

draco() { node .ci/checks/draco.cjs "$1" "$2"; }
meshopt() { "$NODE_PATH/.bin/gltfpack" -kn -ac -c -i "$1" -o "$2"; }
filtered_meshopt() { "$NODE_PATH/.bin/gltfpack" -kn -ac -cc -vpf -i "$1" -o "$2"; }

for compress in draco meshopt filtered_meshopt; do
  film=$work/$compress
  cp -r "$work/fixed" "$film"
  for model in otto pip; do
    "$compress" examples/dialogue/models/$model.glb "$film/models/$model.glb"
    grep -qE 'extensionsRequired":\[[^]]*_compression' "$film/models/$model.glb"
  done
  "$SHOTLIST" render "$film" "${frames[@]}" -o "$film/frames/"
  pictures=(-start_number 200 -i "$work/plain/%05d.png" -start_number 200 -i "$film/frames/%05d.png")
  worst=$(ffmpeg "${pictures[@]}" -lavfi psnr -f null - 2>&1 | grep -oP 'min:\K[0-9]+')
  echo "$compress: its worst frame is within $worst dB of the plain models'"
  [ "$worst" -ge 35 ]
  "$SHOTLIST" export "$film" -o "$work/$compress.glb"
done
node .ci/checks/interchange/validate.cjs "$work"/*.glb
