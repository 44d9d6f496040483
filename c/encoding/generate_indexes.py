"""Write indexes.inc, the Encoding Standard's indexes, from Python's codecs plus corrections.

The corrections are from https://encoding.spec.whatwg.org/#indexes (WHATWG, BSD-3-Clause).
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

SINGLE_BYTE_CODECS = {
    **{f"windows-{number}": f"cp{number}" for number in (*range(1250, 1259), 874)},
    **{f"ISO-8859-{part}": f"iso8859_{part}" for part in (*range(2, 9), 10, 13, 14, 15, 16)},
    "ISO-8859-8-I": "iso8859_8",
    "KOI8-R": "koi8_r",
    "KOI8-U": "koi8_u",
    "IBM866": "cp866",
    "macintosh": "mac_roman",
    "x-mac-cyrillic": "mac_cyrillic",
}

# Each entry is `pointer:code_point` (hexadecimal). An entry without a pointer uses the next one.
CORRECTIONS = {
    "KOI8-U": "46:45E 62:40E",
    "windows-1255": "74:5BA",
    "jis0212": "116:FF5E",
    "gb18030": """
    6555:3000 7182:FE10 FE12 FE11 FE13 FE14 FE15 FE16 7201:FE17 FE18 7208:FE19 7533:1E3F 23775:9FB4
    23783:9FB5 23788:9FB6 9FB7 23795:9FB8 23812:9FB9 23829:9FBA 23845:9FBB
    """,
    "big5": """
    1000:3875 21D53 2369E 26021 3EEC 258DE 3AF5 7AFC 9F97 24161 2890D 231EA 20A8A 2325E 430A 8484
    9F96 942F 4930 8613 5896 974A 9218 79D0 7A32 6660 6A29 889D 744C 7BC5 6782 7A2C 524F 9046
    34E6 73C4 25DB9 74C6 9FC7 57B3 492F 544C 4131 2368E 5818 7A72 27B65 8B8F 46AE 26E88 4181
    25D99 7BAE 224BC 9FC8 224C1 224C9 224CC 9FC9 8504 235BB 40B4 9FCA 44E1 2ADFF 62C1 706E 9FCB
    2082:7BB8 2088:7C06 2103:7CCE 2114:7DD2 2123:7E1D 2148:8005 2151:8028 2221:83C1 2239:84A8
    2244:840F 2303:89A6 2304:89A9 2354:8D77 2400:90FD 2413:92B9 2477:975C 2498:97FF 2605:9F16
    2673:8503 2746:5159 2747:515B 2748:515D 2749:515E 2771:936E 2780:7479 2990:6D67 3087:799B
    3259:9097 3301:975D 3436:701E 3451:5B28 4136:7201 4138:77D7 4141:7E87 4182:99D6 4206:91D4
    4220:60DE 4230:6FB6 4241:8F36 4258:4FBB 4273:71DF 4279:9104 4282:9DF0 4294:83CF 4329:5C10
    4330:79E3 4349:5A67 4419:8F0B 4422:7B51 4494:62D0 4624:6062 4694:75F9 4708:6C4A 4742:9B2E
    4748:9F17 4815:50ED 4828:5F0C 4902:880F 4922:62CE 4982:7468 4992:7162 4997:7250 10942:5EF4
    10946:65E0 10948:7676 10950:96B6 10957:3003 10958:4EDD 19028:5029 19035:507D 19088:5305
    19096:5344 19112:537F 19162:5605 19240:5A77 19299:5E75 19305:5ED0 19326:5F58 19355:60A4
    19398:6490 19439:6674 19454:675E 19553:6C9C 19554:6E1D 19557:6E2F 19611:716E 19643:732A
    19672:745C 19697:74E9 19748:7809
    5432:2400 2401 2402 2403 2404 2405 2406 2407 2408 2409 240A 240B 240C 240D 240E 240F 2410 2411
    2412 2413 2414 2415 2416 2417 2418 2419 241A 241B 241C 241D 241E 241F 2421
    """,
}


def decode_code_point(codec: str, *sequence: int) -> int:
    """Return the code point of `sequence` in `codec`, or 0 if it is not one valid character."""
    text = bytes(sequence).decode(codec, "replace")
    return ord(text) if len(text) == 1 and text != "\ufffd" else 0


def apply_corrections(name: str, code_points: Iterable[int]) -> list[int]:
    index, pointer = list(code_points), 0
    for entry in CORRECTIONS.get(name, "").split():
        start, _, value = entry.rpartition(":")
        pointer = int(start) if start else pointer + 1
        index[pointer] = int(value, 16)
    return index


def build_single_byte_index(name: str) -> list[int]:
    """Return the code points of bytes 0x80-0xFF in the encoding `name`."""
    if name == "x-user-defined":
        return list(range(0xF780, 0xF800))
    codec = SINGLE_BYTE_CODECS[name]
    controls = (decode_code_point(codec, byte) or byte for byte in range(0x80, 0xA0))
    others = (decode_code_point(codec, byte) or 0xFFFD for byte in range(0xA0, 0x100))
    return apply_corrections(name, [*controls, *others])


def decode_pairs(
    codec: str, leads: Iterable[int], *trails: range, prefix: bytes = b""
) -> list[int]:
    return [
        decode_code_point(codec, *prefix, lead, trail)
        for lead in leads
        for trail_range in trails
        for trail in trail_range
    ]


def build_multi_byte_indexes() -> dict[str, list[int]]:
    big5 = range(0x40, 0x7F), range(0xA1, 0xFF)
    shift_jis = range(0x40, 0x7F), range(0x80, 0xFD)
    indexes = {
        "gb18030": decode_pairs("gb18030", range(0x81, 0xFF), range(0x40, 0x7F), range(0x80, 0xFF)),
        "big5": decode_pairs("big5hkscs", range(0x81, 0xA1), *big5)
        + decode_pairs("cp950", range(0xA1, 0xA4), *big5)
        + decode_pairs("big5hkscs", range(0xA4, 0xFF), *big5),
        "euc_kr": decode_pairs("cp949", range(0x81, 0xFF), range(0x41, 0xFF)),
        # Includes Shift_JIS's private use area, which EUC-JP and ISO-2022-JP cannot address.
        "jis0208": decode_pairs("cp932", [*range(0x81, 0xA0), *range(0xE0, 0xFD)], *shift_jis),
        "jis0212": decode_pairs("euc_jp", range(0xA1, 0xEE), range(0xA1, 0xFF), prefix=b"\x8f"),
    }
    return {name: apply_corrections(name, index) for name, index in indexes.items()}


def build_gb18030_ranges() -> list[tuple[int, int]]:
    """Return (pointer, code point) for the start of each range of four-byte BMP characters."""
    ranges = [(0, 0x80)]
    for pointer in range(39420):
        digits = pointer // 12600, pointer // 1260 % 10, pointer // 10 % 126, pointer % 10
        text = bytes(digit + zero for digit, zero in zip(digits, b"\x810\x810")).decode("gb18030")
        value = 0xE7C7 if pointer == 7457 else ord(text)
        if value - pointer != ranges[-1][1] - ranges[-1][0]:
            ranges.append((pointer, value))
    return ranges


def format_literal(values: Sequence[int]) -> str:
    """Format 16-bit `values` as a C string literal, escaping all but ideographs and Hangul."""
    units = [
        chr(value)
        if 0x4E00 <= value <= 0x9FA5 or 0xAC00 <= value <= 0xD7A3
        else format_escape(value)
        for value in values
    ]
    lines = ("".join(units[offset : offset + 32]) for offset in range(0, len(units), 32))
    return "\n".join(f'u"{line}"' for line in lines)


def format_escape(value: int) -> str:
    return f"\\x{value:X}" if value else "\\0"


def format_array(name: str, values: Sequence[int]) -> str:
    return f"const uint16_t {name}[{len(values)}] =\n{format_literal(values)};\n"


def get_encoding_constant(encoding: str) -> str:
    return "ENCODING_" + encoding.upper().replace("-", "_")


def generate() -> dict[str, str]:
    text = "// Generated by generate_indexes.py. Do not edit.\n"
    text += "const uint16_t single_byte_indexes[][128] = {\n"
    for name in [*SINGLE_BYTE_CODECS, "x-user-defined"]:
        text += f"[{get_encoding_constant(name)} - ENCODING_WINDOWS_1252] =\n"
        text += f"{format_literal(build_single_byte_index(name))},\n"
    text += "};\n"
    indexes = build_multi_byte_indexes()
    for name, index in indexes.items():
        text += format_array(f"{name}_index", [value & 0xFFFF for value in index])
    big5 = indexes["big5"]
    in_plane_2 = [
        sum((value > 0xFFFF) << bit for bit, value in enumerate(big5[offset : offset + 16]))
        for offset in range(0, len(big5), 16)
    ]
    text += format_array("big5_in_plane_2", in_plane_2)
    pointers, code_points = zip(*build_gb18030_ranges())
    text += format_array("gb18030_range_pointers", pointers) + format_array(
        "gb18030_range_starts", code_points
    )
    return {"indexes.inc": text}


if __name__ == "__main__":
    for file_name, content in generate().items():
        Path(__file__).with_name(file_name).write_text(content, "utf-8")
