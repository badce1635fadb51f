"""Turns a release's rustdoc JSON into a program that uses all of its public API.

python3 scripts/release/api.py target/doc/occlide.json > tests/release/api.rs
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from signatures import Json, Writer, angled, tagged

HEADER = """\
//! The public API of the last release, as a program that compiles only while all of it is there.
//!
//! `scripts/release/record` writes it. Each line uses one item as that release declared it.

#![allow(unused, unsafe_op_in_unsafe_fn, clippy::all, clippy::undocumented_unsafe_blocks)]
"""
# Traits that the compiler gives, and that a program cannot name.
UNNAMEABLE = {"Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}
# The public paths of foreign items that are defined in private modules.
FOREIGN = {
    "bytemuck::pod": "bytemuck",
    "core::iter::traits::exact_size": "std::iter",
    "core::iter::traits::iterator": "std::iter",
    "core::ops::deref": "std::ops",
    "core::ops::drop": "std::ops",
    "core::ops::range": "std::ops",
    "core::panic::unwind_safe": "std::panic",
    "serde_core::de": "serde",
    "serde_core::ser": "serde",
}


class Listing:
    def __init__(self, crate: Json) -> None:
        self.index: dict[int, Json] = {
            int(key): item for key, item in crate["index"].items()
        }
        self.exported = dict(self.exports(crate["root"], "occlide"))
        self.names = dict(self.exported)
        for key, entry in crate["paths"].items():
            if entry["crate_id"] != 0:
                *modules, name = entry["path"]
                module = FOREIGN.get("::".join(modules), "::".join(modules))
                standard = re.sub("^(core|alloc)::", "std::", module)
                self.names[int(key)] = f"{standard}::{name}"
        self.writer = Writer(self.names)

    def exports(self, module: int, prefix: str) -> Iterator[tuple[int, str]]:
        for key in self.index[module]["inner"]["module"]["items"]:
            item = self.index[key]
            match tagged(item["inner"]):
                case "module", _:
                    yield from self.exports(key, f"{prefix}::{item['name']}")
                case "use", use:
                    yield use["id"], f"{prefix}::{use['name']}"
                case _:
                    yield key, f"{prefix}::{item['name']}"

    def item(self, name: str, item: Json) -> Iterator[str]:
        match tagged(item["inner"]):
            case "constant", constant:
                yield f"const F: {self.writer.type(constant['type'])} = {name};"
            case "function", function:
                yield self.function(self.writer, [], name, function)
            case "type_alias", alias:
                parameters = self.writer.parameters(alias["generics"])
                own = name + angled(one["name"] for one in alias["generics"]["params"])
                target = self.writer.type(alias["type"])
                yield f"fn f{angled(parameters)}(it: {own}) -> {target} {{ it }}"
            case ("struct" | "enum") as kind, data:
                own = name + angled(one["name"] for one in data["generics"]["params"])
                start = (
                    f"fn f{angled(self.writer.parameters(data['generics']))}(it: {own})"
                )
                if kind == "struct":
                    yield from self.fields(start, name, item, data["kind"], "")
                else:
                    yield from self.variants(start, name, item, data["variants"])
                for key in data["impls"]:
                    yield from self.implementation(
                        name, self.index[key]["inner"]["impl"]
                    )
            case _:
                raise ValueError(f"{name} is an unknown kind of item")

    def fields(
        self, start: str, name: str, item: Json, kind: Json | str, guard: str
    ) -> Iterator[str]:
        """Takes a struct or a variant apart, and puts it together where a program may."""
        keys: list[int | None] = []
        is_whole = "non_exhaustive" not in item["attrs"]
        if isinstance(kind, dict):
            _, content = tagged(kind)
            keys = content if isinstance(content, list) else content["fields"]
            is_whole &= None not in keys
            is_whole &= isinstance(content, list) or not content["has_stripped_fields"]
        fields = [self.index[key] for key in keys if key is not None]
        bindings = [
            f"{field['name']}: x{number}" for number, field in enumerate(fields)
        ]
        pattern = ", ".join(bindings if is_whole else [*bindings, ".."])
        body = f"let {name} {{ {pattern} }} = it{guard};"
        for number, field in enumerate(fields):
            body += f" let x{number}: {self.writer.type(field['inner']['struct_field'])} = x{number};"
        if is_whole and kind == "plain":
            body += f" {name};"
        elif is_whole and isinstance(kind, dict) and "tuple" in kind:
            body += (
                f" {name}({', '.join(f'x{number}' for number in range(len(fields)))});"
            )
        elif is_whole:
            body += f" {name} {{ {pattern} }};"
        yield f"{start} {{ {body} }}"

    def variants(
        self, start: str, name: str, item: Json, keys: list[int]
    ) -> Iterator[str]:
        variants = [self.index[key] for key in keys]
        for variant in variants:
            path, kind = (
                f"{name}::{variant['name']}",
                variant["inner"]["variant"]["kind"],
            )
            yield from self.fields(start, path, variant, kind, " else { return }")
        if "non_exhaustive" not in item["attrs"]:
            arms = " | ".join(
                f"{name}::{variant['name']} {{ .. }}" for variant in variants
            )
            yield f"{start} {{ match it {{ {arms} => () }} }}"

    def implementation(self, name: str, block: Json) -> Iterator[str]:
        trait = block["trait"]
        if block["blanket_impl"] or block["is_negative"]:
            return
        if trait and self.names[trait["id"]].split("::")[-1] in UNNAMEABLE:
            return
        own = self.writer.type(block["for"])
        writer = Writer(self.names, own)
        members = [self.index[key] for key in block["items"]]
        generics = block["generics"]
        if trait:
            clauses = (one["bound_predicate"] for one in generics["where_predicates"])
            where = [
                f"{writer.type(c['type'])}: {writer.bounds(c['bounds'])}"
                for c in clauses
            ]
            types = [
                f"{member['name']} = {writer.type(member['inner']['assoc_type']['type'])}"
                for member in members
                if "assoc_type" in member["inner"]
            ]
            parameters = angled(writer.parameters({**generics, "where_predicates": []}))
            clause = f" where {', '.join(where)}" if where else ""
            bound = writer.path(trait, types)
            yield f"fn f{parameters}(it: {own}) -> impl {bound}{clause} {{ it }}"
            return
        for member in members:
            path = f"{name}::{member['name']}"
            match tagged(member["inner"]):
                case "function", function:
                    yield self.function(
                        writer, writer.parameters(generics), path, function
                    )
                case "assoc_const", constant:
                    yield f"const F: {writer.type(constant['type'])} = {path};"
                case _:
                    raise ValueError(f"{path} is an unknown kind of member")

    def function(
        self, writer: Writer, outer: list[str], path: str, function: Json
    ) -> str:
        """A function of the same signature that calls it."""
        header, signature = function["header"], function["sig"]
        parameters = outer + writer.parameters(function["generics"])
        inputs = []
        for name, kind in signature["inputs"]:
            if name == "self" and "borrowed_ref" in kind:
                parameters.append("'this")
                kind = {"borrowed_ref": {**kind["borrowed_ref"], "lifetime": "'this"}}
            inputs.append(("this" if name == "self" else name, writer.type(kind)))
        output = signature["output"]
        if "'this" in parameters:
            output = borrowed_from_this(output)
        parameters.sort(key=lambda parameter: not parameter.startswith("'"))
        return (
            f"{'const ' * header['is_const']}{'unsafe ' * header['is_unsafe']}"
            f"fn f{angled(parameters)}({', '.join(f'{name}: {kind}' for name, kind in inputs)})"
            f"{f' -> {writer.type(output)}' if output else ''}"
            f" {{ {path}({', '.join(name for name, _ in inputs)}) }}"
        )


def borrowed_from_this(value: Json | None) -> Json | None:
    """Names the lifetimes that a method's result takes from `&self`."""
    text = json.dumps(value)
    for elided in ("null", '"\'_"'):
        text = text.replace(f'"lifetime": {elided}', '"lifetime": "\'this"')
    named: Json | None = json.loads(text)
    return named


def main() -> None:
    listing = Listing(json.loads(Path(sys.argv[1]).read_text()))
    print(HEADER)
    for key, name in sorted(listing.exported.items(), key=lambda entry: entry[1]):
        for line in listing.item(name, listing.index[key]):
            print(f"const _: () = {{ {line} }};")


if __name__ == "__main__":
    main()
