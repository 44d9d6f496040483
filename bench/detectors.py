"""The wasmhtml detector and its peers, each as a function from bytes to a label."""

from collections.abc import Callable

from wasmhtml.detect import decode, detect

from .encoded_texts import Sample
from .timing import import_peer

Detector = Callable[[bytes], str | None]


def get_detectors() -> dict[str, Detector]:
    found: dict[str, Detector] = {"wasmhtml": lambda content: detect(content).name}
    if chardetng := import_peer("chardetng_py"):
        found["chardetng-py"] = lambda content: chardetng.detect(content, allow_utf8=True)
    if turbohtml := import_peer("turbohtml.detect"):
        found["turbohtml"] = lambda content: turbohtml.detect(content).encoding
    if uchardet := import_peer("cchardet"):
        found["faust-cchardet"] = lambda content: uchardet.detect(content)["encoding"]
    if chardet := import_peer("chardet"):
        found["chardet"] = lambda content: chardet.detect(content)["encoding"]
    if normalizer := import_peer("charset_normalizer"):
        found["charset-normalizer"] = lambda content: normalizer.detect(content)["encoding"]
    return found


def is_correct(sample: Sample, label: str | None) -> bool:
    """Return whether `label` decodes `sample` correctly, as a WHATWG label or a Python codec."""
    if not label:
        return False
    content = sample.original or sample.content  # a corrupted byte has no correct decoding
    expected = decode(content, sample.encoding)
    try:
        return decode(content, label) == expected
    except LookupError:
        pass
    try:
        return content.decode(label, "replace") == expected
    except LookupError:
        return False
