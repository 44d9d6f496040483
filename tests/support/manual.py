"""The examples of the manual that doctest cannot run."""

import re

from support.data import ROOT


def read_example(page, language, containing=""):
    """Return the first code block of `page` in `language` that contains `containing`."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)
    return next(block for block in blocks if containing in block)


def read_commands(page):
    """Yield the arguments and the output of each command in the console example of `page`."""
    for transcript in read_example(page, "console").split("$ wasmhtml ")[1:]:
        command, _, output = transcript.partition("\n")
        yield command.split(), output
