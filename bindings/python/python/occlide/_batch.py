"""The leading axes of a call's arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Scalar = TypeVar("Scalar", bound=np.generic)


class Batch:
    """Arrays of the shape (..., n, 3), whose leading axes broadcast against each other.

    An axis along which an array only repeats itself, as after `np.broadcast_to` or PyTorch's
    `expand`, is cut to one frame. So a mesh that stands still is never copied for each frame.
    """

    def __init__(self, **arguments: ArrayLike) -> None:
        arrays = {name: _as_array(name, value) for name, value in arguments.items()}
        try:
            self.shape = np.broadcast_shapes(*(array.shape[:-2] for array in arrays.values()))
        except ValueError:
            frames = [
                f"{name} has {' by '.join(map(str, array.shape[:-2]))} frames"
                for name, array in arrays.items()
            ]
            raise InputError(f"{' and '.join(frames)}, which do not broadcast") from None
        self.arrays = [_without_repeats(array) for array in arrays.values()]
        self._asked = np.broadcast_shapes(*(array.shape[:-2] for array in self.arrays))

    def unflatten(self, answers: NDArray[Scalar], *each: int) -> NDArray[Scalar]:
        """Gives the answers for `arrays`, each of the shape `each`, the caller's leading axes."""
        answers = answers.reshape(self._asked + each)
        if self._asked == self.shape:
            return answers
        return np.broadcast_to(answers, self.shape + each).copy()


def _as_array(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{name} is not an array: {error}") from error


def _without_repeats(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim <= 2 or array.shape[-1] != 3 or array.size == 0:
        return array
    return array[tuple(slice(None if stride else 1) for stride in array.strides[:-2])]
