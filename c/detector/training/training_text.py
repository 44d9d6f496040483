"""Builds the detector's training word list for each language. Sources: docs/encodings.md."""

import gettext
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import babel
import django
import opencc
import wordfreq

# Maps each word to its relative frequency in the language.
Words = dict[str, float]

# Exponent that down-weights common words, because tables contain mostly names and nouns and the
# detector scores each distinct word once.
FREQUENCY_EXPONENT = 0.8
_WORDFREQ_CODES = {"hr": "sh", "sr": "sh", "zh_Hans": "zh", "zh_Hant": "zh"}
_MINOR_WESTERN_LANGUAGES = "af ast br eu fo fur fy gd gl lb nn rm".split()
_CLDR_PARTS = """
    territories languages currency_names unit_display_names time_zones meta_zones months days
""".split()
_SERBIAN = dict(
    zip(
        "lj nj dž a b c č ć d đ e f g h i j k l m n o p r s š t u v z ž".split(),
        "љњџабцчћдђефгхијклмнопрсштувзж",
    )
)
_VIETNAMESE_TONES = "\u0300\u0301\u0303\u0309\u0323"
# Maps letters that the legacy encodings lack to their conventional substitutes.
SUBSTITUTES = str.maketrans("șțȘȚی", "şţŞŢي")


def is_letter(character: str) -> bool:
    return unicodedata.category(character) in ("Ll", "Lu", "Lo", "Mn") and character not in "ªºµƒ"


def convert_to_lowercase(text: str, language: str) -> str:
    if language == "tr":
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower().translate(SUBSTITUTES)


def _split_tone(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    tones = "".join(part for part in parts if part in _VIETNAMESE_TONES)
    return unicodedata.normalize("NFC", parts.replace(tones, "") if tones else parts) + tones


@cache
def _get_traditional_converter() -> opencc.OpenCC:
    return opencc.OpenCC("s2tw")


def _undo_folding(word: str, language: str) -> str:
    """Reverse wordfreq's normalization, which folds ß and ς and uses one script per language."""
    if language == "de":
        return re.sub(
            "(ei|au|eu|äu|ie|gr[oöuü]|f[uü]|s(?:tr|p)a|blo|mä)ss(?!ch|[pt])", r"\1ß", word
        )
    if language == "el":
        return re.sub("σ$", "ς", word)
    if language == "sr":
        return re.sub("|".join(_SERBIAN), lambda match: _SERBIAN[match[0]], word)
    return str(_get_traditional_converter().convert(word)) if language == "zh_Hant" else word


def _read_word_frequencies(language: str) -> Iterator[tuple[str, float]]:
    name = _WORDFREQ_CODES.get(language, language)
    if name in wordfreq.available_languages("small"):
        for word, frequency in wordfreq.get_frequency_dict(name, "small").items():
            yield _undo_folding(word, language), frequency


def _read_translations(language: str) -> Iterator[tuple[str, float]]:
    for path in sorted(Path(django.__file__).parent.glob(f"**/locale/{language}/*/*.mo")):
        with path.open("rb") as file:
            catalog = vars(gettext.GNUTranslations(file))["_catalog"]
        for original, text in catalog.items():
            if original and text != original:
                yield re.sub(r"%(\(\w+\))?\w|\{\w*\}|<[^>]*>|\w*_\w*", " ", text), 1


def _read_cldr_names(language: str) -> Iterator[tuple[str, float]]:
    locale = babel.localedata.load(language)
    pending, names = [locale[part] for part in _CLDR_PARTS], set()
    while pending:
        item = pending.pop()
        if isinstance(item, Mapping):
            pending.extend(item.values())
        elif isinstance(item, str):
            names.add(item)
    return ((name, 1) for name in sorted(names))


def _count_words(texts: Iterable[tuple[str, float]], language: str) -> Words:
    counts: Words = defaultdict(float)
    for text, weight in texts:
        text = convert_to_lowercase(unicodedata.normalize("NFC", text), language)
        for word in "".join(c if is_letter(c) else " " for c in text).split():
            counts[word] += weight
    total = sum(count**FREQUENCY_EXPONENT for count in counts.values())
    return {word: count**FREQUENCY_EXPONENT / total for word, count in counts.items()}


def _mix_sources(*sources: tuple[Iterable[tuple[str, float]], float]) -> Words:
    words: Words = defaultdict(float)
    for source, weight in sources:
        for word, frequency in source:
            words[word] += frequency * weight
    total = sum(words.values())
    return {word: frequency / total for word, frequency in words.items()}


def _respell_words(words: Words, spellings: dict[str, str]) -> Iterator[tuple[str, float]]:
    table = str.maketrans(spellings)
    return ((word.translate(table), frequency) for word, frequency in words.items())


@cache
def load_words(language: str) -> Words:
    """Return the lowercase words of `language`, spelled as in its legacy encodings."""
    if language == "he_visual":
        return {word[::-1]: frequency for word, frequency in load_words("he").items()}
    if language == "western":
        return _mix_sources(*((load_words(code).items(), 1) for code in _MINOR_WESTERN_LANGUAGES))
    words = _mix_sources(
        (_count_words(_read_word_frequencies(language), language).items(), 24),
        (_count_words(_read_translations(language), language).items(), 3),
        (_count_words(_read_cldr_names(language), language).items(), 1),
    )
    if language == "cy":
        # The sources contain almost no ŵ or ŷ, the letters that distinguish ISO-8859-14.
        return _mix_sources((words.items(), 30), (_respell_words(words, {"w": "ŵ", "y": "ŷ"}), 1))
    if language == "vi":
        # windows-1258 encodes tones as combining marks, optionally also for its precomposed
        # letters.
        split = {letter: _split_tone(letter) for letter in set("".join(words))}
        partly_split = split | {letter: letter for letter in "àáèéíóùú"}
        return _mix_sources(
            (_respell_words(words, split), 1), (_respell_words(words, partly_split), 1)
        )
    return words
