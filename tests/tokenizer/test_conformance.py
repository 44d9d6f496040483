import json
import re
from itertools import islice

import pytest

from support.data import get_data_file_params
from wasmhtml._runtime.instance_pool import default_pool
from wasmhtml._runtime.reply import encode_text, split_strings

STATES = ["Data", "RCDATA", "RAWTEXT", "Script data", "PLAINTEXT", "CDATA section"]
TEXT, START_TAG, END_TAG, COMMENT, DOCTYPE, INSTRUCTION = range(6)
TOKEN_NAMES = {END_TAG: "EndTag", COMMENT: "Comment", INSTRUCTION: "ProcessingInstruction"}
# The suite predates processing instructions, and expects a comment for these inputs.
REVISED_TOKENS = {
    "<?namespace>": [["ProcessingInstruction", "namespace"]],
    "<?foo-->": [["ProcessingInstruction", "foo--"]],
    **{f"<?{target}": [] for target in ["", *"ABYZabyz"]},
}


def decode_reply(reply):
    return reply.words, split_strings(reply.text, "wh_tokenize")


def tokenize(text, state, last_start_tag):
    content_type = STATES.index(state.removesuffix(" state"))
    words, strings = default_pool.submit(
        decode_reply, "wh_tokenize", encode_text(text), last_start_tag.encode(), content_type
    )
    strings, tokens = iter(strings), []
    for token_type, string_count, flags in zip(*[iter(words)] * 3):
        parts = list(islice(strings, string_count))
        if token_type == TEXT and tokens and tokens[-1][0] == "Character":
            tokens[-1][1] += "\0".join(parts)
        elif token_type == TEXT:
            tokens += [["Character", "\0".join(parts)]] if parts != [""] else []
        elif token_type == START_TAG:
            attributes = dict(zip(parts[1::2], parts[2::2]))
            tokens.append(["StartTag", parts[0], attributes, *[True] * flags])
        elif token_type == DOCTYPE:
            fields = [None if flags & 2 << i else part for i, part in enumerate(parts)]
            tokens.append(["DOCTYPE", *fields, not flags & 1])
        else:
            tokens.append([TOKEN_NAMES[token_type], parts[0]])
    return tokens


def unescape_value(value):
    if isinstance(value, list):
        return [unescape_value(item) for item in value]
    if isinstance(value, str):
        return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda match: chr(int(match[1], 16)), value)
    return value


# xmlViolation.test is for parsers that coerce their output to XML.
@pytest.mark.parametrize("path", get_data_file_params("html5lib-tests/tokenizer/[!x]*.test"))
def test_tokens_match_html5lib(path):
    for case in json.loads(path.read_bytes())["tests"]:
        text, expected = case["input"], REVISED_TOKENS.get(case["input"], case["output"])
        if case.get("doubleEscaped"):
            text, expected = unescape_value(text), unescape_value(expected)
        for state in case.get("initialStates", ["Data state"]):
            assert tokenize(text, state, case.get("lastStartTag", "")) == expected, (text, state)
