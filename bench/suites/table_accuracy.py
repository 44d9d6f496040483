"""The share of values that are read correctly from public ground truth, beside pandas."""

import runpy
from collections.abc import Iterator

from ..inputs import DATA
from ..report import print_table

# The options of `records()` that each data set is scored with.
_OPTIONS = {
    "filings": [["typed", "accounting"], ["clean"]],
    "wikipedia": [["typed"], ["clean"]],
}
_TITLES = {
    "filings": "SEC filings: amounts and years that match the filers' XBRL tags, in percent",
    "wikipedia": "WikiTableQuestions: columns that are typed, in percent",
}


def _generate_scores(data_set: str) -> Iterator[tuple[str, dict[str, float]]]:
    score_tables = runpy.run_path(str(DATA.parent / "score_tables.py"))["score_tables"]
    path = DATA / f"ground-truth/{data_set}.jsonl.gz"
    for options in _OPTIONS[data_set]:
        arguments = ", ".join(f"{option}=True" for option in options)
        yield f"`records({arguments})`", score_tables(path, options)
    yield "`pandas.read_html`", score_tables(path, [], use_pandas=True)


def run() -> None:
    if not (DATA.parent / "score_tables.py").exists():
        raise SystemExit(f"no score_tables.py beside {DATA}: see docs/development.md")
    for data_set, title in _TITLES.items():
        scores = dict(_generate_scores(data_set))
        rows = [[reader, *score.values()] for reader, score in scores.items()]
        print_table(title, ["Reader", *next(iter(scores.values()))], rows)
