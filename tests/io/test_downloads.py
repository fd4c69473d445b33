"""Downloads, from servers of our own on the loopback interface."""

import gzip
import os
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from motifarena import InputError, read_motifs
from motifarena.io import downloads, sources
from motifarena.io.downloads import download_path, fetch

BODY = gzip.compress(b">a\n1 2 3 4\n9 1 0 0\n")
PAGE = b"\n<!DOCTYPE html>\n<html><body>Please log in</body></html>"


class Http(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.next_fault()
        body = {"page": PAGE, "empty": b""}.get(fault, BODY)
        if fault == "silent":
            self.rfile.read()
            return
        self.send_response({"missing": 404, "busy": 503}.get(fault, 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if fault == "cut" else body)

    def log_message(self, *_):
        pass


class Ftp(StreamRequestHandler):
    def handle(self):
        fault = self.server.next_fault()
        if fault == "silent":
            self.rfile.read()
            return
        self.say("421 busy" if fault == "busy" else "220 ready")
        with socket.create_server(("127.0.0.1", 0)) as data:
            for line in self.rfile:
                if line.startswith(b"PASV"):
                    self.say("227 (127,0,0,1,{},{})".format(*divmod(data.getsockname()[1], 256)))
                elif not line.startswith(b"RETR"):
                    self.say("200 fine")
                elif fault == "missing":
                    self.say("550 no such file")
                else:
                    self.say("150 sending")
                    with data.accept()[0] as connection:
                        connection.sendall(BODY[:10] if fault == "cut" else BODY)
                    self.say("426 aborted" if fault == "cut" else "226 sent")

    def say(self, reply):
        self.wfile.write(f"{reply}\r\n".encode())


class Server(ThreadingTCPServer):
    """Meets each request with the next of its `faults`, and answers well when none is left."""

    def next_fault(self):
        self.requests += 1
        return self.faults.pop(0) if self.faults else ""


@contextmanager
def serving(scheme, *faults):
    with Server(("127.0.0.1", 0), {"http": Http, "ftp": Ftp}[scheme]) as server:
        server.faults, server.requests = list(faults), 0
        server.url = f"{scheme}://127.0.0.1:{server.server_address[1]}/motifs.pfm.gz"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0))
    return tmp_path


def stored(cache):
    return [path.name for path in cache.glob("*/*") if path.suffix != ".lock"]


def test_a_url_is_downloaded_once_and_only_when_asked():
    with serving("http") as server:
        url = f"{server.url}?download=1"
        (path,) = sources.locate(url)
        assert (path.name, path.exists(), server.requests) == ("motifs.pfm.gz", False, 0)
        assert read_motifs(url)[0].id == read_motifs([url])[0].id == "a"
        assert (path.read_bytes(), server.requests) == (BODY, 1)
        path.unlink()
        assert fetch(url).read_bytes() == BODY


def test_downloads_stay_apart_and_in_the_cache(cache):
    endings = ("a/peaks.bed", "b/peaks.bed", "..", "..%2F..%2Fx", "")
    paths = {download_path(f"http://127.0.0.1/{ending}").resolve() for ending in endings}
    assert len(paths) == len(endings)
    assert {path.parents[1] for path in paths} == {cache}


@pytest.mark.parametrize("scheme", ["http", "ftp"])
def test_passing_faults_are_outlasted(scheme):
    with serving(scheme, "busy", "cut") as server:
        assert fetch(server.url).read_bytes() == BODY
        assert server.requests == 3


@pytest.mark.parametrize(
    ("scheme", "fault", "cause", "attempts"),
    [
        ("http", "missing", "404", 1),
        ("http", "page", "sent a web page", 1),
        ("http", "empty", "sent an empty file", 1),
        ("http", "cut", "tried 4 times", 4),
        ("http", "silent", "timed out", 4),
        ("ftp", "missing", "550", 1),
        ("ftp", "cut", "426", 4),
        ("ftp", "silent", "timed out", 4),
    ],
)
def test_a_failed_download_leaves_no_file(cache, monkeypatch, scheme, fault, cause, attempts):
    if fault == "silent":
        monkeypatch.setattr(downloads, "TIMEOUT", 0.1)
    with serving(scheme, *[fault] * 4) as server:
        with pytest.raises(InputError, match=f"pfm.gz: cannot be downloaded: .*{cause}"):
            fetch(server.url)
        assert (stored(cache), server.requests) == ([], attempts)


def test_a_stored_page_and_a_killed_download_are_replaced(cache):
    with serving("http") as server:
        path = download_path(server.url)
        path.parent.mkdir()
        path.write_bytes(PAGE)
        path.with_name(f".{path.name}.99.partial").write_bytes(BODY[:10])
        assert fetch(server.url).read_bytes() == BODY
    assert stored(cache) == ["motifs.pfm.gz"]


def test_a_shared_cache_follows_the_umask():
    before = os.umask(0o002)
    try:
        with serving("http") as server:
            folder = fetch(server.url).parent
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o664}
