"""The exceptions. Each is also the built-in one that Python code would expect."""


class Error(Exception):
    """Any error of occlide."""


class InputError(Error, ValueError):
    """An argument has the wrong shape, is out of range or not finite, or names nothing."""


class FileError(Error, OSError):
    """A file could not be read, or does not hold what it should."""


class DeviceError(Error, RuntimeError):
    """There is no usable Vulkan device, or it has failed."""
