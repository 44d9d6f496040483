import re

import pytest

import wasmhtml
from support.data import get_data_file_params
from support.trees import dump_tree

SECTION = re.compile(
    r"^#(errors|new-errors|document-fragment|script-on|script-off|document)\n", re.MULTILINE
)


def read_cases(path):
    for text in re.split(r"(?:\A|\n\n)#data\n", path.read_bytes().decode())[1:]:
        markup, *section_parts = SECTION.split(text)
        yield markup[:-1], dict(zip(section_parts[::2], section_parts[1::2]))


@pytest.mark.parametrize("path", get_data_file_params("wpt-parsing/*.dat"))
def test_tree_construction(path):
    for markup, sections in read_cases(path):
        context = sections.get("document-fragment", "").strip()
        for scripting, excluded_by in [(False, "script-on"), (True, "script-off")]:
            if excluded_by in sections:
                continue
            if context:
                root = wasmhtml.parse_fragment(markup, context, scripting=scripting)
            else:
                root = wasmhtml.parse(markup, scripting=scripting)
            assert dump_tree(root) == sections["document"].rstrip("\n"), (markup, context)


def test_all_cases_are_loaded(data):
    paths = data.glob("wpt-parsing/*.dat")
    assert sum(len(list(read_cases(path))) for path in paths) == 1930
