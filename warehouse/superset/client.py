"""The two calls of Superset's REST API that an import needs."""

import io
import json
from collections.abc import Iterable
from secrets import token_hex
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener
from zipfile import ZipFile

from csrl_duck.errors import CsrlError

_TIMEOUT_SECONDS = 120


class Superset:
    def __init__(self, url: str, user: str, password: str, provider: str = "db") -> None:
        self.url = url.rstrip("/")
        self._opener = build_opener(HTTPCookieProcessor())
        self._headers = {"Referer": self.url}
        login = json.dumps({"username": user, "password": password, "provider": provider}).encode()
        self._headers["Authorization"] = "Bearer " + self.call("security/login", login)["access_token"]
        self._headers["X-CSRFToken"] = self.call("security/csrf_token/")["result"]

    def import_assets(self, files: Iterable[tuple[str, str]]) -> None:
        bundle, boundary = io.BytesIO(), token_hex(16)
        with ZipFile(bundle, "w") as archive:
            for name, content in files:
                archive.writestr(name, content)
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="bundle"; filename="csrl.zip"\r\n\r\n'
        body = head.encode() + bundle.getvalue() + f"\r\n--{boundary}--\r\n".encode()
        self.call("assets/import/", body, f"multipart/form-data; boundary={boundary}")

    def call(self, path: str, body: bytes | None = None, content_type: str = "application/json") -> Any:
        try:
            request = Request(f"{self.url}/api/v1/{path}", body, {"Content-Type": content_type})
            for name, value in self._headers.items():
                request.add_unredirected_header(name, value)
            with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            said = error.read(1000).decode(errors="replace").strip()
            cure = "Check --user and SUPERSET_PASSWORD." if error.code == 401 else said
            raise CsrlError(f"Superset answered {error.code} to {path}. {cure}") from None
        except (OSError, ValueError) as error:
            raise CsrlError(f"No Superset answers at {self.url}: {error}") from None
