#!/usr/bin/env bash
# Animated models are posed as Blender poses them. Name other glTF files as arguments to compare those instead.
set -euo pipefail
source .ci/install.sh
debian libgl1 libsm6 libx11-6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1
python_with 'bpy==4.5.*'
[ $# -gt 0 ] || set -- examples/dialogue/models/{otto,pip}.glb
"$PYTHON" .ci/checks/blender_poses.py "$SHOTLIST" "$@"
