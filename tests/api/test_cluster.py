"""On a local cluster of worker processes."""

import gzip
import json
import os
import shlex
import signal
from pathlib import Path

import dask
import distributed
import pyarrow.parquet
import pytest

import wasmhtml
from support.archives import create_page, create_warc_record
from support.manual import read_example
from wasmhtml import FileFormatError, Limits, Sandbox, write_many
from wasmhtml.cli import main

PAGE_COUNT = 40
EXPECTED_VALUES = sorted(f"{page}.{row}" for page in range(PAGE_COUNT) for row in range(50))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    options["local_directory"] = tmp_path_factory.mktemp("dask")
    with (
        # A worker holds one task at a time, so a crash is rarely attributed to another task.
        dask.config.set({"distributed.scheduler.worker-saturation": 1.0}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def pages(tmp_path):
    (directory := tmp_path / "pages").mkdir()
    for page in range(PAGE_COUNT):
        (directory / f"{page:02}.html").write_bytes(
            create_page(*(f"{page}.{row}" for row in range(50)))
        )
    return directory


def read_json_values(directory):
    lines = [line for path in directory.glob("*.jsonl") for line in path.read_text().splitlines()]
    return sorted(json.loads(line)["record"]["n"] for line in lines)


def test_workers_write_parquet(client, pages, tmp_path):
    (pages / "bad.html").write_bytes(b"%PDF-")
    (pages / "z.warc").write_bytes(
        create_warc_record("http://a.example/", create_page("w", name="other"))
    )
    summary = write_many(pages, tmp_path / "out")
    assert (summary.pages, summary.tables) == (PAGE_COUNT + 2, PAGE_COUNT + 1)
    [failure] = summary.failures
    assert (failure.name, type(failure.error)) == (str(pages / "bad.html"), FileFormatError)
    cells = pyarrow.parquet.read_table(tmp_path / "out").to_pylist()
    assert sorted(cell["value"] for cell in cells) == [*EXPECTED_VALUES, "w"]
    source = f"{pages}/z.warc!http://a.example/"
    assert cells[-1] == {"source": source, "table": 0, "row": 0, "column": "other", "value": "w"}
    with pytest.raises(FileExistsError, match="not empty"):
        write_many(pages, tmp_path / "out")


@pytest.fixture
def get_example(client, tmp_path, monkeypatch):
    """Create the manual's inputs, and return a getter for examples that use this cluster."""
    monkeypatch.chdir(tmp_path)
    page = b"<table id=results><tr><th>Population<tr><td>7</table><table><tr><th>x<tr><td>8"
    for directory in map(Path, ["reports", "crawl"]):
        directory.mkdir()
        (directory / "a.html").write_bytes(page)
    Path("filings").mkdir()
    Path("filings/a.html").write_text("<h1>Balance sheet</h1><table><tr><th>Cash<tr><td>$12")
    Path("crawl.warc.gz").write_bytes(gzip.compress(create_warc_record("http://a.example/", page)))
    return lambda *arguments: read_example(*arguments).replace(
        "tcp://scheduler:8786", client.scheduler.address
    )


def read_cell_values(path):
    return pyarrow.parquet.read_table(path)["value"].to_pylist()


def test_manual_python_example(get_example):
    exec(get_example("files.md", "python", "write_many"), {"wasmhtml": wasmhtml})
    assert read_cell_values("tables") == ["7"]


def test_manual_shell_examples(get_example):
    for line in get_example("command-line.md", "sh").splitlines():
        assert main(shlex.split(line)[1:]) == 0
    assert Path("results.csv").read_text() == "_source,_table,Population\nreports/a.html,0,7\n"
    assert pyarrow.parquet.read_table("all.parquet")["Cash"].to_pylist() == [12]
    assert (read_cell_values("cells.parquet"), read_cell_values("tables")) == (["7"], ["7", "8"])


def test_workers_enforce_limits(client, pages, tmp_path):
    summary = write_many(pages, tmp_path / "out", sandbox=Sandbox(Limits(input=9)))
    assert {failure.error.budget for failure in summary.failures} == {"input"}
    assert pyarrow.parquet.read_table(tmp_path / "out").shape == (0, 5)


def test_scheduler_option(client, pages, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    address = client.scheduler.address
    assert main(["tables", "pages", "--scheduler", address, "-o", "out", "-f", "jsonl"]) == 0
    assert read_json_values(tmp_path / "out") == EXPECTED_VALUES
    assert f"{PAGE_COUNT} tables" in capsys.readouterr().err


@pytest.mark.parametrize("crash_point", ["before", "after"])
def test_worker_crash_neither_loses_nor_duplicates_rows(client, pages, tmp_path, crash_point):
    """The worker is killed immediately before or after it renames a complete part file."""
    marker_path = str(tmp_path / "killed")

    def install_crash_hook():
        replace = os.replace

        def replace_and_crash(temporary_path, path):
            if not str(path).endswith("part-000003.jsonl") or os.path.exists(marker_path):
                return replace(temporary_path, path)
            os.mkdir(marker_path)
            if crash_point == "after":
                replace(temporary_path, path)
            os.kill(os.getpid(), signal.SIGKILL)

        os.replace = replace_and_crash

    client.wait_for_workers(2)
    client.run(install_crash_hook)
    summary = write_many(pages, output_directory := tmp_path / "out", client=client, format="jsonl")
    assert os.path.exists(marker_path)
    assert (summary.pages, summary.failures) == (PAGE_COUNT, [])
    assert read_json_values(output_directory) == EXPECTED_VALUES
    assert sorted(map(str, output_directory.iterdir())) == [
        str(output_directory / "_SUCCESS"),
        *summary.files,
    ]


def test_source_that_crashes_workers_is_isolated_from_its_task(
    client, pages, tmp_path, monkeypatch
):
    class CrashingSource:
        name = "fatal"

        def open_source(self):
            os.kill(os.getpid(), signal.SIGKILL)

    # Two deaths in all, which leaves a worker even if Dask does not restart one that was new.
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    client.wait_for_workers(2)
    summary = write_many([CrashingSource(), pages], tmp_path / "out", format="jsonl")
    first_name, *other_names = (failure.name for failure in summary.failures)
    assert first_name == "fatal" and len(other_names) < 4  # its task had four other sources
    failed_pages = {str(int(os.path.basename(name)[:2])) for name in other_names}
    assert read_json_values(tmp_path / "out") == [
        value for value in EXPECTED_VALUES if value.split(".")[0] not in failed_pages
    ]


def test_workers_write_clean_parquet(client, tmp_path):
    (path := tmp_path / "a.html").write_bytes(
        b"<!--%b-->" % create_page("5.5%") + create_page("4 March 2021", name="day")
    )
    options = {"clean": True, "unwrap_comments": True}
    write_many(path, tmp_path / "out", column_types={"n": "float"}, **options)
    share, day = pyarrow.parquet.read_table(tmp_path / "out").to_pylist()
    assert (share["value"], share["unit"], share["number"]) == ("5.5", "%", 5.5)
    assert (day["value"], day["datetime"].isoformat()) == ("2021-03-04", "2021-03-04T00:00:00")
    with pytest.raises(ValueError, match="existing columns; got 'm'"):
        write_many(path, tmp_path / "typo", column_types={"m": "float"}, **options)
    assert not (tmp_path / "typo/_SUCCESS").exists()
