"""Checks that the licence and the third-party notices are complete and accompany the module."""

import tomllib

import pytest

import wasmhtml
from support.data import ROOT

MODULE_DIRECTORY = wasmhtml.module_path().parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.fixture(scope="module")
def notices():
    return " ".join((MODULE_DIRECTORY / "THIRD_PARTY_NOTICES.md").read_text("utf-8").split())


def test_license_beside_module_equals_root_license():
    text = (ROOT / "LICENSE").read_text("utf-8")
    assert text.startswith("MIT License\n\nCopyright (c) the wasmhtml authors\n")
    assert (MODULE_DIRECTORY / "LICENSE").read_text("utf-8") == text


@pytest.mark.parametrize(
    "credit",
    [
        "Copyright © WHATWG (Apple, Google, Mozilla, Microsoft)",
        "Unicode, Inc. All rights reserved.",
        "Copyright 2022 Robyn Speer",
        "https://creativecommons.org/licenses/by-sa/4.0/",
        "SUBTLEX is freely available data",
        "Marc Brysbaert",
        "OpenSubtitles",
        "Google Books Ngrams",
        "Leeds Internet Corpus",
        "Wikipedia",
        "ParaCrawl",
        "Copyright (c) Django Software Foundation",
        "Apache License Version 2.0",
        "Emscripten authors",
        "Rich Felker",
    ],
)
def test_notices_contain_required_credit(notices, credit):
    assert credit in notices


def test_notices_name_every_training_dependency_and_version(notices):
    for requirement in PROJECT["optional-dependencies"]["train"]:
        name, version = requirement.split("==")
        assert name in notices and version in notices, requirement


def test_notices_list_every_license_in_package_metadata(notices):
    for identifier in PROJECT["license"]["text"].split(" AND "):
        assert f"| {identifier} |" in notices
