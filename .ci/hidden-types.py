#!/usr/bin/env python3
"""Fails if the docs show a function, field or variant that has a type which they hide.

It reads a folder of rustdoc's JSON, made with hidden and private items, one file for each crate.
"""
import json
import pathlib
import sys


def is_hidden(item):
    return "doc(hidden)" in json.dumps(item["attrs"])


def members(item):
    """The ids of the items that a page shows inside this one."""
    ((kind, inner),) = item["inner"].items()
    if kind == "impl" and inner["trait"] is not None:
        return []
    if kind == "use":
        return [inner["id"]]
    found = []
    if kind in ("module", "trait", "impl"):
        found += inner["items"]
    if kind in ("struct", "enum"):
        found += inner["impls"] + inner.get("variants", [])
    if kind in ("struct", "variant") and isinstance(inner["kind"], dict):
        (fields,) = inner["kind"].values()
        found += fields["fields"] if isinstance(fields, dict) else fields
    return found


def shown_items(crate):
    shown = {}
    waiting = [crate["root"]]
    while waiting:
        number = waiting.pop()
        if number is None or number in shown:
            continue
        item = crate["index"].get(str(number))
        if item is None:
            # It is another crate's, and is shown here by a re-export.
            shown[number] = None
        elif item["visibility"] in ("public", "default") and not is_hidden(item):
            shown[number] = item
            waiting += members(item)
    return shown


def types_in(value):
    if isinstance(value, dict):
        if "resolved_path" in value:
            yield value["resolved_path"]["id"]
        for inner in value.values():
            yield from types_in(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from types_in(inner)


def full_name(crate, number):
    path = crate["paths"].get(str(number), {"path": ["?"]})["path"]
    return f"{path[0]}::{path[-1]}"


crates = [json.loads(file.read_text()) for file in sorted(pathlib.Path(sys.argv[1]).glob("*.json"))]
pages = [(crate, shown_items(crate)) for crate in crates]
shown_names = {full_name(crate, number) for crate, shown in pages for number in shown}
problems = []
for crate, shown in pages:
    for item in shown.values():
        if item is None or not item["inner"].keys() & {"function", "struct_field", "constant", "assoc_const"}:
            continue
        for name in {full_name(crate, number) for number in types_in(item["inner"])} - shown_names:
            if name.startswith("loftworks"):
                problems.append(f"{item['span']['filename']}:{item['span']['begin'][0]}: `{item['name']}` shows {name}")
if problems:
    sys.exit("\n".join(sorted(problems)) + "\nThe docs hide these types: show them, or hide what uses them.")
print(f"The {len(shown_names)} items that the docs show use no hidden type.")
