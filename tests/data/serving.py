"""A local stand-in for the servers of the published sets."""

import random
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from plantlab.data.catalogue import PRACTICE, known_collections
from plantlab.data.sets import SETS, Remote
from tests.data.making import encoded, picture, zip_of

# A set of two archives, each long enough to be interrupted.
PADDING = {"notes.txt": random.Random(0).randbytes(400_000)}
ZIPS = {f"swedish/leaf{n}.zip": zip_of({f"l{n}nr001.tif": encoded(picture(n))} | PADDING) for n in (1, 2)}
FIRST, SECOND = ZIPS
SMALL = replace(
    SETS["swedish"], files=(Remote("leaf1.zip", images=1), Remote("leaf2.zip", images=1)), images=2
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, server = self.path.lstrip("/"), self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.requests.append((path, start))
        server.times.append(time.monotonic())
        fault = server.faults[path].pop(0) if server.faults.get(path) else None
        content = server.files.get(path)
        if content is None or isinstance(fault, tuple):
            status, headers = fault or (404, {})
            return self.reply(status, b"", headers)
        body = (fault if isinstance(fault, bytes) else content)[start:]
        self.reply(
            206 if start else 200, body, {}, sent=len(body) // 2 if fault in ("cut", "stall") else None
        )
        if fault == "stall":
            server.stopping.wait()
        return None

    def reply(self, status, body, headers, sent=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@contextmanager
def serving(files):
    """`server.faults[path]` lists the next replies: "cut", "stall", other bytes or (status, headers)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests, server.times = files, {}, [], []
        server.stopping, server.url = threading.Event(), f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def starter_mirror(shared_data):
    return {
        f"starter-leaves/{remote.path}": (shared_data / "plantleaves" / remote.name).read_bytes()
        for remote in SETS["starter-leaves"].files
    }


def nothing_is_listed():
    return [entry.name for entry in known_collections()] == list(PRACTICE)
