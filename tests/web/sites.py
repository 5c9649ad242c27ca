"""A web site on loopback, made of a few strings, which notes every request."""

import base64
import contextlib
import hashlib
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
        self.pages = {}  # by path: HTML, a Reply, or a function that makes one for the request
        self.requests = []
        self.account = ""  # `user:password`, to ask for HTTP authentication


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        self.server.requests.append(f"{self.command} {self.path}")
        if key := self.headers.get("Sec-WebSocket-Key"):
            self.listen(key)
            return
        reply = self.server.pages.get(self.path.partition("?")[0], Reply("<h1>Not found</h1>", 404))
        reply = reply(self) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        account = base64.b64encode(self.server.account.encode()).decode()
        if account and self.headers.get("Authorization") != f"Basic {account}":
            reply = Reply(status=401, headers={"WWW-Authenticate": "Basic realm=site"})
        time.sleep(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/html", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):  # the browser has moved on
            self.wfile.write((reply.body if "Content-Type" in reply.headers else HEAD + reply.body).encode())

    def listen(self, key):
        """Accepts a WebSocket, and notes its short text messages."""
        accept = base64.b64encode(hashlib.sha1(f"{key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest())
        self.wfile.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        self.wfile.write(b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept)
        while (head := self.rfile.read(6))[:1] == b"\x81":
            text = bytes(byte ^ head[2 + n % 4] for n, byte in enumerate(self.rfile.read(head[1] & 127)))
            self.server.requests.append(f"MESSAGE {text.decode()}")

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
