import gzip
import io
import itertools
import multiprocessing
import threading
import zlib
from concurrent.futures import ProcessPoolExecutor

import brotli
import pytest

from support.archives import create_mhtml, create_page, create_warc_record, create_zip
from wasmhtml import FileFormatError, LimitError, Limits, Sandbox, read_many

HTML = "Content-Type: text/html"


def get_outcomes(results):
    return [type(r.error) if r.error else r.tables[0][1][0] for r in results]


@pytest.fixture
def paths(tmp_path):
    contents = [create_page(*range(n, 3000 if n % 3 == 0 else n + 1)) for n in range(30)]
    contents[7] = b"%PDF-1.4"
    paths = [tmp_path / f"{n:02}.html" for n in range(30)]
    for path, content in zip(paths, contents):
        path.write_bytes(content)
    paths[20].unlink()
    return paths


EXPECTED = [{7: FileFormatError, 20: FileNotFoundError}.get(n, str(n)) for n in range(30)]


@pytest.mark.parametrize("jobs", [None, 1, 3])
def test_results_are_ordered_and_errors_do_not_stop_iteration(paths, jobs):
    results = list(read_many(paths, jobs=jobs))
    assert [result.source for result in results] == paths
    assert get_outcomes(results) == EXPECTED


def test_worker_processes_enforce_limits(paths, tmp_path):
    (crawl := tmp_path / "a.warc").write_bytes(
        create_warc_record("http://a.example/", create_page("w"), HTML)
    )
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        results = read_many([*paths, crawl, io.BytesIO(create_page("f"))], executor=executor)
        assert get_outcomes(results) == [*EXPECTED, "w", "f"]
        small_sandbox = Sandbox(Limits(input=1000))
        assert get_outcomes(read_many(paths[:2], executor=executor, sandbox=small_sandbox)) == [
            LimitError,
            "1",
        ]


def test_pages_are_read_concurrently(paths):
    barrier = threading.Barrier(2, timeout=30)
    results = read_many(paths[:2], jobs=2, extract=lambda document: barrier.wait())
    assert sorted(result.tables for result in results) == [0, 1]


def test_small_file_is_read_on_the_calling_thread_by_default(paths, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0, 1}, raising=False)
    large_result, small_result = read_many(
        paths[:2], extract=lambda document: threading.current_thread()
    )
    assert large_result.tables is not small_result.tables is threading.current_thread()


def test_pending_page_count_is_bounded(paths):
    counter, thread_count = itertools.count(), threading.active_count()
    results = read_many((paths[1] for _ in counter), jobs=2)
    assert get_outcomes(itertools.islice(results, 5)) == ["1"] * 5
    results.close()
    assert next(counter) < 50
    assert threading.active_count() <= thread_count


def test_options():
    def read_tables(**options):
        page = "<table><td>д<sup>1</sup><b hidden>!".encode("koi8-r")
        return next(read_many([io.BytesIO(page)], encoding="koi8-r", **options)).tables

    assert read_tables(drop="sup") == [[["д"]]]
    assert read_tables(raw=True) == [[["д1!"]]]
    assert read_tables(extract=lambda document: document.find("sup").text) == "1"


@pytest.mark.parametrize(
    "options", [{"jobs": 0}, {"drop": "a["}, {"encoding": "none"}, {"raw": True, "extract": len}]
)
def test_invalid_option_raises_before_iteration(options):
    with pytest.raises((ValueError, LookupError)):
        read_many([], **options)


def test_directory_traversal(tmp_path):
    files = {"b.HTM": create_page(2), "a/z.html.gz": gzip.compress(create_page(1)), "c.css": b""}
    files |= {".hidden/a.html": b"", "d.zip": create_zip({"p.html": create_page(3)})}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "loop").symlink_to(tmp_path)
    results = list(read_many(tmp_path))
    assert get_outcomes(results) == ["1", "2", "3"]
    assert (results[2].source, results[2].name) == (tmp_path / "d.zip", f"{tmp_path}/d.zip!p.html")


def test_every_member_of_an_archive(tmp_path):
    members = {
        "a.html": create_page(1),
        "b.xls": b"%PDF-",
        "c.mht": create_mhtml({"c": create_page(3)}),
    }
    (path := tmp_path / "site.zip").write_bytes(create_zip(members))
    results = list(read_many([path], member="*"))
    assert [result.member for result in results] == list(members)
    assert get_outcomes(results) == ["1", FileFormatError, "3"]
    assert get_outcomes(read_many([path])) == [FileFormatError]


def encode_chunked(body):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


KOI8 = b"<meta charset=windows-1252>" + create_page("да").decode().encode("koi8-r")
GZIP, CHUNKED = "Content-Encoding: gzip", "Transfer-Encoding: Chunked"
RECORDS = [
    (create_warc_record("http://a.example/0", KOI8, f"{HTML}; charset=KOI8-R"), "да"),
    (create_warc_record("http://a.example/1", KOI8, f"{HTML}; charset=unheard-of"), "ÄÁ"),
    (create_warc_record("http://a.example/2", b"", kind="request"), None),
    (create_warc_record("http://a.example/3", create_page(3), "Content-Type: text/css"), None),
    (create_warc_record("http://a.example/4", create_page(4), HTML, status="404 Not Found"), None),
    (
        create_warc_record(
            "http://a.example/5", encode_chunked(gzip.compress(create_page(5))), GZIP, CHUNKED
        ),
        "5",
    ),
    (
        create_warc_record(
            "http://a.example/6", brotli.compress(create_page(6)), "Content-Encoding: br"
        ),
        "6",
    ),
    (
        create_warc_record(
            "http://a.example/7", zlib.compress(create_page(7)), "Content-Encoding: deflate"
        ),
        "7",
    ),
    (create_warc_record("http://a.example/8", create_page(8), GZIP), "8"),
    (
        create_warc_record("http://a.example/9", gzip.compress(create_page(9))[:-9], GZIP),
        FileFormatError,
    ),
    (
        create_warc_record("http://a.example/a", b"<td>1", extra=["WARC-Truncated: time"]),
        FileFormatError,
    ),
    (create_warc_record("http://a.example/b", create_page("end"), HTML), "end"),
]


@pytest.mark.parametrize("compression", ["plain", "each record", "whole"])
def test_warc(tmp_path, compression):
    compress = gzip.compress if compression == "each record" else bytes
    content = b"".join(compress(record) for record, _ in RECORDS)
    path = tmp_path / ("crawl.warc" if compression == "plain" else "crawl.warc.gz")
    path.write_bytes(gzip.compress(content) if compression == "whole" else content)
    results = list(read_many([path]))
    assert get_outcomes(results) == [outcome for _, outcome in RECORDS if outcome]
    assert results[0].member == "http://a.example/0"
    assert get_outcomes(read_many([path], member="*/7")) == ["7"]


def test_warc_truncated_at_any_offset_reports_an_error():
    first, second = RECORDS[0][0], RECORDS[-1][0]
    for size in range(1, len(second) - len(b"\r\n\r\n")):
        actual = get_outcomes(read_many([io.BytesIO(first + second[:size])], jobs=1))
        assert actual == ["да", FileFormatError], size


def test_decompression_bomb_in_a_warc_fails_only_its_page():
    bomb = create_warc_record("http://a.example/", gzip.compress(bytes(4 << 20)), GZIP)
    sandbox = Sandbox(Limits(expansion=1 << 20, expansion_per_byte=100))
    results = read_many([io.BytesIO(bomb + RECORDS[-1][0])], sandbox=sandbox)
    assert get_outcomes(results) == [LimitError, "end"]
