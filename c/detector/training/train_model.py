"""Write model.inc, the detector's statistical model. See docs/encodings.md#training."""

import math
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import training_priors as priors
from generate_indexes import build_single_byte_index, get_encoding_constant
from training_text import convert_to_lowercase, is_letter, load_words

# These must match model.h and model.c.
BIT = 4
LATIN_LANGUAGE_COUNT = 32
TRIGRAM_BITS = 12
TRIGRAM_STEP = 0.5
MIN_CHARACTER_BITS, BITS_PER_LEVEL = 4, 1.25

MULTI_BYTE_LANGUAGES = ["zh_Hans", "zh_Hant", "ja", "ko"]
BOUNDARY, FOREIGN, LATIN = " ", "?", "a"
MIN_NATIVE_LETTER_FREQUENCY = 2e-5
FOREIGN_LETTER_FREQUENCY = 2**-17
LATIN_LETTER_BITS, MIXED_WORD_BITS = 4.2, 12
# Smoothing weights: the share of probability that is independent of the preceding letters.
PAIR_SMOOTHING, TRIGRAM_SMOOTHING = 2e-4, 0.04
MAX_BITS = (ord("~") - ord(" ")) / BIT


def parse_costs(text: str) -> dict[str, float]:
    entries = (entry.partition(":") for entry in text.split())
    return {name: float(cost or 0) for name, _, cost in entries}


def expand_character_costs(groups: Mapping[str, float]) -> dict[str, float]:
    return {character: cost for group, cost in groups.items() for character in group}


LANGUAGES = parse_costs(priors.LANGUAGES)
LATIN_LANGUAGES = list(LANGUAGES)[:LATIN_LANGUAGE_COUNT]


def compute_frequencies(items: Iterable[tuple[str, float]]) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for item, weight in items:
        counts[item] += weight
    total = sum(counts.values())
    return defaultdict(float, {item: count / total for item, count in counts.items()})


@cache
def compute_letter_frequencies(language: str) -> dict[str, float]:
    return compute_frequencies(
        (letter, frequency) for word, frequency in load_words(language).items() for letter in word
    )


def get_high_characters(encoding: str) -> str:
    return "".join(map(chr, build_single_byte_index(encoding)))


@cache
def build_alphabet(language: str) -> str:
    """Return the letter classes of `language`, one character per class."""
    encodable = {
        convert_to_lowercase(character, language)
        for encoding, (_, languages) in priors.ENCODINGS.items()
        if language in parse_costs(languages)
        for character in get_high_characters(encoding)
    }
    native = sorted(
        letter
        for letter, frequency in compute_letter_frequencies(language).items()
        if frequency > MIN_NATIVE_LETTER_FREQUENCY and letter in encodable and not letter.isascii()
    )
    latin = ascii_lowercase if language in LATIN_LANGUAGES else LATIN
    return BOUNDARY + FOREIGN + latin + "".join(native)


@cache
def get_letter_class(character: str, language: str) -> str:
    if not is_letter(character):
        return BOUNDARY
    letter = convert_to_lowercase(character, language)
    if letter in build_alphabet(language):
        return letter
    return LATIN if letter.isascii() else FOREIGN


def compute_pair_bits(language: str) -> list[float]:
    """Return the cost in bits of each ordered pair of letter classes in `language`."""
    class_sequences = (
        ("".join(get_letter_class(letter, language) for letter in f" {word} "), frequency)
        for word, frequency in load_words(language).items()
    )
    pairs = compute_frequencies(
        (word[offset : offset + 2], frequency)
        for word, frequency in class_sequences
        if FOREIGN not in word
        for offset in range(len(word) - 1)
    )
    singles = compute_frequencies((pair[1], frequency) for pair, frequency in pairs.items())

    def compute_latin_pair_bits(first: str, second: str) -> float:
        """Return a pair's cost: other scripts often have Latin words, but rarely mixed ones."""
        bits = LATIN_LETTER_BITS if second == LATIN else -math.log2(singles[second] + 1e-5)
        if first == BOUNDARY:
            return bits + 3
        return bits + (0 if second in (first, BOUNDARY) else MIXED_WORD_BITS)

    def compute_bits(first: str, second: str) -> float:
        if first == second == BOUNDARY:
            return 0
        if second == FOREIGN:
            return -math.log2(FOREIGN_LETTER_FREQUENCY)
        if LATIN in (first, second) and language not in LATIN_LANGUAGES:
            return compute_latin_pair_bits(first, second)
        count = pairs[first + second] + PAIR_SMOOTHING * (singles[second] + 1e-5)
        cost = -math.log2(count / (singles[first] + PAIR_SMOOTHING))
        # Cap the cost: abbreviations, names and typos contain pairs that no word list has.
        return min(cost, 7 - math.log2(singles[second] + 1e-5))

    return [
        compute_bits(first, second)
        for first in build_alphabet(language)
        for second in build_alphabet(language)
    ]


def hash_trigram(trigram: str) -> int:
    """Return the hash bucket of `trigram`. Must match add_trigram in language.c."""
    key = sum((ord(letter) & 31) << 5 * (2 - offset) for offset, letter in enumerate(trigram))
    return key * 0x9E3779B1 % 2**32 >> 32 - TRIGRAM_BITS


def compute_trigram_levels() -> list[int]:
    """Return each language's cost level per trigram bucket, relative to the best language."""
    tables = [
        compute_frequencies(
            (str(hash_trigram(trigram)), frequency)
            for word, frequency in load_words(language).items()
            for trigram in (f" {word} "[offset : offset + 3] for offset in range(len(word)))
            if trigram.isascii()
        )
        for language in LATIN_LANGUAGES
    ]
    levels = []
    for bucket in map(str, range(1 << TRIGRAM_BITS)):
        floor = TRIGRAM_SMOOTHING * sum(table[bucket] for table in tables) / len(tables) + 5e-6
        row = [math.log2(table[bucket] + floor) for table in tables]
        levels += [min(round((max(row) - value) / TRIGRAM_STEP), 15) for value in row]
    return levels


def classify_character(character: str) -> tuple[str, float]:
    """Return the kind of `character` and its language-independent cost in bits."""
    for kind, groups in priors.SYMBOLS.items():
        if cost := expand_character_costs(groups).get(character):
            return kind, cost
    if is_letter(character):
        return "upper" if character.isupper() else "lower" if character.islower() else "caseless", 0
    is_control = character == "\ufffd" or unicodedata.category(character) == "Cc"
    return "junk", priors.CONTROL_COST if is_control else priors.JUNK_COST


def compute_multi_byte_bits(language: str) -> dict[str, float]:
    bits = dict.fromkeys(map(chr, range(0x4E00, 0xA000)), 18.0 if language == "ko" else 20.0)
    bits |= dict.fromkeys(map(chr, [*range(0x3000, 0x3100), *range(0xFF00, 0xFF60)]), 18)
    bits |= dict.fromkeys(map(chr, [*range(0x2100, 0x2700), *range(0x3200, 0x3400)]), 17)
    bits |= dict.fromkeys(map(chr, range(0x391, 0x452)), 14)  # Greek and Cyrillic, in all of them
    for letter, frequency in compute_letter_frequencies(language).items():
        is_native = (
            letter >= "\uac00" or "\u3131" <= letter <= "\u318e" if language == "ko" else True
        )
        if letter >= "\u3000" and is_native:
            bits[letter] = min(0.3 - math.log2(frequency), 20)
    if language == "ja":
        katakana = sum(
            frequency
            for c, frequency in compute_letter_frequencies("ja").items()
            if "ァ" <= c <= "ヶ"
        )
        for narrow in map(chr, range(0xFF61, 0xFFA0)):
            frequency = (
                compute_letter_frequencies("ja")[unicodedata.normalize("NFKC", narrow)] / katakana
            )
            bits[narrow] = 4.5 if narrow in "ﾞｰ" else 0.5 - math.log2(frequency + 0.005)
    return bits | expand_character_costs(
        priors.MULTI_BYTE_SYMBOLS | priors.LANGUAGE_SYMBOLS[language]
    )


def compute_other_bits() -> dict[str, float]:
    """Return each character's cost in UTF-8 or UTF-16: its minimum over LANGUAGES."""
    bits = dict.fromkeys(map(chr, [*range(0xA0, 0x1100), *range(0x1E00, 0x2700)]), 13.0)
    for groups in priors.SYMBOLS.values():
        bits |= {symbol: min(cost, 13) for symbol, cost in expand_character_costs(groups).items()}
    for language in LANGUAGES:
        for letter, frequency in compute_letter_frequencies(language).items():
            if letter in bits and frequency:
                bits[letter] = min(bits[letter], 0.5 - math.log2(frequency))
    return bits


def convert_to_quarter_bits(bits: float) -> int:
    return round(bits * BIT)


def format_numbers(values: Iterable[object]) -> str:
    return "{" + "\n".join(textwrap.wrap(", ".join(map(str, values)), 98)) + "}"


def format_packed_numbers(values: Iterable[int]) -> str:
    """Format small `values` as a C string literal of the characters ' ' + value."""
    text = "".join(chr(ord(" ") + value) for value in values)
    escapes = str.maketrans({character: "\\" + character for character in '\\"?'})
    lines = (text[offset : offset + 90].translate(escapes) for offset in range(0, len(text), 90))
    return "\n".join(f'"{line}"' for line in lines)


def format_nibbles(levels: Sequence[int]) -> str:
    """Pack 4-bit `levels` into 64-bit words, least significant nibble first."""
    words = (levels[offset : offset + 16] for offset in range(0, len(levels), 16))
    return format_numbers(
        "0x" + "".join(f"{level:x}" for level in reversed(word)) for word in words
    )


def format_array(declaration: str, items: Iterable[str]) -> str:
    return f"const {declaration} = {{\n" + "".join(f"{item},\n" for item in items) + "};\n"


def format_alphabet(language: str) -> str:
    costs = (min(max(bits, 0), MAX_BITS) for bits in compute_pair_bits(language))
    packed_costs = format_packed_numbers(map(convert_to_quarter_bits, costs))
    return f"{{{len(build_alphabet(language))}, // {language}\n{packed_costs}}}"


def format_hypothesis_tables() -> str:
    rows = [line.split() for line in priors.KINDS.strip().splitlines()[1:]]
    kind_names = [row[0] for row in rows]
    text = format_array(
        "int8_t kind_costs[CHARACTER_KIND_COUNT][CHARACTER_KIND_COUNT]",
        (format_numbers(convert_to_quarter_bits(float(cost)) for cost in row[1:]) for row in rows),
    )
    text += format_array("Alphabet alphabets[]", map(format_alphabet, LANGUAGES))
    hypotheses: list[str] = []
    candidates = []
    for encoding, (encoding_cost, names) in priors.ENCODINGS.items():
        first = len(hypotheses)
        for language, pair_cost in parse_costs(names).items():
            characters = BOUNDARY + ascii_lowercase + get_high_characters(encoding)
            classes = (
                build_alphabet(language).index(get_letter_class(c, language)) for c in characters
            )
            prior = convert_to_quarter_bits(encoding_cost + LANGUAGES[language] + pair_cost)
            hypotheses.append(
                f"{{{list(LANGUAGES).index(language)}, {prior}, // {language} in {encoding}\n"
                f"{format_packed_numbers(classes)}}}"
            )
        kinds, costs = zip(*map(classify_character, get_high_characters(encoding)))
        candidates.append(
            f"{{{get_encoding_constant(encoding)}, {first}, {len(hypotheses)},\n"
            f"{format_packed_numbers(map(kind_names.index, kinds))},\n"
            f"{format_numbers(map(convert_to_quarter_bits, costs))}}}"
        )
    for encoding, names in priors.MULTI_BYTE_ENCODINGS.items():
        first = len(hypotheses)
        for language, cost in parse_costs(names).items():
            number = [*LANGUAGES, *MULTI_BYTE_LANGUAGES, "other"].index(language)
            hypotheses.append(f"{{{number}, {convert_to_quarter_bits(cost)}, NULL}}")
        candidates.append(
            f"{{{get_encoding_constant(encoding)}, {first}, {len(hypotheses)}, NULL, {{0}}}}"
        )
    text += format_array("Hypothesis hypotheses[]", hypotheses) + format_array(
        "Candidate candidates[]", candidates
    )
    return text


def format_character_tables() -> str:
    pages: dict[tuple[int, ...], int] = {}
    directories = []
    for bits in [*map(compute_multi_byte_bits, MULTI_BYTE_LANGUAGES), compute_other_bits()]:
        steps = ((bits.get(chr(c), 99) - MIN_CHARACTER_BITS) / BITS_PER_LEVEL for c in range(65536))
        levels = tuple(min(max(round(step), 0), 15) for step in steps)
        starts = range(0, len(levels), 256)
        directories.append(
            [pages.setdefault(levels[offset : offset + 256], len(pages)) for offset in starts]
        )
    text = format_array("uint16_t character_pages[][256]", map(format_numbers, directories))
    return text + format_array("uint64_t character_levels[][16]", map(format_nibbles, pages))


def train_model() -> str:
    return (
        "// Generated by train_model.py. Do not edit. Terms: wasm/THIRD_PARTY_NOTICES.md.\n"
        + format_hypothesis_tables()
        + format_character_tables()
        + f"const uint64_t trigram_levels[] = {format_nibbles(compute_trigram_levels())};\n"
    )


if __name__ == "__main__":
    (Path(__file__).parents[1] / "model.inc").write_text(train_model())
