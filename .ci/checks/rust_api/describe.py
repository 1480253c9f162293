"""Prints the API of every library crate in a source tree, as one rustdoc JSON document.

Usage: describe.py TREE BEVY_BUILD, where BEVY_BUILD holds Cargo's JSON messages from building the Bevy plugin.
"""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from merge import merge

RUSTDOC = Path(__file__).resolve().with_name("rustdoc-json")
TARGET = Path(os.environ["CARGO_TARGET_DIR"]).resolve()


def cargo(tree: Path, *arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--manifest-path", str(tree / "Cargo.toml")]
    environment = os.environ | {"RUSTDOC": str(RUSTDOC)}
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def compiled_libraries(messages: str) -> dict[str, Path]:
    """The file that each library was compiled to, by crate name, given Cargo's JSON messages."""
    return {
        message["target"]["name"]: Path(file)
        for message in map(json.loads, messages.splitlines())
        for file in message.get("filenames", [])
        if file.endswith((".rlib", ".rmeta"))
    }


def library_crates(tree: Path) -> list[str]:
    packages = json.loads(cargo(tree, "metadata", "--no-deps", "--format-version=1"))["packages"]
    targets = (target for package in packages for target in package["targets"])
    return [target["name"] for target in targets if {"lib", "rlib"} & set(target["kind"])]


def document_plugin(plugin: Path, libraries: dict[str, Path]) -> None:
    """Runs rustdoc on the Bevy plugin by hand, since `cargo doc` would compile Bevy a second time."""
    manifest: dict[str, Any] = tomllib.loads((plugin / "Cargo.toml").read_text(encoding="utf-8"))
    command = [str(RUSTDOC), str(plugin / "src/lib.rs"), "--crate-name=bevy_shotlist", "--crate-type=lib"]
    command += [f"--edition={manifest['package']['edition']}", f"--out-dir={TARGET / 'doc'}"]
    needed = {name: libraries[name] for name in (package.replace("-", "_") for package in manifest["dependencies"])}
    command += [f"--extern={name}={file}" for name, file in needed.items()]
    command += [f"-Ldependency={folder}" for folder in {file.parent for file in needed.values()}]
    # Bevy's derive macros read the manifest.
    subprocess.run(command, env=os.environ | {"CARGO_MANIFEST_DIR": str(plugin)}, check=True)


def describe(tree: Path, bevy_build: Path) -> dict[str, Any]:
    # Another tree's documents have the same names, and must not be taken for this one's.
    cargo(tree, "clean", "--doc", "--quiet")
    messages = cargo(tree, "doc", "--workspace", "--no-deps", "--all-features", "--message-format=json-render-diagnostics")
    crates, own = library_crates(tree), compiled_libraries(messages)
    # The plugin sees this tree's crates, and takes everything else from the build of Bevy.
    libraries = compiled_libraries(bevy_build.read_text(encoding="utf-8"))
    document_plugin(tree / "bevy_shotlist", libraries | {name: own[name] for name in crates if name in own})
    files = {name: TARGET / "doc" / f"{name}.json" for name in [*crates, "bevy_shotlist"]}
    return merge({name: json.loads(file.read_bytes()) for name, file in files.items()})


sys.stdout.write(json.dumps(describe(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))))
