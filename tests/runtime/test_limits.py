import dataclasses
import io
import pickle

import pytest

import wasmhtml
from bench.calls import CALLS
from bench.inputs import create_report
from support.data import get_data_file_params
from wasmhtml import LimitError, Limits, Sandbox, SandboxError, WasmHTMLError
from wasmhtml._core.limits import MAX_INPUT_SIZE, MAX_MEMORY_SIZE, create_budget_error

SMALL_PAGE = "<table><tr><td>a<td>b</table>"
REOPENED_FORMATTING_PAGE = "<p><b><i><u><s>" + "<p>x" * 2000
# A low value for each budget, and a page that exceeds it.
LOW_LIMITS = {
    "input": (1000, create_report(100)),
    "memory": (200_000, create_report(5000)),
    "work": (200_000, create_report(1000)),
    "output": (10_000, create_report(100)),
    "nodes": (100, REOPENED_FORMATTING_PAGE),
}
NO_RATES = Limits(memory_per_byte=0, work_per_byte=0, output_per_byte=0)


def create_low_limit_sandbox(budget):
    return Sandbox(dataclasses.replace(NO_RATES, **{budget: LOW_LIMITS[budget][0]}))


def catch_limit_error(sandbox, page):
    with pytest.raises(LimitError) as caught:
        sandbox.parse(page).tables()
    return caught.value


@pytest.mark.parametrize("budget", LOW_LIMITS)
def test_limit_error_names_its_budget_and_the_next_page_parses(budget):
    sandbox, page = create_low_limit_sandbox(budget), LOW_LIMITS[budget][1]
    error = catch_limit_error(sandbox, page)
    assert error.budget == budget
    assert f"{budget} budget" in str(error)
    assert f"use Sandbox(Limits({budget}=...))" in str(error)
    assert sandbox.parse(SMALL_PAGE).tables() == [[["a", "b"]]]
    assert Sandbox(NO_RATES).parse(page).tables() == wasmhtml.parse(page).tables()


@pytest.mark.parametrize("budget", ["memory", "work", "output"])
def test_budgets_grow_with_the_page(budget):
    base, page = LOW_LIMITS[budget]
    assert len(Sandbox(Limits(**{budget: base})).parse(page).tables()[0]) > 100


@pytest.mark.parametrize("budget", ["input", "memory", "work", "output"])
def test_zero_budget_raises_limit_error(budget):
    assert (
        catch_limit_error(Sandbox(dataclasses.replace(NO_RATES, **{budget: 0})), SMALL_PAGE).budget
        == budget
    )


def test_very_large_budgets_are_accepted():
    huge_limits = Limits(*[10**30] * len(dataclasses.fields(Limits)))
    assert Sandbox(huge_limits).parse(SMALL_PAGE).tables() == [[["a", "b"]]]


@pytest.mark.parametrize(
    "budget, hard_limit", [("input", MAX_INPUT_SIZE), ("memory", MAX_MEMORY_SIZE)]
)
def test_hard_limit_error_does_not_suggest_raising_the_limit(budget, hard_limit):
    assert "Limits(" not in str(create_budget_error(budget, hard_limit))
    assert "Limits(" in str(create_budget_error(budget, hard_limit - 1))


@pytest.mark.parametrize("value", [-1, 1e9, "1", None])
def test_limit_must_be_a_non_negative_integer(value):
    with pytest.raises(ValueError, match="Limits.work"):
        Limits(work=value)


def test_limits_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Limits().work = 1


def test_document_is_usable_after_a_limit_error():
    document = wasmhtml.parse("<p>kept</p><table>" + "<tr><td colspan=1000>xy" * 5000)
    for _ in range(4):
        with pytest.raises(LimitError):
            document.tables()
        assert document.find("p").text == "kept"


def test_work_budget_is_independent_of_earlier_calls(measure_work):
    page = create_report(200)
    wasmhtml.parse(page)
    required_work = measure_work(wasmhtml.parse, page)
    for earlier_pages in [0, 1, 50]:
        sufficient, insufficient = (
            Sandbox(Limits(work=required_work + n, work_per_byte=0)) for n in (100, -100)
        )
        for _ in range(earlier_pages):
            sufficient.parse(SMALL_PAGE), insufficient.parse(SMALL_PAGE)
        assert sufficient.parse(page).find("table")
        assert catch_limit_error(insufficient, page).budget == "work"


def test_unused_work_budget_does_not_carry_over(measure_work):
    sandbox = Sandbox(Limits(work=0, work_per_byte=300))
    sandbox.parse(" " * 2_000_000)
    page = "<p>" + "".join(f"<b a={n}>" for n in range(300)) + "<p>x" * 2000
    assert measure_work(catch_limit_error, sandbox, page) < 300 * len(page) + 5_000_000


@pytest.mark.parametrize("budget", LOW_LIMITS)
def test_retained_errors_reference_no_instance(budget):
    from wasmhtml._engine.wasmtime_engine import count_instances  # absent in Pyodide

    sandbox, before = create_low_limit_sandbox(budget), count_instances()
    errors = [catch_limit_error(sandbox, LOW_LIMITS[budget][1]) for _ in range(5)]
    assert all(error.__traceback__ for error in errors)
    assert count_instances() <= before + 1


@pytest.mark.parametrize(
    "error", [create_budget_error("work", 5), SandboxError("trapped")], ids=type
)
def test_errors_pickle(error):
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(copy, WasmHTMLError)
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_a_pickled_node_keeps_its_limits():
    table = create_low_limit_sandbox("output").parse(create_report(100)).find("table")
    with pytest.raises(LimitError):
        pickle.loads(pickle.dumps(table)).rows()


def run_all_calls(sandbox, page):
    document = sandbox.parse(page)
    for call in CALLS.values():
        call(document)


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_real_pages_fit_in_an_eighth_of_each_budget(path):
    reduced_limits = Limits(*[value // 8 for value in dataclasses.astuple(Limits())])
    run_all_calls(Sandbox(reduced_limits), path.read_bytes())


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td>1<td>2",
        "<tr><td>1",
        "<tr><td>1<td><td><td><td><td><td><td>",
        "<tr><td colspan=3>Total<td>1<td colspan=2>2.5",
        "<tr><td rowspan=3 colspan=2>North<td>1<tr><td>2<tr><td>3",
        "<tr><td><table><td><table><td><b>1,234</b></table></table><td>é",
    ],
)
def test_per_byte_rates_suffice_for_dense_tables(rows):
    rates = Limits(memory=100_000, work=1_000_000, output=10_000, nodes=0)
    run_all_calls(Sandbox(rates), ("<table>" + rows * (100_000 // len(rows))).encode())


def get_first_tables(results):
    if (result := next(results)).error:
        raise result.error
    return result.tables


ENTRY_POINTS = {
    "parse_fragment": lambda method, page: method(page),
    "read_html": lambda method, page: method(page),
    "detect": lambda method, page: method(page),
    "detect_all": lambda method, page: method(page),
    "decode": lambda method, page: method(page),
    "IncrementalParser": lambda method, page: method().feed(page),
    "EncodingDetector": lambda method, page: method().feed(page),
    "open_iterable": lambda method, page: list(method(io.BytesIO(page))),
    "read_many": lambda method, page: get_first_tables(method([io.BytesIO(page)])),
}


@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_every_sandbox_method_enforces_its_limits(name):
    method = getattr(create_low_limit_sandbox("input"), name)
    ENTRY_POINTS[name](method, create_report(1))
    with pytest.raises(LimitError, match="input"):
        ENTRY_POINTS[name](method, create_report(100))
