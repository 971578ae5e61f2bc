"""Learnt features from DINOv2, for `method="deep"`. Needs the deep extra."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np

from plantlab.errors import PlantlabError

HUB_MODEL = "facebook/dinov2-small"
HOW_TO_INSTALL = (
    'The deep method needs PyTorch. In the plantlab folder, run "python start.py install deep", '
    'or in an environment of your own: pip install ".[deep]"'
)
SIDE = 224
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_loading = threading.Lock()


def available() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def source() -> str:
    """The hub name, or the folder that PLANTLAB_DEEP_MODEL names. Part of every cache key."""
    return os.environ.get("PLANTLAB_DEEP_MODEL") or HUB_MODEL


def require() -> None:
    """Load the network now, so that a failure is reported once and not for every image."""
    with _loading:
        _network(source())


def embed(images: Sequence[np.ndarray]) -> np.ndarray:
    """(n, 768) features of RGB pictures, each squeezed to a square: class token, then mean patch token."""
    require()
    import torch

    network = _network(source())
    squares = np.stack([cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for image in images])
    batch = torch.from_numpy((squares / np.float32(255) - _MEAN) / _DEVIATION).permute(0, 3, 1, 2)
    with torch.inference_mode():
        tokens = network(pixel_values=batch.to(network.device)).last_hidden_state
        return np.asarray(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], dim=1).cpu())


@cache
def _network(name: str) -> Any:
    if not available():
        raise PlantlabError(HOW_TO_INSTALL)
    import torch
    from transformers import Dinov2Model
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        network = Dinov2Model.from_pretrained(name, use_safetensors=True)
    except Exception as error:  # the hub client, the file system and the weights reader each have their own
        raise PlantlabError(
            f"{name} could not be loaded ({str(error).splitlines()[0]}). Connect to the internet once, "
            "or set PLANTLAB_DEEP_MODEL to a folder that holds the model."
        ) from error
    return network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
