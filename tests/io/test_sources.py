import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from motifarena import InputError, read_motifs
from motifarena.io import sources

BODY = gzip.compress(b">a\n1 2 3 4\n9 1 0 0\n")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY[:10] if "broken" in self.path else BODY)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a_1.fq", "a_2.fq", "ab_1.fq", "x,y[1].fq", "d/e/f.fq", "d/.hidden", "d/README"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("empty").mkdir()


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("a_*.fq", ["a_1.fq", "a_2.fq"]),
        ("a_[1,2].fq", ["a_1.fq", "a_2.fq"]),
        ("*_1.fq, a_?.fq,", ["a_1.fq", "ab_1.fq", "a_2.fq"]),
        ("x,y[1].fq", ["x,y[1].fq"]),
        ("d", ["d/e/f.fq"]),
        ("**/f.*", ["d/e/f.fq"]),
        ([Path("a_2.fq"), "a_1.fq"], ["a_2.fq", "a_1.fq"]),
    ],
)
def test_expand(files, source, names):
    assert sources.expand(source) == list(map(Path, names))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a_1.fq,b.fq", "b.fq: no such file"),
        ("no/b*", r"no/b\*: no file matches"),
        ("empty", "empty: the folder is empty"),
    ],
)
def test_nothing_is_missed_silently(files, source, message):
    with pytest.raises(InputError, match=message):
        sources.expand(source)


def test_a_text_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_MEGABYTES", 1)
    (tmp_path / "large").write_text("x" * 1_000_001)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        sources.read_text(tmp_path / "large")


def test_lists_of_urls():
    text = "https://example.org/?a=1,2,https://example.org/b, c.txt"
    assert sources.split(text) == ["https://example.org/?a=1,2", "https://example.org/b", "c.txt"]


def test_a_url_is_downloaded_once_and_only_when_asked(server):
    url = f"{server.url}/motifs.pfm.gz?download=1"
    (path,) = sources.locate(url)
    assert (path.name, path.exists(), server.requests) == ("motifs.pfm.gz", False, [])
    assert read_motifs(url)[0].id == read_motifs([url])[0].id == "a"
    assert (path.read_bytes(), len(server.requests)) == (BODY, 1)


def test_downloads_stay_apart_and_in_the_cache(server, tmp_path):
    endings = ("a/peaks.bed", "b/peaks.bed", "..", "..%2F..%2Fx", "")
    paths = {sources.download_path(f"{server.url}/{ending}").resolve() for ending in endings}
    assert len(paths) == len(endings)
    assert {path.parents[1] for path in paths} == {tmp_path / "cache"}


@pytest.mark.parametrize("name", ["missing", "broken"])
def test_a_failed_download_leaves_no_file(server, tmp_path, name):
    with pytest.raises(InputError, match=f"/{name}: cannot be downloaded"):
        sources.fetch(f"{server.url}/{name}")
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
