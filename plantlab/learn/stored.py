"""The dataclasses that a model file may hold. Nothing else is ever built from one."""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)

STORED_TYPES: dict[str, type] = {}


def stored(name: str) -> Callable[[Class], Class]:
    """Let a dataclass into model files. Its name here and its fields' names are part of the file format."""

    def register(cls: Class) -> Class:
        STORED_TYPES[name] = cls
        return cls

    return register
