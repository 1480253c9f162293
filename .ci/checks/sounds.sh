#!/usr/bin/env bash
# Shotlist hears what ffmpeg hears in sound files of every kind that it reads.
set -euo pipefail
source .ci/install.sh
debian ffmpeg
python_with numpy
"$PYTHON" .ci/checks/sounds.py "$SHOTLIST"

# eSpeak gives a new scene its scratch voices, as the tutorial says.
debian espeak-ng
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
awk '/^```/ { inside = /fountain/; next } inside' docs/script-to-video.md >"$work/ferry.fountain"
"$SHOTLIST" new "$work/ferry" --script "$work/ferry.fountain"
"$SHOTLIST" voices "$work/ferry"
[ "$(find "$work/ferry/vo/en" -name '*.wav' | wc -l)" -eq 4 ]
"$SHOTLIST" check "$work/ferry" --strict
