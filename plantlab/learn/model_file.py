"""Model files: a ZIP of NumPy arrays and one JSON manifest. Opening one runs no code from it."""

import dataclasses
import hashlib
import io
import json
import zipfile
from typing import Any, BinaryIO

import numpy as np

from plantlab.errors import PlantlabError
from plantlab.learn.stored import STORED_TYPES

FORMAT = "plantlab-model"
VERSION = 1
MAX_BYTES = 2 * 2**30
_MANIFEST = "model.json"
_CHECKSUM = "sha256"


def write_model(content: dict[str, Any], file: BinaryIO) -> None:
    names = {cls: name for name, cls in STORED_TYPES.items()}
    checksum = hashlib.sha256()
    with zipfile.ZipFile(file, "w") as archive:

        def add(member: str, data: bytes) -> None:
            checksum.update(data)
            archive.writestr(member, data)

        def packed(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                member, buffer = f"{len(archive.filelist)}.npy", io.BytesIO()
                np.save(buffer, value, allow_pickle=False)
                add(member, buffer.getvalue())
                return {"array": member}
            if type(value) in names:
                fields = {
                    field.name: packed(getattr(value, field.name)) for field in dataclasses.fields(value)
                }
                return {"type": names[type(value)], "fields": fields}
            if isinstance(value, dict):
                return {"fields": {key: packed(item) for key, item in value.items()}}
            if isinstance(value, list | tuple):
                return [packed(item) for item in value]
            return value.item() if isinstance(value, np.generic) else value

        add(_MANIFEST, json.dumps({"format": FORMAT, "version": VERSION, "model": packed(content)}).encode())
        archive.writestr(_CHECKSUM, checksum.hexdigest())


def read_model(file: BinaryIO, name: str) -> dict[str, Any]:
    """The content given to `write_model`, with tuples for lists. Damage raises whatever the readers raise."""
    with zipfile.ZipFile(file) as archive:
        # Members are never compressed, so a model takes no more memory than its file's size.
        members = archive.infolist()
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("not written by plantlab")
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise PlantlabError(
                f"{name} is over the limit of {MAX_BYTES // 2**30} GB. Train on fewer images."
            )
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] != FORMAT:
            raise ValueError("another format")
        if manifest["version"] > VERSION:
            raise PlantlabError(f"{name} was saved by a newer plantlab. Upgrade plantlab to open it.")
        unread = {member.filename: archive.read(member) for member in members}
        expected, checksum = unread.pop(_CHECKSUM), hashlib.sha256()
        for data in unread.values():
            checksum.update(data)
        if checksum.hexdigest().encode() != expected:
            raise ValueError("altered since it was written")

        def unpacked(value: Any) -> Any:
            if isinstance(value, list):
                return tuple(unpacked(item) for item in value)
            if not isinstance(value, dict):
                return value
            if "array" in value:
                return np.load(io.BytesIO(unread.pop(value["array"])), allow_pickle=False)
            fields = {key: unpacked(item) for key, item in value["fields"].items()}
            return STORED_TYPES[value["type"]](**fields) if "type" in value else fields

        return dict(unpacked(manifest["model"]))
