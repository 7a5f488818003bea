"""Lists of feeds, as other readers write them."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, indent, tostring

from w3lib.encoding import html_to_unicode

from model_server.errors import KikkakeError
from model_server.news.parse import mend_xml

MAX_FEEDS = 500


@dataclass(frozen=True)
class Outline:
    url: str
    title: str = ""
    lang: str | None = None
    timezone: str | None = None


def read_opml(body: bytes) -> list[Outline]:
    text = html_to_unicode(None, body)[1].lstrip("\ufeff \t\r\n")
    if "<!ENTITY" in text:
        raise KikkakeError("it declares entities, which OPML has no need of")
    try:
        root = fromstring(mend_xml(text))
    except ParseError as error:
        raise KikkakeError(f"it is not OPML: {error}") from error
    rows = [{name.lower(): value.strip() for name, value in one.items()} for one in root.iter("outline")]
    outlines = [
        Outline(row["xmlurl"], row.get("text", ""), row.get("language", "")[:2].lower() or None, row.get("timezone"))
        for row in rows
        if row.get("xmlurl")
    ]
    if not 0 < len(outlines) <= MAX_FEEDS:
        raise KikkakeError(f"it lists {len(outlines)} feeds; expected OPML with 1 to {MAX_FEEDS}")
    return outlines


def write_opml(outlines: Iterable[Outline]) -> str:
    root = Element("opml", version="2.0")
    SubElement(SubElement(root, "head"), "title").text = "Kikkake"
    body = SubElement(root, "body")
    for one in outlines:
        own = {"language": one.lang or "", "timezone": one.timezone or ""}
        SubElement(body, "outline", {"type": "rss", "text": one.title or one.url, "xmlUrl": one.url} | own)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode()  # type: ignore[no-any-return]
