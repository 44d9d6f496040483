"""The detector's priors. Costs are in bits, and are estimated, not trained.

Word lists have no capitals or punctuation, and do not record the encodings of a language.
"""

# The cost of each language. The first 32 use the Latin alphabet, and English comes first.
# `western` is a mixture of the less common languages that use windows-1252.
LANGUAGES = """
    en:0 fr:1 de:1 es:1 pt:1 it:2 nl:2 ca:3 da:2 nb:2 sv:2 fi:2 is:4 western:5 ga:5 cy:7 sq:6 et:3
    lv:3 lt:3 se:8 pl:1 cs:2 sk:3 hu:2 sl:3 hr:3 ro:3 tr:2 mt:5 eo:5 vi:3
    ru:1 uk:3 bg:3 be:5 sr:5 mk:5 el:2 he:3 he_visual:5 ar:2 fa:5 ur:7 th:3
"""
_WESTERN = "en fr de es pt it nl ca da nb sv fi"
_CENTRAL = "pl cs sk hu sl hr ro de:6 en:6"
_CYRILLIC = "ru uk bg be sr mk"
# Each encoding's cost, and its languages with any additional cost for the combination.
ENCODINGS = {
    "windows-1252": (0, f"{_WESTERN} is ga sq western et:1 cy:1"),
    "windows-1250": (0, _CENTRAL),
    "windows-1251": (0, _CYRILLIC),
    "windows-1253": (0.5, "el"),
    "windows-1254": (0, "tr en:7"),
    "windows-1255": (0, "he he_visual:2"),
    "windows-1256": (0, "ar fa ur"),
    "windows-1257": (0, "lt lv et:0.5 pl:8"),
    "windows-1258": (0, "vi"),
    "windows-874": (0, "th"),
    "ISO-8859-2": (0.5, _CENTRAL),
    "ISO-8859-3": (0, "mt eo tr:5"),
    "ISO-8859-4": (2, "lt lv et se"),
    "ISO-8859-5": (3, _CYRILLIC),
    "ISO-8859-6": (2, "ar"),
    "ISO-8859-7": (0, "el"),
    "ISO-8859-8": (0, "he_visual he:3"),
    "ISO-8859-8-I": (2, "he"),
    "ISO-8859-10": (3, "lt lv se is:2"),
    "ISO-8859-13": (1.5, "lt lv et pl:4 sl:5 hr:5"),
    "ISO-8859-14": (2, "cy ga:3"),
    "ISO-8859-15": (2, "en:2 fr de es pt it nl ca da nb sv fi et"),
    "ISO-8859-16": (2, "ro pl:4 hu:4 sl:3 hr:3"),
    "KOI8-R": (1, "ru bg:2"),
    "KOI8-U": (1, "uk be:2 ru:3"),
    "IBM866": (3, "ru uk:2 bg:1 be:1"),
    "macintosh": (7, _WESTERN),
    "x-mac-cyrillic": (4, _CYRILLIC),
}
MULTI_BYTE_ENCODINGS = {
    "UTF-8": "other:3",
    "GBK": "zh_Hans:1 zh_Hant:6",
    "Big5": "zh_Hant:2",
    "Shift_JIS": "ja:1",
    "EUC-JP": "ja:2",
    "EUC-KR": "ko:2",
}

# The cost of a transition from one kind of character (row) to another (column). It is added to a
# letter's language cost or a symbol's cost in SYMBOLS. `capital` is an uppercase letter that
# follows another.
KINDS = """
           spac digi stop lowe uppe capi case ideo kana open clos apos join unit  gap line junk
space         0    0    0  0.5  2.5  2.5    0    1    7    0    4    4    1    1    0    0    0
digit         0    0    0    5    6    6    4    1    7    4    1    2    1   -2    0    4    0
stop          0    0    0    3    3    3    2    2    7    2   -1    2    2    2    0    2    0
lower         0    3    0    0   10   10    0    6   10    5    0    0    3    3    0    6    0
upper         0    3    0  0.5    3    3    0    5    8    5    1    0    3    2    0    6    0
capital       0    3    0    7    0    0    0    5    8    5    0    1    3    2    0    6    0
caseless      0    3    0    0    0    0    0    6   10    4    0    2    2    4    0    6    0
ideograph     3    4    4    7    6    6    7    0    7    0    0    0    0    0    0    0    0
kana          2    6    4    8    7    7    8    5    0    0    0    0    0    0    0    0    0
open          4    3    5  1.5    1    1    0    0    0    4    5    5    4    3    0    6    0
close         0    6    1    7    7    7    6    0    0    5    2    3    2    5    0    6    0
apostrophe    2    4    3    1    4    4    3    0    0    5    3    4    4    5    1    6    0
join        0.5    2    5    3    3    3    2    0    0    3    3    4    0    3    0    6    0
unit        0.5    2    2    7    4    4    5    0    0    5    3    4    4    2    0    6    0
gap           1    2    3    2    2    2    1    0    0    0    0    4    0   -1   -5    4    0
line          1    5    5    6    6    6    6    0    0    6    6    6    6    6    4   -8    0
junk          1    3    3    3    3    3    3    0    0    0    0    0    0    0    0    0    0
"""

# The cost of each symbol of the single-byte encodings, by kind. Unlisted symbols cost JUNK_COST.
SYMBOLS: dict[str, dict[str, float]] = {
    "open": {"„": 9, "‚": 15, "¿": 10, "¡": 11, "µ": 10},
    "close": {"”": 8, "…": 9, "®": 11, "™": 12, "،": 5, "؛": 9, "؟": 8, "†‡": 15, "ๆฯ": 8},
    "apostrophe": {"’": 7, "´": 11, "΄׳״": 12, "\xad": 13, "\u200c": 8},
    "join": {
        "“": 7,
        "–": 8,
        "—«»": 8.5,
        "•·§": 10,
        "‘": 10,
        "×―־": 13,
        "ـ": 9,
        "‹›\u200e\u200f": 14,
        "¬¦¶÷¨¯\u200d": 16,
    },
    "unit": {
        "€°£©": 10,
        "№ºª²³": 11,
        "½±₪¥": 12.5,
        "¢¼¾฿₫": 15,
        "‰¹¤ƒ≤≥≈√∙■๐๑๒๓๔๕๖๗๘๙": 17,
    },
    "gap": {"\xa0": 7},
    "line": {"─│═║": 13, "┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬╟╢╤╧█▄▀░▒▓": 16},
}
JUNK_COST = 21
CONTROL_COST = 26

# Costs of characters missing from the word lists: shared by East Asian languages, then per
# language.
MULTI_BYTE_SYMBOLS: dict[str, float] = {
    "\u3000": 7,
    "（）：！？…": 9,
    "０１２３４５６７８９“”～－／．·—": 11,
    "％＋＝＊＆＃＜＞［］｜；‘’「」『』【】《》〈〉〔〕※○●◎□■△▲▽▼◇◆☆★→←↑↓×℃°①②③─│━―￥": 13,
    "".join(map(chr, [*range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B)])): 14,
}
LANGUAGE_SYMBOLS: dict[str, dict[str, float]] = {
    "zh_Hans": {"，": 4, "。": 5, "、": 6.5, "“”：": 8},
    "zh_Hant": {"，": 4, "。": 5, "、": 6.5, "「」：": 8, "‧﹐﹒﹔﹕﹖﹗": 13},
    "ja": {"、。": 5, "ー": 6, "「」・": 8, "，々": 10},
    "ko": {"·‘’“”": 9, "ㆍ∼㈜㎞㎡㎏": 13},
}
