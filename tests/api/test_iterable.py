import gzip
import inspect
import io
import os

import pytest

import wasmhtml
from support.archives import (
    COMPRESSORS,
    SAVED_FORMS,
    SAVED_RECORDS,
    create_page,
    create_report,
    create_report_records,
)
from support.data import get_table_case_params
from support.streams import Pipe
from wasmhtml import HTMLIterable, LimitError, Limits, Sandbox, open_iterable

THREE_TABLES = (
    b"<table id=first><caption>One</caption><tr><th>a<tr><td>1<tr><td>2<tr><td>3</table>"
    b"<table><caption>Two</caption><tr><th>b<tr><td>4</table><table><tr><td>c<tr><td>5</table>"
)


@pytest.fixture
def page_path(tmp_path):
    (path := tmp_path / "three.html").write_bytes(THREE_TABLES)
    return path


@pytest.mark.parametrize("case", get_table_case_params("file"))
def test_cases(case, tmp_path):
    markup = case["markup"]
    (path := tmp_path / "export.xls").write_bytes(
        markup.encode() if isinstance(markup, str) else markup
    )
    expected = case.get("records") or [dict(zip(case["rows"][0], row)) for row in case["rows"][1:]]
    assert list(open_iterable(path, {"header": "auto", "table_index": case["table"]})) == expected


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_yields_the_same_records(form):
    assert list(open_iterable(io.BytesIO(SAVED_FORMS[form]))) == SAVED_RECORDS


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ({}, [{"a": "1"}, {"a": "2"}, {"a": "3"}]),
        ({"table_index": 1}, [{"b": "4"}]),
        ({"table": "Two"}, [{"b": "4"}]),
        ({"table": "first", "header": 2}, [{"2": "3"}]),
        ({"table_index": 2}, [{"column_0": "c"}, {"column_0": "5"}]),
        ({"table": "2", "header": "auto"}, [{"c": "5"}]),
    ],
)
def test_arguments(page_path, arguments, expected):
    assert list(open_iterable(str(page_path), iterableargs=arguments)) == expected


def test_encoding_and_raw():
    page = "<table><tr><th>a<tr><td>да<b hidden>!</b>".encode("koi8-r")
    assert list(HTMLIterable(io.BytesIO(page), encoding="koi8-r", raw=True)) == [{"a": "да!"}]


@pytest.mark.parametrize("arguments", [{"table_index": 3}, {"table_index": -1}, {"table": "x"}])
def test_missing_table_error_lists_available_tables(page_path, arguments):
    with pytest.raises(LookupError, match="first.*Two"):
        list(open_iterable(page_path, arguments))


@pytest.mark.parametrize("content", [b"", b"<p>no table"])
def test_a_file_without_tables_yields_nothing(content):
    source = open_iterable(io.BytesIO(content))
    assert (list(source), source.totals(), source.list_tables()) == ([], 0, [])


def test_invalid_arguments_raise_before_iteration(page_path, tmp_path):
    with pytest.raises(FileNotFoundError):
        open_iterable(tmp_path / "missing.html")
    with pytest.raises(TypeError, match="path or an open file"):
        open_iterable(THREE_TABLES)
    with pytest.raises(TypeError, match="tabel"):
        open_iterable(page_path, {"tabel": "x"})
    with pytest.raises(TypeError, match="table_index"):
        HTMLIterable(page_path, table_index="1")
    with pytest.raises(ValueError, match="not both"):
        HTMLIterable(page_path, table="Two", table_index=0)
    with pytest.raises(ValueError, match="header"):
        HTMLIterable(page_path, header="first")


@pytest.mark.parametrize("kind", ["path", "binary", "text", "zip"])
def test_methods_share_one_read_position(page_path, kind):
    files = {"binary": io.BytesIO(THREE_TABLES), "text": io.StringIO(THREE_TABLES.decode())}
    path_or_file = {
        "path": page_path,
        "zip": io.BytesIO(COMPRESSORS["zip"](THREE_TABLES)),
        **files,
    }[kind]
    with HTMLIterable(path_or_file) as source:
        assert source.read() == {"a": "1"}
        assert (source.totals(), source.list_tables()) == (3, ["first", "Two", "2"])
        assert next(iter(source)) == {"a": "2"}
        assert source.read_bulk(5) == [{"a": "3"}]
        assert source.read_bulk(5) == []
        with pytest.raises(StopIteration):
            source.read()
        source.reset()
        assert source.read_bulk(2) == [{"a": "1"}, {"a": "2"}]
    with pytest.raises(ValueError, match="closed"):
        source.read()
    assert kind == "path" or not path_or_file.closed


def test_totals_preserves_read_position_in_a_large_file():
    file = io.BytesIO(b"skipped" + gzip.compress(create_report(90_000), 0))
    file.seek(7)
    source = HTMLIterable(file)
    first = source.read_bulk(10)
    assert source.totals() == 90_000
    assert first + list(source) == create_report_records(90_000)


def test_list_tables_of_another_file(page_path, tmp_path):
    (other := tmp_path / "other.html.gz").write_bytes(gzip.compress(create_report(1)))
    assert HTMLIterable(page_path).list_tables(other) == ["report"]


def test_a_text_file_ignores_the_declared_encoding():
    page = "<meta charset=koi8-r><table><tr><th>a<tr><td>é"
    assert list(open_iterable(io.StringIO(page))) == [{"a": "é"}]


def test_a_file_that_the_caller_decompresses(tmp_path):
    (path := tmp_path / "page.html.gz").write_bytes(gzip.compress(b"Report" + create_page(1)))
    with gzip.open(path) as file:
        assert list(open_iterable(file)) == [{"n": "1"}]


@pytest.mark.parametrize("codec", ["gz", "zip", "zst"])
def test_a_pipe_is_read_once(codec):
    source = open_iterable(Pipe(COMPRESSORS[codec](THREE_TABLES), max_read_size=3))
    with pytest.raises(io.UnsupportedOperation, match="cannot seek"):
        source.totals()
    assert len(list(source)) == 3


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_large_pipe_has_the_same_records_as_a_file(compress):
    content = create_report(60_000).replace(b"</table>", b"<tr><td>1<td>2<td>3<td>4<td>5</table>")
    expected = wasmhtml.parse(content).find("table").records(typed=True)
    assert list(open_iterable(Pipe(compress(content)), {"typed": True})) == expected


def test_every_option_of_records_is_accepted():
    parameters = inspect.signature(wasmhtml.Element.records).parameters
    assert set(parameters) - set(inspect.signature(HTMLIterable).parameters) == {"self"}


def test_reader_interface():
    assert HTMLIterable.id() == "html"
    assert HTMLIterable.is_flatonly() is HTMLIterable.has_tables() is True


@pytest.mark.parametrize("row_count", [1, 150_000])
def test_unwrap_comments(row_count):
    page = b"<!-- <table id=c><tr><th>a" + b"<tr><td>1" * row_count + b"</table> -->"
    source = HTMLIterable(io.BytesIO(page), table="c", unwrap_comments=True)
    assert (source.list_tables(), list(source)) == (["c"], [{"a": "1"}] * row_count)


class FailingFile(io.BytesIO):
    """Raises `error` from the next read."""

    error = None

    def read(self, size=-1):
        if self.error:
            error, self.error = self.error, None
            raise error
        return super().read(size)


@pytest.mark.parametrize(
    "error, later_error", [(TimeoutError, TimeoutError), (KeyboardInterrupt, OSError)]
)
def test_an_error_is_raised_by_every_later_read_until_reset(error, later_error):
    source = HTMLIterable(file := FailingFile(create_report(100_000)))
    iterator = iter(source)
    source.read()
    file.error = error
    with pytest.raises(error):
        list(source)
    for read in source.read, source.read_bulk, iterator.__next__, lambda: list(source):
        with pytest.raises(later_error):
            read()
    source.reset()
    assert list(iterator) == create_report_records(100_000)


@pytest.mark.parametrize("row_count", [5, 60_000])
def test_reset_inside_a_loop_restarts_the_loop(row_count):
    source, records = HTMLIterable(io.BytesIO(create_report(row_count))), []
    for record in source:
        records.append(record)
        if len(records) in (2, 5):
            source.reset()
    expected = create_report_records(row_count)
    assert records == expected[:2] + expected[:3] + expected


def test_close_inside_a_loop_raises(page_path):
    with pytest.raises(ValueError, match="closed"):
        for _ in (source := HTMLIterable(page_path)):
            source.close()


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts open files in /proc")
@pytest.mark.filterwarnings("error")
def test_file_is_closed_on_exhaustion_close_and_deletion(page_path):
    wasmhtml.parse("")
    descriptor_count = len(os.listdir("/proc/self/fd"))
    finished, closed = HTMLIterable(page_path), HTMLIterable(page_path)
    list(finished)
    closed.close()
    HTMLIterable(page_path).read()
    assert len(os.listdir("/proc/self/fd")) <= descriptor_count


def test_sandbox_argument_sets_limits(page_path):
    with pytest.raises(LimitError, match="input"):
        list(open_iterable(page_path, sandbox=Sandbox(Limits(input=10))))
