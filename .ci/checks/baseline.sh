#!/usr/bin/env bash
# Fails if flyby's ship or titles have moved, or its length has changed.
# To accept a change, run the same command with --update.
set -euo pipefail

"$SHOTLIST" compare examples/flyby/film.toml examples/flyby/baseline.csv | awk '/^[^ ]|FAIL/'
