"""Serves the recorder's page, and hands its requests to the device's thread."""

import asyncio
import secrets
import socket
from importlib.resources import files
from typing import Any

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route

from schemas.errors import InputError
from tapatlas.live.worker import DeviceWorker
from tapatlas.recorder.access import LOOPBACK, OWN_HOSTS, OwnPageOnly
from tapatlas.recorder.recorder import Recorder
from tapatlas.recorder.requests import Envelope

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_PAGE_FILES = {file.name: file for file in files("tapatlas.recorder").joinpath("page").iterdir()}
_PAGE_FILES["common.css"] = files("tapatlas.report").joinpath("assets", "common.css")
_SHUTDOWN_SECONDS = 1  # for requests that are under way


class RecorderServer:
    """Listens from the moment that it is made, so `url` can be opened before `run` is called."""

    def __init__(self, recorder: Recorder, worker: DeviceWorker, port: int = 0) -> None:
        self._recorder, self._worker = recorder, worker
        self._under_way: dict[asyncio.Task[Any], str] = {}  # each with its action
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = f"The recorder cannot listen on port {port}: {error.strerror}."
            raise InputError(cause, "Give another --port, or leave it out.") from error
        token = secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{self._socket.getsockname()[1]}/{token}/"
        routes = [
            Route("/do", self._do, methods=["POST"]),
            Route("/settings", self._settings, methods=["POST"]),
            Route("/stop", self._stop, methods=["POST"]),
            Route("/finish", self._finish, methods=["POST"]),
            Route("/{name:path}", _page_file),
        ]
        guards = [Middleware(TrustedHostMiddleware, allowed_hosts=OWN_HOSTS), Middleware(OwnPageOnly, token=token)]
        app = Starlette(routes=[Mount(f"/{token}", routes=routes)], middleware=guards)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until the page's Finish, `end`, or an interrupt."""
        with self._socket:
            self._server.run([self._socket])

    @property
    def has_failed(self) -> bool:
        """True if the replay of the latest save failed."""
        return self._recorder.failed

    def end(self) -> None:
        self._server.should_exit = True

    async def _do(self, request: Request) -> Response:
        try:
            envelope = Envelope.model_validate_json(await request.body())
        except ValidationError as error:
            fault = error.errors()[0]  # never its input, which may be a password
            return PlainTextResponse(f"The request is not valid: {fault['msg']}. Load the page again.", 422)
        self._cancel("look")  # a click does not wait for a picture that it is about to outdate
        task = asyncio.create_task(self._worker.do(lambda: self._recorder.answer(envelope)))
        self._under_way[task] = envelope.request.action
        try:
            await asyncio.wait([task])
        finally:
            del self._under_way[task]
        if not task.cancelled():
            return JSONResponse(task.result())
        is_look = envelope.request.action == "look"
        return JSONResponse({"done": False, "notice": "" if is_look else "Stopped. No further input was sent."})

    async def _settings(self, _: Request) -> Response:
        return JSONResponse(self._recorder.settings())

    async def _stop(self, _: Request) -> Response:
        self._cancel()
        return JSONResponse({})

    async def _finish(self, _: Request) -> Response:
        self._cancel()
        words = await self._worker.do(self._recorder.finish)
        self.end()
        return JSONResponse({"words": words})

    def _cancel(self, only: str = "") -> None:
        for task, action in self._under_way.items():
            if only in ("", action):
                task.cancel()


async def _page_file(request: Request) -> Response:
    name = request.path_params["name"] or "index.html"
    if name not in _PAGE_FILES:
        return PlainTextResponse("The recorder has no such file.", 404)
    return Response(_PAGE_FILES[name].read_bytes(), media_type=_MEDIA_TYPES[name.rpartition(".")[2]])
