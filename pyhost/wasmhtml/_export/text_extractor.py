"""Converts a page, or its selected elements, to visible text or Markdown."""

from dataclasses import dataclass, replace
from typing import Self

from .._dom.nodes import Document, Node


@dataclass(frozen=True)
class TextExtractor:
    is_markdown: bool
    selector: str | None
    drop: str | None
    base_url: str | None = None

    def bind_page_url(self, url: str | None) -> Self:
        """Return an extractor that resolves links against `url`, unless `base_url` is set."""
        return replace(self, base_url=url) if self.base_url is None else self

    def _convert_node(self, node: Node) -> str:
        if self.is_markdown:
            return node.to_markdown(base_url=self.base_url, drop=self.drop)
        return node.to_text(drop=self.drop)

    def __call__(self, document: Document) -> str | None:
        """Return the converted page, or `None` if nothing matches `selector`."""
        if (selector := self.selector) is None:
            return self._convert_node(document)
        if document.select_one(selector) is None:  # also reports an invalid selector
            return None
        outermost = document.select(f":is({selector}):not(:is({selector}) *)")
        texts = filter(None, map(self._convert_node, outermost))
        return ("\n" if self.is_markdown else "\n\n").join(texts)  # Markdown ends with a newline
