"""Against a server on the loopback interface."""

import gzip
import threading
import urllib.error
import urllib.parse
import urllib.request
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import requests

from support.archives import create_page
from wasmhtml import FileFormatError, open_iterable, read_html, read_many

KOI8 = b"<meta charset=windows-1252>" + create_page("да").decode().encode("koi8-r")
RESPONSES = {
    "/koi8": (200, {"Content-Type": "text/html; charset=koi8-r"}, KOI8),
    "/unknown": (200, {"Content-Type": "text/html; charset=unheard-of"}, KOI8),
    "/gzip": (200, {"Content-Encoding": "gzip"}, gzip.compress(create_page("compressed"))),
    "/île verte?a=b": (200, {}, create_page("île")),
    "/deflate": (
        200,
        {"Content-Encoding": "deflate"},
        zlib.compress(create_page("raw"), wbits=-15),
    ),
    "/newline": (200, {"Content-Encoding": "gzip"}, gzip.compress(create_page("padded")) + b"\n"),
    "/www.example.com.br": (200, {}, create_page("plain")),
    "/cookie": (302, {"Location": "/cookie", "Set-Cookie": "session=1"}, b""),
    "/partial": (206, {"Content-Range": "bytes 0-34/999"}, create_page(1)),
    "/unavailable": (503, {}, create_page("error")),
    "/moved": (302, {"Location": "/koi8"}, b"moved"),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/missing": (404, {}, create_page("error")),
    "/short": (200, {"Content-Length": "999"}, create_page(1)),
    "/short-repeated": (200, {"Content-Length": "999, 999"}, create_page(1)),
    "/large": (200, {"Content-Length": "999999999"}, b"<p>"),
    "/infinite": (200, {}, b"<p>" * 1000),
    "/slow": (200, {}, b"<p>"),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        ftp_redirect = 302, {"Location": f"ftp://127.0.0.1:{self.server.server_port}/"}, b""
        status, headers, body = RESPONSES.get(urllib.parse.unquote(self.path), ftp_redirect)
        if self.headers["Cookie"] == "session=1":
            status, headers, body = 200, {}, create_page("member")
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)
            while self.path in ("/infinite", "/slow") and not self.server.closing.wait(0.01):
                self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), Handler
    ) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


@pytest.mark.parametrize(
    "path, value",
    [
        ("/koi8", "да"),
        ("/unknown", "ÄÁ"),
        ("/gzip", "compressed"),
        ("/île verte?a=b#top", "île"),
        ("/moved", "да"),
        ("/deflate", "raw"),
        ("/newline", "padded"),
        ("/www.example.com.br", "plain"),
        ("/cookie", "member"),
    ],
)
def test_url_is_downloaded_and_decoded(run_cli, server, path, value):
    assert run_cli("tables", "-f", "csv", server + path) == (0, f"n\n{value}\n", "")


def test_encoding_option_overrides_http_charset(run_cli, server):
    assert run_cli("tables", "-f", "csv", "--encoding=latin1", server + "/koi8").out == "n\nÄÁ\n"


@pytest.mark.parametrize(
    "path, option, message",
    [
        ("/missing", "--timeout=20", "404 Not Found"),
        ("/partial", "--timeout=20", "only a part"),
        ("/loop", "--timeout=20", "302"),
        ("/ftp", "--timeout=20", "not http(s)"),
        ("/short", "--timeout=20", "truncated"),
        ("/short-repeated", "--timeout=20", "truncated"),
        ("/large", "--timeout=20", "--max-download"),
        ("/infinite", "--max-download=10K", "exceeds 10,240 bytes"),
        ("/slow", "--timeout=0.3", "timed out after 0.3 s"),
    ],
)
def test_download_error_names_url_and_cause(run_cli, server, path, option, message):
    result = run_cli("tables", option, server + path)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err and server + path in result.err


def test_multiple_urls(run_cli, server):
    result = run_cli("tables", "-f", "csv", f"{server}/missing", f"{server}/gzip")
    assert (result.status, result.out) == (1, f"_source,_table,n\n{server}/gzip,0,compressed\n")


def test_open_iterable_accepts_an_http_response(server):
    with urllib.request.urlopen(server + "/koi8") as response:
        assert list(open_iterable(response)) == [{"n": "да"}]


def get_with_urllib(url):
    try:
        return urllib.request.urlopen(url)
    except urllib.error.HTTPError as response:
        return response


@pytest.mark.parametrize("get", [get_with_urllib, requests.get, httpx.get])
def test_only_a_complete_successful_response_is_read(server, get):
    assert read_html(get(server + "/koi8"))[0].to_dict("list") == {"n": ["да"]}
    [result] = read_many(get(server + "/gzip"))
    assert (result.name, result.tables) == (server + "/gzip", [[["n"], ["compressed"]]])
    for path, status in ("/missing", "404 Not Found"), ("/unavailable", "503"):
        with pytest.raises(OSError, match=f"the server returned {status}"):
            read_html(get(server + path))
    with pytest.raises(FileFormatError, match="only a part"):
        read_html(get(server + "/partial"))


def test_redirect_that_was_not_followed_raises(server):
    with pytest.raises(OSError, match="302 Found, a redirect"):
        read_html(httpx.get(server + "/moved"))
