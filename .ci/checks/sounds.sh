#!/usr/bin/env bash
# Shotlist hears what ffmpeg hears in sound files of every kind that it reads.
set -euo pipefail
source .ci/install.sh
debian ffmpeg
python_with numpy
"$PYTHON" .ci/checks/sounds.py "$SHOTLIST"
