"""Runs the binary that $SHOTLIST names."""

import json
import os
import subprocess
from typing import Any


def shotlist(*arguments: object) -> str:
    """What a command prints. Its failure ends the check."""
    done = subprocess.run([os.environ["SHOTLIST"], *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"shotlist {' '.join(map(str, arguments[:6]))} failed:\n{done.stderr}")
    return done.stdout


def records(*arguments: object) -> list[dict[str, Any]]:
    """The lines of a command's --json output."""
    return [json.loads(line) for line in shotlist(*arguments, "--json").splitlines()]


def require(holds: bool, message: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {message}")
