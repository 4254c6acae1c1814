"""The title and passages of a web page or a PDF."""

import io
import logging
import re
from typing import TYPE_CHECKING

from voyant_core.travel.policies.documents import Passage
from voyant_core.travel.policies.markdown import Outline, outline
from voyant_core.travel.policies.passages import cut

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

MOST_PAGES = 500
_UNREAD = (
    "head, script, style, noscript, template, svg, nav, footer, select, "
    "[hidden], [role=navigation], [role=banner], [role=dialog]"
)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def parse_html(html: str | bytes) -> "BeautifulSoup":
    """Bytes are decoded as the page's own `<meta>` says."""
    from bs4 import BeautifulSoup

    return BeautifulSoup(html, "lxml")


def from_html(page: "BeautifulSoup") -> Outline:
    """The page's text. Menus, scripts and hidden elements are taken out of `page`.

    All else is kept: an article extractor drops the short lists and folded answers that hold rules.
    """
    from markdownify import MarkdownConverter

    title = " ".join(page.title.get_text().split()) if page.title else None
    for element in (*page.select(_UNREAD), *page.find_all(style=_INVISIBLE)):
        element.extract()
    for question in page.find_all("summary"):
        question.name = "h6"
    converter = MarkdownConverter(
        heading_style="atx", escape_misc=True, strip=["a", "img", "b", "strong", "i", "em"]
    )
    try:
        found = outline(converter.convert_soup(page))
    except RecursionError:  # hundreds of tags that were never closed
        found = Outline(None, [Passage(text=piece) for piece in cut(page.get_text(" "))])
    return Outline(found.title or title or None, found.passages)


def from_pdf(data: bytes) -> Outline:
    """Raises ValueError with the cause if the PDF cannot be read."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of each flaw that it repairs
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        count = len(reader.pages)
        pages = [page.extract_text() for page in reader.pages] if count <= MOST_PAGES else []
        title = reader.metadata and reader.metadata.title
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise ValueError("the PDF is encrypted. Save a copy without a password.") from error
    except Exception as error:  # a damaged file can make pypdf raise nearly anything
        raise ValueError(f"the PDF is damaged ({error})") from error
    if count > MOST_PAGES:
        raise ValueError(f"the PDF has {count} pages, and the limit is {MOST_PAGES}")
    passages = [
        Passage(text=piece, section=f"page {number}")
        for number, text in enumerate(pages, 1)
        for piece in cut(text)
    ]
    return Outline(str(title).strip() if title else None, passages)
