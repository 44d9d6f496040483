"""The result of `Node.get_links`."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .element import Element


class Link(NamedTuple):
    """One link of a page, as returned by `Node.get_links`.

    Attributes:
        url: The `href`, resolved against the page's `<base>` and `base_url`.
        text: The visible text, or the `alt` of a link that has only images.
        element: The `a` or `area` element.
    """

    url: str
    text: str
    element: "Element"
