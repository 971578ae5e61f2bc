"""Fetch one file: resumed if it was interrupted, checked, and with patience when the server asks for it."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from plantlab.data.staging import plain_disk_errors
from plantlab.errors import PlantlabError

ATTEMPTS = 4
LONGEST_WAIT = 120  # seconds; a server that asks for more is left alone until the user tries again
_TIMEOUTS = (10, 60)  # to connect, and between pieces


def fetch(
    session: requests.Session,
    url: str,
    target: Path,
    *,
    sha256: str | None,
    max_bytes: int,
    report: Callable[[int], None],
) -> None:
    """Put the file at `target`, unless it is there. `report(bytes so far)` may raise to cancel."""
    if target.is_file() and _matches(target, sha256):
        return
    part = target.with_name(f"{target.name}.part")
    trouble = ""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            wait = _transfer(session, url, part, max_bytes, report)
        except _NetworkError as error:
            trouble, wait = str(error), 0.25 * attempt
        else:
            if wait is None and _matches(part, sha256):
                part.replace(target)
                return
            if wait is None:
                part.unlink()
                trouble, wait = "it does not match its checksum", 0
            else:
                trouble = f"the server is busy and asks for a pause of {wait:.0f} s"
        if attempt == ATTEMPTS or wait > LONGEST_WAIT:
            break
        _pause(wait, lambda: report(0))
    raise PlantlabError(f"{url} could not be fetched: {trouble}. Try again later; finished files are kept.")


class _NetworkError(Exception):
    """A fault that another attempt may get past."""


def _transfer(
    session: requests.Session, url: str, part: Path, max_bytes: int, report: Callable[[int], None]
) -> float | None:
    """Complete `part` and return None, or return the seconds that the server wants us to wait."""
    have = part.stat().st_size if part.is_file() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with plain_disk_errors(part):
        try:
            with session.get(url, headers=headers, stream=True, timeout=_TIMEOUTS) as reply:
                if reply.status_code in (429, 503) or (not reply.ok and "Retry-After" in reply.headers):
                    return _seconds(reply.headers.get("Retry-After", ""))
                if reply.status_code == 416:  # what we have is no part of this file
                    part.unlink(missing_ok=True)
                    raise _NetworkError("the server would not resume it")
                if reply.status_code >= 500:
                    raise _NetworkError(f"the server answered {reply.status_code}")
                if not reply.ok:
                    raise PlantlabError(
                        f"{url} is not available ({reply.status_code} {reply.reason}). It may have moved: "
                        "get the set from its authors and open its folder or archive."
                    )
                with part.open("ab" if reply.status_code == 206 else "wb") as file:
                    for piece in reply.iter_content(2**16):
                        file.write(piece)
                        if file.tell() > max_bytes:
                            part.unlink()
                            raise PlantlabError(f"{url} is far larger than expected. Check the address.")
                        report(file.tell())
        except requests.RequestException as error:
            raise _NetworkError("the connection failed, so check that you are online") from error
    return None


def _seconds(retry_after: str) -> float:
    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        return 20


def _pause(seconds: float, look_up: Callable[[], None]) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        look_up()
        time.sleep(min(left, 0.25))


def _matches(path: Path, sha256: str | None) -> bool:
    return sha256 is None or hashlib.sha256(path.read_bytes()).hexdigest() == sha256
