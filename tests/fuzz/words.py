"""Strings for the seed corpora and dictionaries."""

from support import misnested

MARKUP_WORDS = [
    *(
        f"<{slash}{name}>"
        for names in misnested.TAGS.values()
        for name in names
        for slash in ("", "/")
    ),
    *(f" {attribute}" for attribute in misnested.ATTRIBUTES),
    *misnested.ODD_TEXTS,
    *misnested.DOCTYPES,
    *["<selectedcontent>", "<plaintext>", " multiple", " disabled", "<?x>", "<script><!--<script>"],
    *['<?marker name="a">', '<?start name="a">', "<?end>", "<template for=a>", "<title/>"],
    *['<?xml ?><html xmlns="http://www.w3.org/1999/xhtml">', "<!--<table></table>", "-->"],
]
BYTE_WORDS = [
    *[b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x1b$B", b"\x1b$@", b"\x1b(B", b"\x1b(J"],
    *[b"\x1b(I", b"\x81\x30\x81\x30", b"\x84\x31\xa4\x39", b"\xe3\x32\x9a\x35", b"\x88\x62"],
    *[b"\x8f\xb0\xa1", b"\x8e\xb1", b"\xd8\x3d\xde\x00", b"\xed\xa0\x80", b"\xf4\x8f\xbf\xbf"],
]
TEXTS = {
    "Le bac de l’île part à côté du phare, même en été.": "utf-8 cp1252 mac-roman utf-16 utf-16-le",
    "Prom odpływa z przystani o świcie, choć wieje.": "cp1250 iso8859-2 iso8859-13 iso8859-16",
    "Паром отходит от пристани на рассвете.": "cp1251 koi8-r cp866 mac-cyrillic iso8859-5",
    "Το πλοίο φεύγει από το λιμάνι την αυγή.": "cp1253 iso8859-7 utf-16-be",
    "המעבורת יוצאת מהנמל עם שחר.": "cp1255",
    "تغادر العبارة الميناء عند الفجر.": "cp1256 iso8859-6",
    "เรือข้ามฟากออกจากท่าตอนรุ่งสาง": "cp874",
    "フェリーは夜明けに港を出ます。": "cp932 euc-jp iso2022-jp utf-8-sig",
    "渡轮在黎明时离开港口。😀": "gb18030",
    "渡輪在黎明時離開港口。": "big5",
    "여객선은 새벽에 항구를 떠납니다.": "cp949",
}
TABLE_WORDS = [
    *"<table> </table> <tr> <td> <th> <thead> <tbody> <tfoot> <caption> <h2> <br> <p>".split(),
    *"<pre> <sup> </sup> <select> <option> <span> <script> <template> <textarea>".split(),
    *["&nbsp;", "&shy;"],
    *"1,234 1.250 2,5 -0.5 \u22127 0042 12E3 +9 (0.35) 999999999999999 0.000001 NA -".split(),
    *[
        " colspan=3",
        " colspan=1000",
        " rowspan=2",
        " rowspan=0",
        " hidden",
        " lang=de",
        " multiple",
    ],
    *[" selected", " style='display:none'", " style=visibility:hidden", "!important", "/*", "*/"],
    *[" style=vertical-align:super", "position:relative;top:-1px", "visibility:visible"],
    *["<img alt=a>", "<input value=v>", "<a href=u>", "column_1", ".1", " / ", "\u3000", "\u200b"],
    *["<meta name=ProgId content=Excel.Sheet>", "<meta http-equiv=content-language content=fr>"],
    b"\xed\xa0\x80",
]
TABLE_WORDS += "$ € £ ¥ ( ) % — – <td>$ <td>) <td>(12".split()
TABLE_WORDS += [f"<div role={role}" for role in "grid rowgroup row cell columnheader".split()]
TABLE_WORDS += [f" aria-{name}=2>" for name in "rowindex colindex rowspan colspan".split()]
TABLE_WORDS += ["</div>", "<td>2023", "<td><b>Total:", "<table class=waffle><th><th>A<tr><th>1"]
VALUE_COLUMNS = [
    "1,250|+4|–3|\u200e0|N/A|—",
    "6.118e-41|1.5E+308|2e-04|inf|NaN",
    "3.1|3.9|3.10",
    "2,5|1.480,00|3,215|,089|1,1024",
    "1 250|1’250.5|1,23,456|±0|?",
    "$(45)|US$ 5|(1.5)%|2.5x|$ —|€7|Rs. 5",
    "12 km²|7.5km²|3 km²*|4 km²[note 1]†",
    "$1.2 million|$5/kg|3 sq mi|-4 °C|5人|4th",
    "4 March 2031|Sept. 17, 2030|4. März 2031|4 марта 2031 г.|2031年3月4日|TBA",
    "03/04/2031|12/25/2030|Tue, 4 Mar 2031 at 9:30 p.m.",
    "2031-03-05T17:05:09.25Z|0001-01-01 00:00+02:00",
]
STATEMENT = (
    "<table><tr><th><th colspan=3>2022<th><th colspan=3>2023"
    "<tr><td>Fares<td>$<td>1,280<td><td><td>$<td>(45<td>)"
    "<tr><td>Fuel<td colspan=2>—<td><td><td colspan=2>7.5<td>%"
)
QUERIED_PAGE = (
    "<html lang=en-GB><div id=a class='b c' dir=auto>א<p>1<a href=u>2</a><p></p><!--c--></div>"
    "<form id=f><fieldset disabled><legend><input required placeholder=p></legend><button>"
    "</fieldset><input type=radio name=r checked><select><option>3</select></form>"
    "<svg viewBox=0><a xlink:href=u /></svg><template><i></template>"
    "<video muted></video><table><td>4<td>5.5"
)
INPUTS = [
    f"<form><input type={kind} value='{value}' min='{value}' max='{value}' step={step} required>"
    for kind, value, step in [
        ("number", "-1.5e2", "0.1"),
        ("range", "7", "any"),
        ("date", "2024-02-29", "7"),
        ("month", "2023-06", "2"),
        ("week", "2020-W53", "2"),
        ("time", "23:59:59.5", "60"),
        ("datetime-local", "2023-06-01T12:00", "1"),
        ("email multiple", "a@b.example, c@d", "1"),
        ("url", "https://a.example:1/b", "1"),
        ("text pattern=a", "a", "1"),
    ]
]
INPUTS += ["<select required><option value=''><textarea required>", "<input type=radio required>"]
SELECTORS = [
    *["*", "div > p + p", "p ~ *, #a.b a", "*|a", "[class~=b]", "[lang|='EN' i]", "[href^=u s]"],
    *[
        '[id$="a"][id*=\\61 ]',
        ":nth-child(2n + 1 of p, a)",
        ":nth-last-of-type(-n+3)",
        ":scope > *",
    ],
    *[":not(p, :is(a, :where(td)))", "div:has(> p a, + form)", ":has(~ table td)", "p::before"],
    *[":lang(en, '*-GB')", ":dir(rtl)", ":only-child", ":first-of-type", ":last-child /* c */"],
    *":any-link :checked :default :defined :disabled :empty :enabled :indeterminate :open".split(),
    *":optional :placeholder-shown :read-only :read-write :required :root :hover".split(),
    *["p::text, div ::text", "a > ::attr(href)", ":scope::attr('id')", "::text"],
    *["div:contains('1', a) p", ":-soup-contains-own(x)"],
    *[":muted, :paused, :unchecked", "[id=A i]"],
]
SELECTOR_WORDS = [
    *":not( :is( :where( :has( :nth-child( :nth-last-child( :nth-of-type( ) , > + ~ odd n-".split(),
    *[
        " of ",
        "\\0 ",
        "\\10ffff",
        "2147483648",
        " contenteditable",
        " form=f",
        "<bdi>",
        "<progress>",
    ],
]
AXES = """ancestor ancestor-or-self attribute child descendant descendant-or-self following
    following-sibling namespace parent preceding preceding-sibling self""".split()
EXPRESSIONS = [
    *(f"//*[{number % 3 + 1}]/{axis}::node()[last()]" for number, axis in enumerate(AXES)),
    *["/", "//p/text() | //@*", "(//a | $n)[position() < 3]/..", "//div[@id = 'a']//*[not(*)]"],
    *["id('a f')/@class", "//comment() | //processing-instruction('x')", "//*[lang('en')]"],
    *["//td[. > 4 and . != //td]", "sum(//td) div count(//p) mod -$x", "//p = $s or $b >= //td"],
    *["concat(name(*), local-name(//@*), namespace-uri(//*), $x)", "string(1.5 * .3 - 7)"],
    *["substring(/, $x, 2.5)", "substring-before($s, 'é')", 'substring-after(., "1")'],
    *["translate(normalize-space(), 'a1é', 'א')", "string-length(string($n))", "number(' -1.0 ')"],
    *["round($x) + floor($x) + ceiling($x)", "contains(., '2') = starts-with(., '')"],
    *["//*[has-class('a', $s)]", "ends-with(lower-case(concat(., 'ΑΣ İ')), $s)"],
    *[
        "//td[count(../../tr/td[. = 4]/preceding-sibling::*) + 1]",
        "//*[@id = ../*/@id][string(..)]",
    ],
    "boolean(//p[following::td[preceding::a]]) != true() or false()",
]
XPATH_WORDS = [
    *(f"{axis}::" for axis in AXES),
    *"// / .. . @ * ( ) [ ] | , = != < <= > >= + - $n $b $x $s node() text() [1] last()".split(),
    *[
        " and ",
        " or ",
        " div ",
        " mod ",
        "position()",
        "not(",
        "count(",
        "string(",
        "9" * 30,
        "0.0",
    ],
]
