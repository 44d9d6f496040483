"""The module caches a page's `<base>` element between calls."""

import wasmhtml


def test_links_of_one_row_cost_no_scan_of_the_page():
    sandbox = wasmhtml.Sandbox()
    page = sandbox.parse("<table>" + "<tr><td><a href=b>x</a>" * 20_000 + "<base href=/a/>")
    first_row, second_row = page.select("tr", limit=2)
    assert first_row.get_links()[0].url == second_row.get_links()[0].url == "/a/b"
    assert sandbox._pool.idle[page._state.token].get_work_used() < 20_000


def test_edits_change_the_base():
    page = wasmhtml.parse("<base><base href=/a/><a href=b>x</a>")
    first_base, second_base = page.select("base")
    assert page.get_links()[0].url == "/a/b"
    first_base["href"] = "/c/"
    assert page.get_links()[0].url == "/c/b"
    first_base.extract()
    second_base.extract()
    assert page.get_links()[0].url == "b"
