"""Pushes two knights apart by gradient descent on the volume that they share. It needs PyTorch.

python push_apart.py assets
"""

import sys
from pathlib import Path

import torch

import occlide
import occlide.torch

knight = occlide.Model.load(Path(sys.argv[1]) / "knight.glb")
with occlide.World() as world:
    vertices = torch.tensor(world.read_vertices(world.spawn(knight)))
# Prepared faces keep the mesh's model on the device from one step to the next.
faces = occlide.Topology(knight.faces)

# Any differentiable pose would do, such as a body model's. This one is a position.
position = torch.tensor([0.1, 0.02, 0.08], dtype=torch.float64, requires_grad=True)
optimiser = torch.optim.Adam([position], lr=0.02)
for step in range(200):
    volume = occlide.torch.overlap_volume(vertices, faces, vertices + position, faces)
    if volume == 0:
        print("apart at", [round(number, 3) for number in position.tolist()])
        break
    print(f"step {step}: {1000 * volume.item():.3f} litres")
    optimiser.zero_grad()
    volume.backward()
    optimiser.step()
