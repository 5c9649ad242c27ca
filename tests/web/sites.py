"""A web site on loopback, made of a few strings, which notes every request."""

import contextlib
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from schemas.waits import Waits

# The driver tells when a page is loading, so a server on loopback needs none of a slow phone's patience.
QUICK = Waits(first_look=0.02, poll=0.05, react=0.2, hold=0, settle=0.25)
HEAD = "<!doctype html><meta charset=utf-8><link rel=icon href=data:,>"


@dataclass
class Reply:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}  # by path: HTML, or a Reply
        self.requests = []


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(f"{self.command} {self.path}")
        reply = self.server.pages.get(self.path.partition("?")[0], Reply("<h1>Not found</h1>", 404))
        reply = Reply(reply) if isinstance(reply, str) else reply
        time.sleep(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/html", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):  # the browser has moved on
            self.wfile.write((HEAD + reply.body).encode())

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        """`requests` is the log."""


@contextlib.contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
