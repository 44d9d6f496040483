import sys

import pytest

import wasmhtml
from bench.calls import CALLS
from bench.expensive import EXPLOSIVE, LINEAR, create_expensive_page
from wasmhtml import LimitError

BASE_SIZE, SCALE_FACTOR = 3000, 10
# Linear work grows 10 times and quadratic work 100 times. Sets of names add a logarithm.
MAX_GROWTH_FACTOR = 20


def is_quadratic(shape, call):
    """Return whether the result is quadratic, or the query tests every clone's attributes."""
    if shape.startswith("cloned"):
        return call in (
            "html",
            "xpath",
            "select by attribute",
            "find_all by class",
            "find_all by pattern",
            "copy",
            "select_values",
        )
    if (shape, call) == ("nested grids", "get_table"):  # each title row contains all inner grids
        return True
    return (shape, call) == ("empty rows under rowspans", "raw tables")


def find_superlinear_calls(shape, size, names, measure_work):
    """Return the work of each call that grows too fast from `size` to `SCALE_FACTOR` times it."""
    pages = create_expensive_page(shape, size), create_expensive_page(shape, size * SCALE_FACTOR)
    documents = [wasmhtml.parse(markup) for markup in pages]
    work = {"parse": [measure_work(wasmhtml.parse, markup) for markup in pages]}
    for name in CALLS:
        if name in names:
            work[name] = [measure_work(CALLS[name], document) for document in documents]
    # Adding BASE_SIZE tolerates calls whose work on the small page is almost zero.
    return {
        name: (small, large)
        for name, (small, large) in work.items()
        if large > MAX_GROWTH_FACTOR * (small + BASE_SIZE)
    }


@pytest.mark.parametrize("shape", LINEAR)
def test_work_is_linear(shape, measure_work):
    names = [name for name in CALLS if not is_quadratic(shape, name)]
    calls = find_superlinear_calls(shape, BASE_SIZE, names, measure_work)
    # The cost per byte changes once where a page outgrows a fast path or the header sample.
    # Superlinear growth continues on larger pages.
    if calls:
        calls = find_superlinear_calls(shape, BASE_SIZE * SCALE_FACTOR, calls, measure_work)
    assert calls == {}


@pytest.mark.parametrize("shape", LINEAR)
def test_a_megabyte_of_a_linear_shape_parses(shape):
    assert wasmhtml.parse(create_expensive_page(shape, 1 << 20)).find("body")


@pytest.mark.parametrize("shape", EXPLOSIVE)
def test_superlinear_shape_raises_limit_error_and_the_next_page_parses(shape):
    with pytest.raises(LimitError):
        wasmhtml.parse(create_expensive_page(shape, 1 << 20)).tables()
    assert wasmhtml.parse("<table><td>a").tables() == [[["a"]]]


def test_deeply_nested_table_is_read():
    assert wasmhtml.parse("<div>" * 200_000 + "<table><td>a").tables() == [[["a"]]]


def test_clones_share_their_attributes():
    clones = wasmhtml.parse(create_expensive_page("cloned long attribute", 100_000)).find_all("b")
    assert len(clones) > 10_000
    assert len({id(clone.attr("class")) for clone in clones}) <= 2
    assert len({id(clone.attrs["class"]) for clone in clones}) <= 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_maximum_accepted_results_fit_in_300_mb(run_script):
    peak = run_script(
        """
        from contextlib import suppress
        nodes = "<p><b><i></b>" + "<p>xx" * 180_000 + "</i></p><table>"
        long_text = "<td rowspan=0>\\U0001f600", "x" * 10, "<tr><td>" * 1000
        padding = "<td colspan=1000>x", "<tr><td>1", ""
        nested_tables = "<td>", "<table><td>" + "x" * 50, ""
        spans = "", "<tr><td colspan=999>é1", ""
        for start, unit, end in [long_text, spans, padding, nested_tables]:
            count = 500
            with suppress(wasmhtml.LimitError):
                while True:
                    wasmhtml.parse(nodes + start + unit * count + end).tables()
                    count += count // 4
            assert count > 500
        print(read_process_status("VmHWM"))
        """
    )
    assert int(peak) < 300_000_000
