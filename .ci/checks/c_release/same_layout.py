"""Checks that a newer C header keeps every field, constant and function of an older one. Usage: same_layout.py OLD NEW"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def run_with(header: Path, source: str) -> list[str]:
    """Compiles a program with the header included first, and returns the lines that it prints."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "layout")
        command = ["cc", "-std=c11", "-Werror", "-include", str(header), "-x", "c", "-", "-o", str(program)]
        if subprocess.run(command, input=source, text=True).returncode != 0:
            sys.exit(f"{header} lacks a released name, or gives it another type")
        return subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


old, new = map(Path, sys.argv[1:])
text = re.sub(r"//.*", "", old.read_text(encoding="utf-8"))
fields = [
    (struct, kind, name, length)
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.DOTALL)
    for kind, name, length in re.findall(r"\s*([^;]+?)(\w+)(\[\d+\])?;", body)
]
constants = re.findall(r"^  (SHOTLIST_\w+)(?: = -?\d+)?,", text, re.MULTILINE)
functions = re.findall(r"^\w[\w *]*\b(shotlist_\w+)\([^;]*;", text, re.MULTILINE)
if not (fields and constants and functions):
    sys.exit(f"found no declarations in {old}")

# C refuses to declare a function or a type again with another type, so repeating the old declarations compares them.
lines = ["#include <stdio.h>", *re.findall(r"^(?:\w[\w *]*\bshotlist_\w+\(|typedef \w+ \(\*)[^;]*;", text, re.MULTILINE)]
lines.append("int main(void) {")
for struct, kind, name, length in fields:
    lines.append(f"{{ {struct} value; {kind}(*typed){length} = &value.{name}; (void)typed; }}")
    lines.append(f'printf("{struct}.{name} is at byte %zu\\n", offsetof({struct}, {name}));')
lines += [f'printf("{name} is %d\\n", {name});' for name in constants]
source = "\n".join([*lines, "}"])

answers = zip(run_with(old, source), run_with(new, source), strict=True)
changes = [f"{now}; released: {was}" for was, now in answers if was != now]
declared = new.read_text(encoding="utf-8")
changes += [f"{name} is gone" for name in functions if not re.search(rf"^\w.*\b{name}\(", declared, re.MULTILINE)]
if changes:
    sys.exit("\n".join(changes))
print(f"{len(fields)} fields, {len(constants)} constants and {len(functions)} functions are as released")
