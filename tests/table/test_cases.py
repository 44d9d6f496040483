"""Runs the model-labelled cases. Each key that does not describe a case is an expected result."""

import datetime

import pytest

import wasmhtml
from support.data import get_table_case_params

DESCRIPTION_KEYS = {"name", "kind", "why", "html", "html_base64", "markup", "table", "options"}


def get_items(records):
    return [list(record.items()) for record in records]


def format_dates(columns):
    return {
        name: [value.isoformat() if isinstance(value, datetime.date) else value for value in values]
        for name, values in columns.items()
    }


def get_typed_values(table, options):
    return [value for record in table.records(typed=True, **options) for value in record.values()]


def check_rows(case, document, table, options):
    assert table.rows() == document.tables()[case["table"]] == case["rows"]


def check_records(case, document, table, options):
    assert get_items(table.records()) == get_items(case["records"])


def check_encoding(case, document, table, options):
    assert document.encoding == case["encoding"]


def check_typed(case, document, table, options):
    records = table.records(typed=True, **options)
    columns = {name: [record[name] for record in records] for name in records[0]}
    assert repr(format_dates(columns)) == repr(case["typed"])
    assert repr(format_dates(table.to_arrow(**options).to_pydict())) == repr(case["typed"])


def check_schema(case, document, table, options):
    columns = {c.name: [c.type, c.unit] for c in table.get_schema(**options).columns}
    assert {name: columns[name] for name in case["schema"]} == case["schema"]


def check_notes(case, document, table, options):
    assert list(table.get_schema(**options).notes) == case["notes"]


def check_present(case, document, table, options):
    assert set(case["present"]) <= set(get_typed_values(table, options))


def check_absent(case, document, table, options):
    assert not set(case["absent"]) & set(get_typed_values(table, options))


def check_first_record(case, document, table, options):
    assert case["first_record_includes"].items() <= table.records()[0].items()


CHECKS = {
    "rows": check_rows,
    "records": check_records,
    "encoding": check_encoding,
    "typed": check_typed,
    "schema": check_schema,
    "notes": check_notes,
    "present": check_present,
    "absent": check_absent,
    "first_record_includes": check_first_record,
}


# Cases of the kind "file" run in tests/api/test_iterable.py.
@pytest.mark.parametrize(
    "case", get_table_case_params("grid", "text", "header", "types", "clean", "encoding")
)
def test_results_match_case(case):
    document = wasmhtml.parse(case["markup"])
    table = document.find_all("table")[case["table"]]
    result_keys = [key for key in case if key not in DESCRIPTION_KEYS]
    assert result_keys
    for key in result_keys:
        CHECKS[key](case, document, table, case.get("options", {}))
