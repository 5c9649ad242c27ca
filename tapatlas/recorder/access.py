"""Who may talk to the recorder: only its own page, by the token in its address."""

import secrets

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

LOOPBACK = "127.0.0.1"
OWN_HOSTS = (LOOPBACK, "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class OwnPageOnly(BaseHTTPMiddleware):
    """Refuses a request whose path does not begin with the token, or that another site's page has sent.

    The token is no cookie, since a browser would send that to every port of this machine, the tested app's too.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        super().__init__(app)
        self._token = token

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        given = request.scope["path"].removeprefix("/").partition("/")[0]
        own_origin = f"http://{request.headers['host']}"
        response: Response
        if not secrets.compare_digest(given.encode(errors="replace"), self._token.encode()):
            response = PlainTextResponse("Open the whole address that `tapatlas record` printed.", 403)
        elif request.headers.get("origin", own_origin) != own_origin:
            response = PlainTextResponse("Only the recorder's own page may send requests.", 403)
        else:
            response = await call_next(request)
        response.headers.update(_HEADERS)
        return response
