#!/usr/bin/env bash
# Tracks videos that ffmpeg drew, whose motion is known, and checks that a damaged copy is refused.
set -euo pipefail
source .ci/install.sh
command -v ffmpeg >/dev/null || debian ffmpeg

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cd "$out"

# A box of 64×36 that moves 4 pixels a frame, in a file whose name ffmpeg would take for an option or a protocol.
ffmpeg -v error -f lavfi -i "color=black:640x360:25:2,geq=lum='16+200*between(X-4*N,96,159)*between(Y,72,107)':cb=128:cr=128" \
  -c:v mpeg4 -q:v 1 -movflags +faststart "file:-a: b.mp4"
awk 'BEGIN { print "frame,cx,cy,w,h,area"; for (n = 0; n < 50; n++) print n "," (128 + 4 * n) / 640 ",0.25,0.1,0.1,0.01" }' >known.csv

"$SHOTLIST" track -o track.json -- "-a: b.mp4"
"$SHOTLIST" compare track.json known.csv --tolerance position=0.001 --tolerance width=0.002 --tolerance missing=0 | tee table
grep -q "over 50 of the reference's 50 frames" table
grep -q '"fps": "25"' track.json

head -c "$(($(wc -c <"./-a: b.mp4") * 2 / 3))" "./-a: b.mp4" >short.mp4
status=0
"$SHOTLIST" track short.mp4 -o short.json || status=$?
[ "$status" -eq 2 ] && [ ! -e short.json ]

# As from a phone: 120 frames in four seconds, each up to a tick of a 120 Hz clock away from an even 30 a second.
ffmpeg -v error -f lavfi -i "color=black:640x360:30:4,geq=lum='16+200*between(X-4*N,96,159)*between(Y,72,107)':cb=128:cr=128" \
  -vf "settb=1/120,setpts='4*N+mod(N+1,3)-1'" -fps_mode passthrough -enc_time_base 1/120 -c:v mpeg4 -q:v 1 phone.mp4
[ "$(ffprobe -v error -show_entries stream=r_frame_rate -of csv=p=0 phone.mp4)" = 120/1 ]
awk 'BEGIN { print "frame,cx,cy,w,h,area"; for (n = 0; n < 120; n++) print n "," (128 + 4 * n) / 640 ",0.25,0.1,0.1,0.01" }' >known.csv
"$SHOTLIST" track phone.mp4 -o phone.json
grep -q '"fps": "30"' phone.json
grep -q '"frames": 120' phone.json
"$SHOTLIST" compare phone.json known.csv --tolerance position=0.001 --tolerance width=0.002 --tolerance missing=0
