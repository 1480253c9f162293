"""Joins the rustdoc JSON of several crates into that of one crate, which has a public module for each of them.

cargo-semver-checks reads one crate at a time, so it takes an item that has moved to a sibling crate, and is re-exported
from there, for a missing one. In the joined crate such a re-export is local, and the item is checked like any other.
"""

from typing import Any

Json = dict[str, Any]
ROOT = "workspace"


class Numbering:
    """Gives every item one id across all the documents. Each document numbers items in its own way."""

    def __init__(self, documents: dict[str, Json]) -> None:
        self.documents = documents
        # Id 0 is kept for the new root.
        self.ids: dict[tuple[str, int], int] = {}
        # A document knows another crate's item only by its kind and the path at which it is defined.
        self.owners: dict[tuple[str, ...], tuple[str, int]] = {}
        for crate, document in documents.items():
            for old, summary in document["paths"].items():
                if summary["crate_id"] == 0 or summary["path"][0] not in documents:
                    self.owners.setdefault((summary["kind"], *summary["path"]), (crate, int(old)))

    def new_id(self, crate: str, old: int) -> int:
        owner = (crate, old)
        summary = self.documents[crate]["paths"].get(str(old))
        if summary and summary["crate_id"] != 0:
            owner = self.owners.get((summary["kind"], *summary["path"]), owner)
        return self.ids.setdefault(owner, len(self.ids) + 1)

    def renumber(self, crate: str, value: Any) -> Any:
        """Translates an item's `inner`, `visibility` or `links`, in which every integer is an id."""
        if isinstance(value, dict):
            return {key: self.renumber(crate, part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.renumber(crate, part) for part in value]
        return self.new_id(crate, value) if type(value) is int else value


def merge(documents: dict[str, Json]) -> Json:
    """`documents` holds the rustdoc JSON of each crate, by its name."""
    numbering = Numbering(documents)
    index: dict[int, Json] = {}
    paths: dict[int, Json] = {0: {"crate_id": 0, "kind": "module", "path": [ROOT]}}
    crate_ids = dict.fromkeys(documents, 0)
    external_crates: dict[int, Json] = {}

    for crate, document in documents.items():
        new_crate_id = {0: 0}
        for old, external in document["external_crates"].items():
            new_crate_id[int(old)] = new = crate_ids.setdefault(external["name"], len(crate_ids))
            if new != 0:
                external_crates[new] = external
        for old, summary in document["paths"].items():
            crate_id = new_crate_id[summary["crate_id"]]
            path = [ROOT, *summary["path"]] if crate_id == 0 else summary["path"]
            paths[numbering.new_id(crate, int(old))] = summary | {"crate_id": crate_id, "path": path}
        for item in document["index"].values():
            new = numbering.new_id(crate, item["id"])
            # A document may hold a copy of a sibling's trait. The sibling's own is the one to keep.
            if item["crate_id"] == 0 or new not in index:
                parts = {key: numbering.renumber(crate, item[key]) for key in ("inner", "visibility", "links")}
                index[new] = item | parts | {"id": new, "crate_id": new_crate_id[item["crate_id"]]}

    for item in index.values():
        used = item["inner"].get("use") if item["visibility"] == "public" else None
        if used and used["id"] not in index and paths.get(used["id"], {}).get("crate_id") == 0:
            raise SystemExit(f"cannot follow the re-export of {used['source']}, so it would go unchecked")

    modules = [numbering.new_id(crate, document["root"]) for crate, document in documents.items()]
    for module in modules:
        index[module]["inner"]["module"]["is_crate"] = False
    inner = {"module": {"is_crate": True, "is_stripped": False, "items": modules}}
    index[0] = index[modules[0]] | {"id": 0, "name": ROOT, "docs": None, "links": {}, "attrs": [], "inner": inner}
    first = next(iter(documents.values()))
    return first | {"root": 0, "index": index, "paths": paths, "external_crates": external_crates}
