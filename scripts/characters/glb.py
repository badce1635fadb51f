"""Writes a model and its animations as binary glTF 2.0."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np

from .atlas import bake
from .model import DressedModel, Material, Mesh, Model, merge
from .paint import rgb
from .posing import Animation
from .rig import Rig
from .vectors import Floats, Ints

Json = dict[str, Any]

COMPONENT_TYPES = {"<u1": 5121, "<u2": 5123, "<f4": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963
TRILINEAR = {"magFilter": 9729, "minFilter": 9987}


class _Document:
    def __init__(self) -> None:
        self.lists: defaultdict[str, list[Json]] = defaultdict(list)
        self.buffer = bytearray()

    def add(self, kind: str, **fields: Any) -> int:
        self.lists[kind].append(fields)
        return len(self.lists[kind]) - 1

    def node(self, name: str, parent: int | None, **fields: Any) -> int:
        index = self.add("nodes", name=name, **fields)
        if parent is not None:
            self.lists["nodes"][parent].setdefault("children", []).append(index)
        return index

    def view(self, data: bytes, **fields: int) -> int:
        start = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **fields)

    def accessor(
        self, values: Floats | Ints, dtype: str = "<f4", bounds: bool = False, **view: int
    ) -> int:
        # Rounding hides last-bit differences between maths libraries.
        rows = (values.round(6) + 0).astype(dtype).reshape(len(values), -1)
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes(), **view),
            componentType=COMPONENT_TYPES[dtype],
            type=ELEMENT_TYPES[rows.shape[1]],
            count=len(rows),
            **(limits if bounds else {}),
        )

    def mesh(self, name: str, mesh: Mesh, skinned: bool) -> int:
        return self.add("meshes", name=name, primitives=[self.primitive(mesh, 0, skinned)])

    def primitive(self, mesh: Mesh, material: int, skinned: bool) -> Json:
        attributes = {
            "POSITION": self.accessor(mesh.positions, bounds=True, target=VERTICES),
            "NORMAL": self.accessor(mesh.normals, target=VERTICES),
            "TEXCOORD_0": self.accessor(mesh.uvs, target=VERTICES),
        }
        if skinned:
            joints, weights = mesh.influences()
            attributes["JOINTS_0"] = self.accessor(joints, "<u1", target=VERTICES)
            attributes["WEIGHTS_0"] = self.accessor(weights, target=VERTICES)
        indices = self.accessor(mesh.triangles.ravel(), "<u2", target=INDICES)
        return {"attributes": attributes, "indices": indices, "material": material}

    def material(self, name: str, png: bytes) -> None:
        image = self.add("images", bufferView=self.view(png), mimeType="image/png")
        texture = self.add("textures", source=image, sampler=self.add("samplers", **TRILINEAR))
        surface = {
            "baseColorTexture": {"index": texture},
            "metallicFactor": 0,
            "roughnessFactor": 0.6,
        }
        self.add("materials", name=name, pbrMetallicRoughness=surface)

    def plain_material(self, material: Material) -> int:
        linear = ((rgb(material.colour) + 0.055) / 1.055) ** 2.4  # from sRGB, but for near black
        surface = {
            "baseColorFactor": [*linear.round(4).tolist(), 1],
            "metallicFactor": 0,
            "roughnessFactor": 0.8,
        }
        return self.add(
            "materials",
            name=material.name,
            pbrMetallicRoughness=surface,
            doubleSided=material.double_sided,
        )

    def skeleton(self, rig: Rig) -> tuple[dict[str, int], int]:
        """Gives each bone's node, and the skin."""
        bones: dict[str, int] = {}
        for name, parent in rig.parents.items():
            offset = rig.offset(name).round(6).tolist()
            bones[name] = self.node(name, bones[parent] if parent else None, translation=offset)
        inverse_binds = np.tile(np.eye(4), (len(bones), 1, 1))
        inverse_binds[:, 3, :3] = [-rig.positions[name] for name in bones]  # column-major
        matrices = self.accessor(inverse_binds)
        return bones, self.add("skins", joints=list(bones.values()), inverseBindMatrices=matrices)

    def animation(self, animation: Animation, bones: dict[str, int]) -> None:
        times = self.accessor(animation.times, bounds=True)
        samplers: list[Json] = []
        channels: list[Json] = []
        paths = {"translation": animation.translations, "rotation": animation.rotations}
        for path, tracks in paths.items():
            for bone, values in tracks.items():
                if np.allclose(values, self.lists["nodes"][bones[bone]].get(path, (0, 0, 0, 1))):
                    continue
                target = {"node": bones[bone], "path": path}
                channels.append({"sampler": len(samplers), "target": target})
                samplers.append({"input": times, "output": self.accessor(values)})
        self.add("animations", name=animation.name, samplers=samplers, channels=channels)

    def to_bytes(self) -> bytes:
        asset = {"version": "2.0", "generator": "occlide scripts/characters"}
        buffers = [{"byteLength": len(self.buffer)}]
        root = {"asset": asset, "scene": 0, "buffers": buffers, **self.lists}
        text = json.dumps(root, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def encode(model: Model, animations: list[Animation]) -> bytes:
    rig, document = model.rig, _Document()
    atlas = bake(model)
    document.material(model.name, atlas.png)

    bones, skin = document.skeleton(rig)
    mesh = document.mesh("Body", merge(model.parts, rig, atlas.uvs), skinned=True)
    body = document.node("Body", None, mesh=mesh, skin=skin)
    document.add("scenes", name=model.name, nodes=[bones["root"], body])

    for prop in model.props:
        mesh = document.mesh(prop.name, merge(prop.parts, rig, atlas.uvs), skinned=False)
        node = document.node(prop.name, bones[prop.bone], mesh=mesh, translation=prop.offset)
        for name, position in prop.markers.items():
            document.node(name, node, translation=position)
    for animation in animations:
        document.animation(animation, bones)
    return document.to_bytes()


def encode_dressed(model: DressedModel, animations: list[Animation]) -> bytes:
    document = _Document()
    bones, skin = document.skeleton(model.rig)
    roots = [bones["root"]]
    for name, parts in model.meshes.items():
        primitives = [
            document.primitive(mesh, document.plain_material(material), skinned=True)
            for material, mesh in parts.items()
        ]
        mesh = document.add("meshes", name=name, primitives=primitives)
        roots.append(document.node(name, None, mesh=mesh, skin=skin))
    document.add("scenes", name=model.name, nodes=roots)
    for animation in animations:
        document.animation(animation, bones)
    return document.to_bytes()
