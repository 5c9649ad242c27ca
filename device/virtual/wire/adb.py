"""An adb server on loopback: the host protocol, shell, sync, and the tunnel to the RPC server."""

import json
import os
import socket
import socketserver
import struct
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from device.virtual.phone import Phone
from device.virtual.wire.rpc import Dropped, Rpc, RpcError
from device.virtual.wire.services import Hangs, read_file
from device.virtual.wire.shell import Shell

HOST = "127.0.0.1"
_AUTOMATION_SERVER = "com.wetest.uia2.Main"
_ALREADY_REGISTERED = b"java.lang.IllegalStateException: UiAutomationService already registered!\n"
_SYNC_CHUNK = 1 << 16


@contextmanager
def serve(*phones: Phone) -> Iterator[int]:
    """Serves the phones and yields the port. Meanwhile adb clients of this process and its children find only them."""
    with _Server(phones) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        port = server.server_address[1]
        ours = {"ANDROID_ADB_SERVER_HOST": HOST, "ANDROID_ADB_SERVER_PORT": str(port), "ANDROID_SERIAL": None}
        before = {name: os.environ.get(name) for name in ours}
        _set_environment(ours)
        try:
            yield port
        finally:
            _set_environment(before)
            server.shutdown()
            for attached in server.attached.values():
                attached.end_automation()


def _set_environment(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


class _Attached:
    """A phone, and what the server keeps for it."""

    def __init__(self, phone: Phone) -> None:
        self.phone, self.rpc, self.lock = phone, Rpc(phone), threading.Lock()
        self.automation: socket.socket | None = None  # the automation server lives as long as this connection

    def end_automation(self) -> None:
        connection, self.automation, self.phone.server_up = self.automation, None, False
        if connection:
            with suppress(OSError):  # the client may have closed it first
                connection.shutdown(socket.SHUT_RDWR)


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads, block_on_close, request_queue_size = True, False, 64

    def __init__(self, phones: Sequence[Phone]) -> None:
        super().__init__((HOST, 0), _Connection)
        self.attached = {phone.serial: _Attached(phone) for phone in phones}


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError, EOFError):  # a client may hang up at any point
            if attached := self._host(self._request()):
                self._device(attached, self._request())

    def _request(self) -> str:
        if len(size := self.rfile.read(4)) < 4:
            raise EOFError
        return self.rfile.read(int(size, 16)).decode()

    def _reply(self, text: str, status: bytes = b"OKAY") -> None:
        self.wfile.write(status + b"%04x" % len(text.encode()) + text.encode())

    def _host(self, request: str) -> _Attached | None:
        """Answers a request to the server itself; returns the phone if the client goes on to talk to it."""
        if request == "host:version":
            self._reply("0029")
        elif request.startswith("host:devices"):
            self._reply("".join(f"{serial}\t{a.phone.state}\n" for serial, a in self.server.attached.items()))
        elif request.startswith(("host:connect", "host:disconnect", "host:reconnect")):
            self._reply("")
        elif (attached := self._addressed(request)) is None:
            self._reply("device not found, or more than one", b"FAIL")
        elif attached.phone.state != "device":
            self._reply(f"device {attached.phone.state}", b"FAIL")
        elif ":tport:" in request or ":transport" in request:
            self.wfile.write(b"OKAY" + (struct.pack("<Q", 1) if ":tport:" in request else b""))
            return attached
        elif "wait-for" in request:
            self.wfile.write(b"OKAYOKAY")
        else:
            answers = {"features": "cmd", "get-state": "device", "get-serialno": attached.phone.serial}
            if answer := answers.get(request.rpartition(":")[2]):
                self._reply(answer)
            else:
                self._refuse(attached.phone, request)
        return None

    def _addressed(self, request: str) -> _Attached | None:
        attached = self.server.attached
        if request.startswith(("host-serial:", "host:transport:", "host:tport:serial:")):
            return next((one for serial, one in attached.items() if f":{serial}:" in f"{request}:"), None)
        return next(iter(attached.values())) if len(attached) == 1 else None

    def _refuse(self, phone: Phone, request: str) -> None:
        phone.log.unsupported[f"adb {request}"] += 1
        self._reply("not modelled", b"FAIL")

    def _device(self, attached: _Attached, request: str) -> None:
        service, _, argument = request.partition(":")
        if service == "tcp" and not attached.phone.server_up:
            self._reply("closed", b"FAIL")
        elif service == "tcp":
            self.wfile.write(b"OKAY")
            self._http(attached)
        elif service == "sync":
            self.wfile.write(b"OKAY")
            self._sync(attached.phone)
        elif service not in ("shell", "exec"):
            self._refuse(attached.phone, service)
        elif _AUTOMATION_SERVER in argument:
            self._run_automation(attached)
        else:
            self.wfile.write(b"OKAY")
            try:
                with attached.lock:
                    output = Shell(attached.phone).run(argument)
                self.wfile.write(output)
            except Hangs:
                self.rfile.read()  # until the client gives up

    def _run_automation(self, attached: _Attached) -> None:
        with attached.lock:
            if attached.phone.setup.other_client:
                self.wfile.write(b"OKAY" + _ALREADY_REGISTERED)
                return
            attached.phone.charge("server start")
            attached.automation, attached.phone.server_up = self.connection, True
        try:
            self.wfile.write(b"OKAY")
            self.rfile.read()
        finally:
            with attached.lock:
                if attached.automation is self.connection:
                    attached.end_automation()

    def _http(self, attached: _Attached) -> None:
        first, length = self.rfile.readline(), 0
        while (line := self.rfile.readline()).strip():
            if line.lower().startswith(b"content-length"):
                length = int(line.split(b":")[1])
        body = b"pong"
        if first.startswith(b"POST"):
            call = json.loads(self.rfile.read(length))
            with attached.lock:
                try:
                    reply = {"result": attached.rpc.call(call["method"], call.get("params") or [])}
                except RpcError as error:
                    reply = {"error": {"code": -32001, "message": error.message, "data": error.stack}}
                except Dropped:
                    attached.end_automation()
                    return
            body = json.dumps({"jsonrpc": "2.0", "id": call.get("id"), **reply}).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s" % (len(body), body))

    def _sync(self, phone: Phone) -> None:
        while len(head := self.rfile.read(8)) == 8 and head[:4] != b"QUIT":
            path = self._sync_payload(head).decode()
            data = read_file(phone, path)
            if head[:4] == b"STAT":
                self.wfile.write(b"STAT" + struct.pack("<III", 0o100644 * (data is not None), len(data or b""), 0))
            elif head[:4] == b"SEND":
                chunks = []
                while (part := self.rfile.read(8))[:4] == b"DATA":
                    chunks.append(self._sync_payload(part))
                phone.files[path.rpartition(",")[0]] = b"".join(chunks)
                self.wfile.write(b"OKAY" + bytes(4))
            elif data is None:
                self.wfile.write(b"FAIL" + struct.pack("<I", 12) + b"No such file")
            else:
                for chunk in (data[at : at + _SYNC_CHUNK] for at in range(0, len(data), _SYNC_CHUNK)):
                    self.wfile.write(b"DATA" + struct.pack("<I", len(chunk)) + chunk)
                self.wfile.write(b"DONE" + bytes(4))

    def _sync_payload(self, head: bytes) -> bytes:
        return self.rfile.read(struct.unpack("<I", head[4:])[0])
