"""`wasmhtml markdown`."""

import pytest

from support.archives import create_warc_record

PAGE = b"<nav>Menu</nav><main><h1>Fares</h1><p>See <a href=all>*all*</a></main>"


def test_page_is_converted(run_cli):
    expected = "Menu\n\n# Fares\n\nSee [\\*all\\*](all)\n"
    assert run_cli("markdown", page=PAGE) == (0, expected, "")


def test_options_select_content_and_resolve_links(run_cli):
    options = "--select", "main", "--drop", "h1", "--base-url", "https://example.org/"
    expected = "See [\\*all\\*](https://example.org/all)\n"
    assert run_cli("markdown", *options, page=PAGE) == (0, expected, "")


def test_selected_elements_are_separated_by_one_blank_line(run_cli):
    assert run_cli("markdown", "-s", "nav, h1", page=PAGE).out == "Menu\n\n# Fares\n"


@pytest.mark.parametrize("member", ["*", "https://example.org/a"])
def test_base_url_defaults_to_the_url_of_the_page(run_cli, member):
    archive = create_warc_record("https://example.org/a", PAGE)
    assert "(https://example.org/all)" in run_cli("markdown", "--member", member, page=archive).out
