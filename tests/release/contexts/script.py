"""Around a block of the manual in Python. The meshes are one frame of two tetrahedra."""

import numpy

import occlide

vertices_a = numpy.array([[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]], dtype=float)
vertices_b = vertices_a + 0.2
faces_a = faces_b = numpy.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])

# The block goes here.
