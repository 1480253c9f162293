#!/usr/bin/env bash
# Draws the cookbook's pictures from its films, and others from the examples. Needs ffmpeg, and shotlist on the PATH.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

awk -v work="$work" '/^```$/ { film = "" } film { print > film } /^```toml$/ { film = work "/" (++count) ".toml" }' cookbook.md
for film in "$work"/*.toml; do
  name=$(sed -n 's/^title = "\(.*\)"$/\1/p' "$film")
  last=$(($(shotlist sample "$film" | wc -l) - 1))
  samples=1
  if grep -q focus "$film"; then samples=32; fi
  for third in 0 1 2; do
    shotlist render "$film" --at "$((last * third / 2))f" --size 320x180 --samples "$samples" -o "$work/$third.png"
  done
  ffmpeg -loglevel error -y -i "$work/%d.png" -vf tile=3x1:padding=4 -frames:v 1 -q:v 4 "pictures/$name.jpg"
done

shotlist render ../examples/flyby --at 'pass.start + 2' -o "$work/flyby.png"
ffmpeg -loglevel error -y -i "$work/flyby.png" -q:v 3 pictures/flyby.jpg

# stills EXAMPLE TIME...: six frames of an example, in two rows.
stills() {
  local example=$1 count=0
  for time in "${@:2}"; do
    shotlist render "../examples/$example" --at "$time" --size 480x270 --samples 16 -o "$work/$example$((count++)).png"
  done
  ffmpeg -loglevel error -y -i "$work/$example%d.png" -vf tile=3x2:padding=4 -frames:v 1 -q:v 4 "pictures/$example.jpg"
}
stills parcel 'entrance.end - 0.5' 'closed.start + 0.6' 'clock.end + 1.1' 'handover.end - 0.9' 'handover.end + 3' 'clock.start + 1.3'
stills dialogue 'pier.start + 3' 'nobody + 1' 'somebody + 1' 'late + 0.5' 'lamp + 1' 'kettle + 0.5'
