"""Column names are unique on both sides of the size limit of c/table/small_name_set.h."""

import pytest

import wasmhtml

# The second pattern gives names with equal hashes: they have the same length and last 8 bytes.
NAME_PATTERNS = ["c{:03}", "c{:03} of the same period"]


@pytest.mark.parametrize("pattern", NAME_PATTERNS)
@pytest.mark.parametrize("name_count", [2, 24, 47, 48, 49, 120])
def test_repeated_names_get_suffixes(pattern, name_count):
    names = [pattern.format(index) for index in range(name_count)]
    header = "".join(f"<th>{name}" for name in names * 3)
    table = wasmhtml.parse(f"<table><tr>{header}<tr>{'<td>1' * 3 * name_count}").find("table")
    expected = [name + suffix for suffix in ("", ".1", ".2") for name in names]
    assert list(table.records()[0]) == expected
