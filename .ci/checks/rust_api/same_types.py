"""Fails if a released field, constant, parameter or result has another type today, which cargo-semver-checks misses.

Usage: same_types.py RELEASED TODAY, two documents that describe.py wrote. Items that are gone are left to that tool.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Api:
    """The documented public items of a rustdoc JSON document, by every path that a user can name them by."""

    def __init__(self, file: str) -> None:
        document = json.loads(Path(file).read_bytes())
        self.index: dict[int, Json] = {int(key): item for key, item in document["index"].items()}
        self.paths: dict[int, Json] = {int(key): summary for key, summary in document["paths"].items()}
        # Each item comes with the type that `Self` stands for in it. A field and a method may share a path.
        self.items: dict[tuple[str, str], tuple[Json, Json | None]] = {}
        self.add_members(self.index[document["root"]], "", None)

    def members(self, item: Json, own_type: Json | None) -> Iterator[tuple[int | None, Json | None]]:
        ((kind, inner),) = item["inner"].items()
        if kind in ("module", "trait"):
            yield from ((member, own_type) for member in inner["items"])
        elif kind in ("struct", "enum", "variant"):
            if isinstance(inner.get("kind"), dict):
                (fields,) = inner["kind"].values()
                yield from ((field, None) for field in (fields["fields"] if isinstance(fields, dict) else fields))
            yield from ((variant, None) for variant in inner.get("variants", []))
            for block in (self.index[block] for block in inner.get("impls", [])):
                if block["inner"]["impl"]["trait"] is None and not is_hidden(block):
                    yield from ((member, block["inner"]["impl"]["for"]) for member in block["inner"]["impl"]["items"])

    def add_members(self, parent: Json, path: str, own_type: Json | None) -> None:
        # The members of these are as public as their parent, without saying so.
        inherits = bool({"enum", "variant", "trait"} & parent["inner"].keys())
        for member, member_type in self.members(parent, own_type):
            item = self.index.get(member) if member is not None else None
            if not item or is_hidden(item) or not (item["visibility"] == "public" or inherits and not member_type):
                continue
            name = item["name"]
            if used := item["inner"].get("use"):
                name, item = used["name"], self.index.get(used["id"])
                if not item or is_hidden(item):
                    continue
                if used["is_glob"]:
                    self.add_members(item, path, None)
                    continue
            self.items[f"{path}{name}", next(iter(item["inner"]))] = (item, member_type)
            self.add_members(item, f"{path}{name}::", None)

    def plain(self, value: Any, own_type: Json | None, names: dict[int, str]) -> Any:
        """A type without what a caller cannot tell apart: ids, aliases, lifetimes and the names of type parameters."""
        if isinstance(value, list):
            parts = (self.plain(part, own_type, names) for part in value)
            return [part for part in parts if part != {}]
        if not isinstance(value, dict):
            return value
        if value == {"generic": "Self"} and own_type:
            return self.plain(own_type, None, names)
        if "generic" in value:
            return {"generic": None}
        alias = self.index.get(value.get("resolved_path", {}).get("id"), {}).get("inner", {}).get("type_alias")
        if alias and not alias["generics"]["params"]:
            return self.plain(alias["type"], None, names)
        if "id" in value:
            name = names.get(value["id"]) or self.paths.get(value["id"], {}).get("path", [value["path"]])[-1]
            return {"name": name, "args": self.plain(value["args"], own_type, names)}
        return {key: self.plain(part, own_type, names) for key, part in value.items() if key != "lifetime"}

    def types(self, key: tuple[str, str], names: dict[int, str]) -> dict[str, Any]:
        """Each type in an item's declaration, by a description of where it is."""
        item, own_type = self.items[key]
        ((kind, inner),) = item["inner"].items()
        found = {}
        if kind == "function":
            found = {f"parameter {at + 1}": type_ for at, (_, type_) in enumerate(inner["sig"]["inputs"])}
            found["result"] = inner["sig"]["output"]
        elif kind == "struct_field":
            found["type"] = inner
        elif kind in ("constant", "assoc_const", "static", "type_alias"):
            found["type"] = inner["type"]
        return {where: self.plain(type_, own_type, names) for where, type_ in found.items()}


def is_hidden(item: Json) -> bool:
    return "#[doc(hidden)]" in json.dumps(item["attrs"])


def is_generic(type_: Any) -> bool:
    return isinstance(type_, dict) and bool({"generic", "impl_trait"} & type_.keys())


released, today = map(Api, sys.argv[1:])
shared = [key for key in released.items if key in today.items]
# A type is known by its public path, which stays the same wherever its definition moves.
names = [{api.items[key][0]["id"]: key[0] for key in shared} for api in (released, today)]
count, changes = 0, []
for key in shared:
    now = today.types(key, names[1])
    for where, was in released.types(key, names[0]).items():
        count += 1
        # A parameter may become generic, as from `&str` to `impl AsRef<str>`.
        widened = where.startswith("parameter") and is_generic(now.get(where)) and not is_generic(was)
        if now.get(where) != was and not widened:
            changes.append(f"{key[0]}: its {where} has changed\n  released: {was}\n  today:    {now.get(where)}")
if changes or count == 0:
    sys.exit("\n".join(changes) or "found no types to compare")
print(f"{count} types in {len(shared)} public items are as released")
