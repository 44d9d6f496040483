"""Detects the encoding of bytes, and decodes them as a browser does."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from .._core.encoding_labels import get_python_codec, select_host_codec, to_whatwg_label
from .._dom.parsing import to_bytes
from .._runtime.abi_constants import (
    DETECT_IGNORING_DECLARATION,
    DETECTION_IS_CONCLUSIVE,
    DETECTION_IS_FROM_BOM,
    MAX_CONFIDENCE,
)
from .._runtime.instance import get_shared_program
from .._runtime.instance_pool import InstancePool, default_pool
from .._runtime.reply import Reply, create_reply_error, decode_text
from .base_sandbox import BaseSandbox, get_pool

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

Labels = str | Iterable[str] | None

_ENCODINGS_WITHOUT_CODEC = ("", "replacement", "x-user-defined")
_LANGUAGES = {
    name: language
    for language, names in {
        "Arabic": "ISO-8859-6",
        "Chinese": "GBK gb18030 Big5",
        "Greek": "windows-1253 ISO-8859-7",
        "Hebrew": "windows-1255 ISO-8859-8 ISO-8859-8-I",
        "Japanese": "Shift_JIS EUC-JP ISO-2022-JP",
        "Korean": "EUC-KR",
        "Russian": "KOI8-R",
        "Thai": "windows-874",
        "Turkish": "windows-1254",
        "Ukrainian": "KOI8-U",
        "Vietnamese": "windows-1258",
    }.items()
    for name in names.split()
}


class EncodingMatch(NamedTuple):
    """A candidate encoding for the input.

    Attributes:
        encoding: The closest Python codec, for `bytes.decode`.
        name: The name in the WHATWG Encoding Standard.
        confidence: The probability, from 0 to 1, that this encoding yields the correct text.
        language: The language that the encoding implies, or `None`.
        bom: Whether a byte-order mark determined the encoding.
    """

    encoding: str
    name: str
    confidence: float
    language: str | None
    bom: bool


@cache
def _get_encoding_ids() -> dict[str, int]:
    """Return the module's ID for the name of each encoding that can be detected."""
    names = get_shared_program().encodings
    return {
        name: encoding_id
        for encoding_id, name in enumerate(names)
        if name not in _ENCODINGS_WITHOUT_CODEC
    }


@lru_cache(maxsize=256)
def _get_encoding_bit(label: str) -> int:
    name = default_pool.resolve_encoding_label(label)
    return 1 << _get_encoding_ids()[name] if name in _get_encoding_ids() else 0


def _create_label_mask(labels: str | Iterable[str]) -> int:
    return sum(set(map(_get_encoding_bit, [labels] if isinstance(labels, str) else labels)))


@cache
def _get_full_mask() -> int:
    return sum(1 << encoding_id for encoding_id in _get_encoding_ids().values())


def _create_candidate_mask(allowed: Labels, excluded: Labels) -> int:
    candidate_mask = _get_full_mask() if allowed is None else _create_label_mask(allowed)
    if excluded is not None:
        candidate_mask &= ~_create_label_mask(excluded)
    if not candidate_mask:
        raise ValueError(
            f"no encoding is both allowed and not excluded; got {allowed=}, {excluded=}"
        )
    return candidate_mask


def _read_detection_reply(reply: Reply) -> list[int]:
    words = reply.words
    if len(words) < 3 or len(words) % 2 == 0:
        detail = f"expected flags and 2 words for each of 1 or more matches; got {len(words)} words"
        raise create_reply_error("wh_detect", detail)
    return words


def _run_detector(
    data: "ReadableBuffer", candidate_mask: int, use_declaration: bool, pool: InstancePool
) -> list[int]:
    """Return the flags, followed by the encoding ID and confidence of each match."""
    return pool.submit(
        _read_detection_reply,
        "wh_detect",
        data if type(data) is bytes else _to_bytes(data),
        b"",
        0 if use_declaration else DETECT_IGNORING_DECLARATION,
        candidate_mask & 0xFFFFFFFF,
        candidate_mask >> 32,
    )


def _to_bytes(data: "ReadableBuffer") -> bytes:
    if isinstance(data, str):
        raise TypeError("data must be bytes-like, not str, which is decoded already")
    return to_bytes(data)


@lru_cache(maxsize=1024)
def _create_match(flags: int, encoding_id: int, confidence: int) -> EncodingMatch:
    if encoding_id not in _get_encoding_ids().values() or confidence > MAX_CONFIDENCE:
        raise create_reply_error(
            "wh_detect",
            f"expected a detectable encoding and a confidence of at most {MAX_CONFIDENCE}; "
            f"got {encoding_id=}, {confidence=}",
        )
    name, bom = get_shared_program().encodings[encoding_id], bool(flags & DETECTION_IS_FROM_BOM)
    codec = get_python_codec(name, bom)
    return EncodingMatch(codec, name, confidence / MAX_CONFIDENCE, _LANGUAGES.get(name), bom)


def detect(
    data: "ReadableBuffer",
    *,
    allowed: Labels = None,
    excluded: Labels = None,
    use_declaration: bool = True,
    sandbox: BaseSandbox | None = None,
) -> EncodingMatch:
    """Detect the encoding as `parse` does: by byte-order mark, declaration or statistics.

    Args:
        data: The bytes to examine.
        allowed: The labels of the only encodings to consider. `None` allows all.
        excluded: The labels of encodings to exclude, even if a BOM or declaration names them.
        use_declaration: Whether to trust a `<meta>` or XML declaration. Pass `False` for
            mislabelled pages.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        The most probable `EncodingMatch`.

    Raises:
        LookupError: A label is unknown.
        ValueError: `allowed` and `excluded` leave no encoding.
        TypeError: `data` is not bytes-like.
        LimitError: `data` exceeds a budget.
    """
    # The defaults skip two calls, which is measurable for a short input.
    is_default = allowed is excluded is None
    mask = _get_full_mask() if is_default else _create_candidate_mask(allowed, excluded)
    pool = default_pool if sandbox is None else get_pool(sandbox)
    words = _run_detector(data, mask, use_declaration, pool)
    return _create_match(words[0], words[1], words[2])


def detect_all(
    data: "ReadableBuffer",
    *,
    allowed: Labels = None,
    excluded: Labels = None,
    use_declaration: bool = True,
    sandbox: BaseSandbox | None = None,
) -> list[EncodingMatch]:
    """Rank every encoding that the detector has not eliminated.

    Args:
        data: The bytes to examine.
        allowed: The labels of the only encodings to consider. `None` allows all.
        excluded: The labels of encodings to exclude, even if a BOM or declaration names them.
        use_declaration: Whether to trust a `<meta>` or XML declaration. Pass `False` for
            mislabelled pages.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        At least one `EncodingMatch`, the most probable first.

    Raises:
        LookupError: A label is unknown.
        ValueError: `allowed` and `excluded` leave no encoding.
        TypeError: `data` is not bytes-like.
        LimitError: `data` exceeds a budget.
    """
    flags, *words = _run_detector(
        data, _create_candidate_mask(allowed, excluded), use_declaration, get_pool(sandbox)
    )
    return [_create_match(flags, *match) for match in zip(words[::2], words[1::2])]


class EncodingDetector:
    """Buffers chunks of bytes, and detects their encoding as `detect` does.

    Args:
        allowed: The labels of the only encodings to consider. `None` allows all.
        excluded: The labels of encodings to exclude, even if a BOM or declaration names them.
        use_declaration: Whether to trust a `<meta>` or XML declaration. Pass `False` for
            mislabelled pages.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Attributes:
        result: The `EncodingMatch` after `close`, and `None` before.

    Raises:
        LookupError: A label is unknown.
        ValueError: `allowed` and `excluded` leave no encoding.
    """

    def __init__(
        self,
        *,
        allowed: Labels = None,
        excluded: Labels = None,
        use_declaration: bool = True,
        sandbox: BaseSandbox | None = None,
    ) -> None:
        self._pool = get_pool(sandbox)
        self._options = _create_candidate_mask(allowed, excluded), use_declaration, self._pool
        self.reset()

    def reset(self) -> None:
        """Discard the buffered input and `result`, so that the detector can be reused."""
        self._content = bytearray()
        self._next_check_size = 0
        self._is_final = False
        self.result: EncodingMatch | None = None

    def feed(self, chunk: "ReadableBuffer") -> None:
        """Append a chunk to the input.

        Args:
            chunk: The next bytes.

        Raises:
            TypeError: `chunk` is not bytes-like.
            ValueError: The detector is closed.
            LimitError: The total size exceeds `Limits.input`.
        """
        if self.result is not None:
            raise ValueError("the detector is closed; call reset() to use it again")
        data = _to_bytes(chunk)
        self._pool.limits.compute_budgets(len(self._content) + len(data))
        self._content += data

    @property
    def done(self) -> bool:
        """Whether the caller can stop feeding.

        Returns:
            `True` once more of the same text would not change the result.

        Raises:
            LimitError: The buffered input exceeds a budget.
        """
        # Detecting again only after 25% growth keeps the total time linear in the input size.
        if not self._is_final and len(self._content) >= self._next_check_size:
            self._next_check_size = len(self._content) * 5 // 4 + 1
            self._is_final = bool(
                _run_detector(self._content, *self._options)[0] & DETECTION_IS_CONCLUSIVE
            )
        return self._is_final

    def close(self) -> EncodingMatch:
        """Detect the encoding of all the input, and store it in `result`.

        Returns:
            The most probable `EncodingMatch`. Later calls return the same object.

        Raises:
            LimitError: The buffered input exceeds a budget.
        """
        if self.result is None:
            self.result = _create_match(*_run_detector(self._content, *self._options)[:3])
            self._content.clear()
            self._is_final = True
        return self.result


def _read_text(reply: Reply) -> str:
    return decode_text(reply.text, "wh_decode")


def decode(
    data: "ReadableBuffer", encoding: str | None = None, *, sandbox: BaseSandbox | None = None
) -> str:
    """Decode bytes as `parse` does.

    Args:
        data: The bytes to decode.
        encoding: An encoding label or Python codec name. `None` detects the encoding.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        The text, with U+FFFD for each malformed byte sequence.

    Raises:
        LookupError: `encoding` is unknown.
        TypeError: `data` is not bytes-like.
        LimitError: `data` exceeds a budget.
    """
    pool, content = get_pool(sandbox), _to_bytes(data)
    if encoding is not None and (codec := select_host_codec(encoding, content)):
        pool.limits.compute_budgets(len(content))
        return content.decode(codec, "replace")
    label = b"" if encoding is None else to_whatwg_label(encoding)
    return pool.submit(_read_text, "wh_decode", content, label)
