#!/usr/bin/env bash
# ffmpeg reads what both MP4 encoders write: the exact rate, every frame, the colours of the PNGs, and sound in sync.
set -euo pipefail
source .ci/install.sh
debian ffmpeg
python_with numpy
"$PYTHON" .ci/checks/video.py "$SHOTLIST"
