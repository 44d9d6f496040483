"""Every public object has a complete docstring, and docs/api.md is generated from them."""

import inspect
import re

import pytest

from docs.generate_api import generate, list_parameters, list_public_objects
from support.data import ROOT

PUBLIC_OBJECTS = [pytest.param(item, id=item.name) for item in list_public_objects()]


def test_api_reference_is_current():
    expected = generate()["api.md"]
    assert (ROOT / "docs/api.md").read_text("utf-8") == expected, "run python docs/generate_api.py"


@pytest.mark.parametrize("item", PUBLIC_OBJECTS)
def test_docstring_describes_parameters_and_return_value(item):
    docstring = inspect.cleandoc(item.value.__doc__ or "")
    assert docstring
    undocumented = [
        parameter.name
        for parameter in list_parameters(item.value) or []
        if not re.search(rf"(?m)^ +(\w+, )*\**{parameter.name}(, \w+)*:", docstring)
    ]
    assert undocumented == []
    if inspect.isroutine(item.value):
        returns_value = inspect.signature(item.value).return_annotation not in (None, "None")
        assert bool(re.search(r"(?m)^(Returns|Yields):", docstring)) == returns_value
