"""Reads the declarations of occlide.h, which cbindgen writes in a regular form."""

import re
from collections.abc import Iterator

IDS = {
    "OcclideWorldId": "world",
    "OcclideModelId": "model",
    "OcclideActorId": "actor",
    "OcclideReportId": "report",
    "OcclidePartPairId": "parts",
    "OcclidePusherId": "pusher",
}
# The pointers that a function's comment allows to be null, where it has no other.
MAY_BE_NULL = {"occlide_world_submit", "occlide_actor_set_host_skinned"}


def without_comments(text: str) -> str:
    return " ".join(re.sub(r"//.*", "", text).split())


def functions(header: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each function's result, name and parameters' types."""
    for result, name, listed in re.findall(
        r"^(\w[\w *]*?) ?(occlide_\w+)\(([^)]*)\);", header, re.MULTILINE
    ):
        yield (
            result,
            name,
            [re.sub(r" ?\w+$", "", one.strip()) for one in listed.split(",") if one != "void"],
        )


def declarations(header: str) -> Iterator[str]:
    """A line for each thing that a compiled caller, or its source, relies on."""
    for result, name, types in functions(header):
        yield f"{result} {name}({', '.join(types)})"
    for name, value in re.findall(
        r"^(?:#define| +) ?(OCCLIDE_\w+) (?:= )?(-?\d+)", header, re.MULTILINE
    ):
        if name != "OCCLIDE_VERSION_MINOR":
            yield f"{name} = {value}"
    yield from re.findall(
        r"^OCCLIDE_DEFAULTS\(.*\)|^typedef .*\);|OCCLIDE_CHECK_VERSION\(\) o.*",
        header,
        re.MULTILINE,
    )
    for comment, body, name in re.findall(
        r"((?:^//.*\n)*)typedef struct \{([^}]*)\} (\w+);", header, re.MULTILINE
    ):
        fields = [field.strip() for field in without_comments(body).split(";")[:-1]]
        yield from (f"{name} field {index}: {field}" for index, field in enumerate(fields))
        if "It may grow." not in " ".join(comment.replace("//", "").split()):
            yield f"{name} has {len(fields)} fields"


def every_function(header: str) -> str:
    """C that calls each function with null pointers, and each with the ids of what is destroyed."""
    nulls, stale = [], []
    for result, name, types in functions(header):
        if result != "OcclideStatus":
            continue
        pointers = any("*" in one for one in types)
        if pointers and name not in MAY_BE_NULL:
            call = f"{name}({', '.join(argument(one, room=False) for one in types)})"
            nulls.append(f"CHECK({call} < 0 && strlen(occlide_last_error()) > 0);")
        if any(one in IDS for one in types):
            call = f"{name}({', '.join(argument(one, room=True) for one in sized(types))})"
            stale.append(f'FAILS({call}, OCCLIDE_STATUS_STALE_ID, "stale");')
    assert len(nulls) > 50 and len(stale) > 50
    ids = ", ".join(f"{kind} {name}" for kind, name in IDS.items())
    # No function takes both a pair of parts by value and a pointer.
    bodies = {"call_with_nulls": ["(void)parts;", *nulls], "call_with_stale_ids": stale}
    return "static double room[256];\n" + "".join(
        f"static void {name}({ids}) {{\n" + "\n".join(lines) + "\n}\n"
        for name, lines in bodies.items()
    )


def sized(types: list[str]) -> list[str]:
    """Has a last `size_t` stand for the size of the struct before it."""
    if types[-1] != "size_t":
        return types
    struct = next(one for one in reversed(types) if one.endswith("*"))
    return [*types[:-1], f"sizeof({struct.rstrip(' *')})"]


def argument(kind: str, room: bool) -> str:
    if kind.endswith("*"):
        return "(void *)room" if room else "NULL"
    if kind == "OcclideLayers":
        return "(OcclideLayers){1, 1}"
    return kind if kind.startswith("sizeof") else IDS.get(kind, "1")
