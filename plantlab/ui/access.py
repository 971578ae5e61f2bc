"""What a visitor may do, which depends on whether other machines can reach the lab."""

from __future__ import annotations

import ipaddress
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import streamlit as st

from plantlab.data.archives import MAX_UNPACKED_BYTES
from plantlab.data.places import own_folder
from plantlab.errors import PlantlabError
from plantlab.ui.visitors import current_visitor

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

GUEST_BYTES = 300 * 10**6
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via")


def is_shared() -> bool:
    """Whether to treat this visitor as a guest, with no access to the server's folders."""
    return reaches_beyond(st.get_option("server.address"), st.context.headers)


def reaches_beyond(address: str | None, headers: Mapping[str, str]) -> bool:
    """Whether the server listens beyond this machine, or this request came through a proxy or a tunnel."""
    if not _is_loopback(address) or any(name in headers for name in _PROXY_HEADERS):
        return True
    urls = (f"//{headers.get('Host', 'localhost')}", headers.get("Origin", "//localhost"))
    try:
        return not all(_is_loopback(urlsplit(url).hostname) for url in urls)
    except ValueError:
        return True


def can_edit(collection: Collection) -> bool:
    """Guests may change only the collections that they made. Nobody changes the practice ones."""
    if not is_shared():
        return not collection.generated
    folder = current_visitor().folder
    return folder is not None and collection.source.is_relative_to(folder)


def home_for_new_collections() -> Path:
    return current_visitor().own_folder() if is_shared() else own_folder()


def room_left(needed: int) -> int:
    """The bytes that this visitor may still store; an error if that is not enough."""
    if not is_shared():
        return MAX_UNPACKED_BYTES
    # Folders count too, so that empty collections cannot pile up.
    used = sum(max(path.stat().st_size, 4096) for path in current_visitor().own_folder().rglob("*"))
    if used + needed >= GUEST_BYTES:
        raise PlantlabError(
            f"A guest may keep {GUEST_BYTES // 10**6} MB in this lab. Add fewer or smaller photos."
        )
    return GUEST_BYTES - used


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
