"""Cell text extraction."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.cells import get_cell_text


@pytest.mark.parametrize(
    "content, text",
    [
        (" a \t\r\n\f b ", "a b"),
        ("a&nbsp;&#160;\xa0&#xA0; \u202f\u2007b", "a b"),
        ("a&nbsp b&nbsp", "a b"),
        ("<b>a </b> <i> b</i>c", "a bc"),
        ("\u3000a\u3000b\u2003", "a\u3000b"),
        ("\u3000a", "a"),
        ("a\u200bb\ufeffc&shy;d \u200b e", "abcd e"),
        ("a\u200db", "a\u200db"),
        ("&amp;nbsp; &lt;b&gt;", "&nbsp; <b>"),
        ("<xmp>&nbsp;</xmp>", "&nbsp;"),
        ("a <br> <br> b<br>", "a\nb"),
        ("a<p>b</p><div><div>c</div></div>d<hr>e", "a\nb\nc\nd\ne"),
        ("<div style='display:inline'>a</div>b<i style='display:block'>c</i>", "ab\nc"),
        ("x<pre>a  b\n\n c</pre>  d  e", "x\na  b\n\n c\nd e"),
        ("<pre>a\r\nb&nbsp;&nbsp;c</pre>", "a\nb  c"),
        ("a<table><tr><td>b<td>c<tr><td>d</table>e", "a\nb c\nd\ne"),
        ("a<!-- x -->b", "ab"),
    ],
)
def test_whitespace_is_normalized(content, text):
    assert get_cell_text(content) == text


@pytest.mark.parametrize(
    "hidden",
    ["<script>x</script>", "<style>x</style>", "<template>x</template>", "<i hidden>x<br></i>"]
    + ["<svg><desc>x</desc></svg>", "<dialog hidden>x</dialog>", "<i HIDDEN=''><b>x</b></i>"]
    + [
        f'<i style="{style}">x</i>'
        for style in [
            "display:none",
            " COLOR : red ; DISPLAY : NONE ; ",
            "display:inline;display:none",
            "display:none !important;display:inline",
            "/* a */display:/* b */none",
            "display&#58;none",
            "visibility:hidden",
        ]
    ],
)
def test_hidden_content_is_omitted(hidden):
    assert get_cell_text(f"a{hidden}b") == "ab"
    assert get_cell_text(hidden) == ""


@pytest.mark.parametrize(
    "attributes",
    [
        "style='display:none;display:inline'",
        "style='mso-display:none'",
        "style='/* display:none */'",
        "style='background:url(a;display:none;)'",
        "style='color:red' style='display:none'",
        "data-hidden aria-hidden=true class=hidden title='display:none'",
    ],
)
def test_visible_content_is_included(attributes):
    assert get_cell_text(f"a<i {attributes}>x</i>b") == "axb"


@pytest.mark.parametrize(
    "head, text",
    [
        ("", "K"),
        ("<html xmlns:x='urn:schemas-microsoft-com:office:excel'>", "Keep"),
        ("<meta name=ProgId content=Excel.Sheet>", "Keep"),
        ("<meta name=Generator content='Microsoft Excel 15'>", "Keep"),
    ],
)
def test_clipped_excel_text_is_included(head, text):
    assert get_cell_text("K<span style='display:none'>eep</span><i hidden>x</i>", head) == text


@pytest.mark.parametrize(
    "content, text",
    [
        ("<select><option>a<option selected>b<option>c</select>", "b"),
        ("<select><option disabled>a<optgroup><option> b </select>", "b"),
        ("<select multiple><option selected>a<option>b<option selected>c</select>", "a\nc"),
        ("<select></select>", ""),
        ("<input value='a &amp; b'>", "a & b"),
        ("Qty<input type=number value=3>kg", "Qty 3kg"),
        ("<input type=hidden value=x><input type=PASSWORD value=x><input hidden value=x>", ""),
        ("<input type=radio value=x><input type=submit value=x>", ""),
        ("<img alt=yes>", "yes"),
        ("&nbsp;<a><img alt=a></a><img src=x><img alt=b>", "a b"),
        ("<img alt=b><p><img alt=a><pre>\n\n </pre>", "b\na"),
        ("<img alt=flag> France", "France"),
        ("<img hidden alt=x>", ""),
        ("410<sup>2</sup>", "410^2"),
        ("<b>10</b><sup><a>−3</a></sup>", "10^−3"),
        ("7<span style='vertical-align:super'>1</span>", "7^1"),
        ("m<sup>2</sup> 4 <sup>2</sup> 1<sup>st</sup> 5<sup>[1]</sup>", "m2 4 2 1st 5[1]"),
        ("1<sup></sup>2<sub>3</sub>", "12_3"),
    ],
)
def test_controls_images_and_superscripts(content, text):
    assert get_cell_text(content) == text


def test_raw_is_trimmed_text_content():
    content = " a  <br>b<i hidden>c</i><script>d</script>&nbsp;1<sup>2</sup><img alt=x>\r\n"
    assert get_cell_text(content, raw=True) == "a  bcd\xa012"


FRAGMENTS = ["a", "bc", "0123456789abcd", "é", "東", "😀", "—", "（", "&", ";", "<", "\u3000"]
FRAGMENTS += [" ", " ", "\n", "\r\n", "\t", "\xa0", "\u200b", "\xad"]


@settings(max_examples=250)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join), max_size=3), st.booleans())
def test_text_matches_reference_model(texts, escapes_spaces):
    escaped = [text.replace("&", "&amp;").replace("<", "&lt;") for text in texts]
    content = "".join(f"<i>{text}</i>" if i % 2 else text for i, text in enumerate(escaped))
    content = content.replace("\xa0", "&nbsp;") if escapes_spaces else content
    source_text = "".join(texts)
    visible_text = re.sub("[ \t\r\n\xa0]+", " ", re.sub("[\u200b\xad]", "", source_text))
    assert get_cell_text(content) == visible_text.strip(" \u3000")
    assert get_cell_text(content, raw=True) == source_text.replace("\r\n", "\n").strip(" \t\n")
