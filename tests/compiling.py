"""Hands the scalar source to numba, unchanged."""

import dataclasses
import inspect
import sys

import numpy as np
from numba.extending import register_jitable

_registered = set()


def register(*packages):
    """Let numba compile any function of these packages that it meets."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in packages:
            for function in filter(inspect.isfunction, list(vars(module).values())):
                if function.__module__ == name and function not in _registered:
                    _registered.add(function)
                    register_jitable(function)


def record(memory):
    """A dataclass as a numpy record with the same named fields."""
    return np.array([_values(memory)], dtype=_dtype(memory))[0]


def _dtype(value):
    if dataclasses.is_dataclass(value):
        fields = [(f.name, _dtype(getattr(value, f.name))) for f in dataclasses.fields(value)]
        return np.dtype(fields, align=True)
    if isinstance(value, list):
        return np.dtype((_dtype(value[0]), len(value)))
    return np.dtype("U40" if isinstance(value, str) else type(value))


def _values(value):
    if dataclasses.is_dataclass(value):
        return tuple(_values(getattr(value, f.name)) for f in dataclasses.fields(value))
    return [_values(item) for item in value] if isinstance(value, list) else value
