#!/usr/bin/env bash
# Lints the Python and the shell scripts, and type-checks the Python that is not a test.
set -euo pipefail
source .ci/install.sh
debian shellcheck
python_with numpy 'ruff==0.14.*' 'mypy==1.18.*'

"$PYTHON" -m ruff check --no-cache .
"$PYTHON" -m mypy --cache-dir /dev/null --ignore-missing-imports --disallow-untyped-defs \
  examples/generate crates/shotlist-c/examples/play.py peers/workbench.py .ci/checks/rust_api .ci/checks/c_release
shellcheck --shell bash --external-sources .ci/run .ci/*.sh .ci/checks/*.sh .ci/checks/rust_api/rustdoc-json \
  .ci/windows docs/*.sh fuzz/run godot/build peers/run
