#!/usr/bin/env bash
# Animated models are posed as Blender poses them, from glTF, FBX and OBJ.
# Name other glTF files as arguments to compare those instead.
set -euo pipefail
source .ci/install.sh
blender
[ $# -gt 0 ] || "$PYTHON" -B .ci/checks/blender_fbx.py "$SHOTLIST" examples/dialogue/models/otto.glb
[ $# -gt 0 ] || set -- examples/dialogue/models/{otto,pip}.glb
"$PYTHON" .ci/checks/blender_poses.py "$SHOTLIST" "$@"
