"""Detects the encoding of bytes, and decodes them as a browser does."""

from ._api.detection import EncodingDetector, EncodingMatch, decode, detect, detect_all

__all__ = ["EncodingDetector", "EncodingMatch", "decode", "detect", "detect_all"]
