#!/usr/bin/env bash
# Another validator accepts every example by the generated JSON Schema, and refuses a misspelt key.
set -euo pipefail
source .ci/install.sh
python_with jsonschema
"$SHOTLIST" schema | "$PYTHON" -c '
import json, pathlib, sys, tomllib
from jsonschema import Draft7Validator

schema = json.load(sys.stdin)
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
films = [path for path in pathlib.Path("examples").glob("*/*.toml") if path.name != "Cargo.toml"]
for path in films:
    validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))
assert films and not validator.is_valid({"format": 1, "lens": {"fob": 45}})
assert [validator.is_valid({"actors": {"a": {"scale": text}}}) for text in ["{size}", "big"]] == [True, False]
print(f"{len(films)} files fit the schema")
'
