#!/usr/bin/env bash
# Draws the cookbook's pictures from its films, and the README's from flyby. Needs ffmpeg, and shotlist on the PATH.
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
