#!/usr/bin/env bash
# Animated models are posed as Blender poses them. Name other glTF files as arguments to compare those instead.
set -euo pipefail
source .ci/install.sh
blender
[ $# -gt 0 ] || set -- examples/dialogue/models/{otto,pip}.glb
"$PYTHON" .ci/checks/blender_poses.py "$SHOTLIST" "$@"
