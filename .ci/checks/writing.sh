#!/usr/bin/env bash
# Subtitles in six more writing systems are drawn as HarfBuzz shapes and orders them.
set -euo pipefail
source .ci/install.sh
debian fonts-noto-core fonts-noto-cjk libharfbuzz-bin
python_with numpy pillow
"$PYTHON" -B .ci/checks/writing.py "$SHOTLIST"
