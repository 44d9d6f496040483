"""Hypothesis strategies for malformed markup."""

from hypothesis import strategies as st

TABLE_PIECES = """<table> </table> <tr> </tr> <td> </td> <th> <td> <tr> <thead> <tbody> <tfoot>
    </tbody> </thead> <caption> </caption> <col>""".split() + [
    "<td rowspan=2>",
    "<td rowspan=0>",
    "<th colspan=2>",
    "<td colspan=3 rowspan=3>",
    "<tr hidden>",
    "<tbody style='display: none'>",
    "<table id=x>",
]
OTHER_PIECES = """<b> </b> <a> </a> <i> <p> </p> <div> </div> <br> <form> </form> <pre> <template>
    </template> <svg> </svg> <script> </script> <textarea> </textarea> <select> <option> </select>
    <sup> <my-tag> <!--c--> <!-- &amp; &eacute &#x41; < x y 1 é 語 </body>""".split() + [
    " ",
    "\r\n",
    "\0",
    "<b class='k'>",
    "<body a=1>",
    "<html b='2'>",
    "<img alt=A>",
    "<span hidden>",
]


def soup(max_pieces=60):
    pieces = st.sampled_from(TABLE_PIECES) | st.sampled_from(OTHER_PIECES)
    return st.lists(pieces, min_size=max_pieces // 6, max_size=max_pieces).map("".join)
