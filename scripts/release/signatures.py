"""Writes the types and generics of rustdoc's JSON as Rust."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


def tagged(value: Json) -> tuple[str, Any]:
    """The variant and the content of an enum."""
    [(tag, content)] = value.items()
    return tag, content


def angled(parts: Iterable[str]) -> str:
    listed = ", ".join(parts)
    return f"<{listed}>" if listed else ""


@dataclass
class Writer:
    """A form that it does not know is an error, so that nothing is left out in silence."""

    # The public path of each item, by its id.
    names: dict[int, str]
    # What `Self` stands for.
    own: str = "Self"

    def type(self, value: Json) -> str:
        match tagged(value):
            case "generic", "Self":
                return self.own
            case "generic" | "primitive", name:
                return str(name)
            case "resolved_path", path:
                return self.path(path)
            case "tuple", members:
                return (
                    "(" + "".join(f"{self.type(member)}," for member in members) + ")"
                )
            case "slice", item:
                return f"[{self.type(item)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", to:
                lifetime = f"{to['lifetime']} " if to["lifetime"] else ""
                return f"&{lifetime}{'mut ' * to['is_mutable']}{self.type(to['type'])}"
            case "raw_pointer", to:
                return (
                    f"*{'mut' if to['is_mutable'] else 'const'} {self.type(to['type'])}"
                )
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
        raise ValueError(f"an unknown form of type: {value}")

    def path(self, path: Json, extra: Iterable[str] = ()) -> str:
        given = (
            path["args"]["angle_bracketed"]
            if path["args"]
            else {"args": [], "constraints": []}
        )
        arguments = [
            one.get("lifetime") or self.type(one["type"]) for one in given["args"]
        ]
        for one in given["constraints"]:
            arguments.append(
                f"{one['name']} = {self.type(one['binding']['equality']['type'])}"
            )
        return self.names[path["id"]] + angled([*arguments, *extra])

    def bounds(self, bounds: list[Json]) -> str:
        return " + ".join(self.bound(one) for one in bounds)

    def bound(self, bound: Json) -> str:
        match tagged(bound):
            case "outlives", lifetime:
                return str(lifetime)
            case "trait_bound", trait:
                return ("?" if trait["modifier"] == "maybe" else "") + self.path(
                    trait["trait"]
                )
        raise ValueError(f"an unknown form of bound: {bound}")

    def parameters(self, generics: Json) -> list[str]:
        if generics["where_predicates"]:
            raise ValueError(f"an unknown form of generics: {generics}")
        written = []
        for parameter in generics["params"]:
            match tagged(parameter["kind"]):
                case "lifetime", _:
                    written.append(parameter["name"])
                case "type", {"is_synthetic": True}:
                    pass
                case "type", kind:
                    bounds = self.bounds(kind["bounds"])
                    written.append(
                        parameter["name"] + (f": {bounds}" if bounds else "")
                    )
                case "const", kind:
                    written.append(
                        f"const {parameter['name']}: {self.type(kind['type'])}"
                    )
        return written
