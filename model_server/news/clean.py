"""Takes what is not news out of a title or a description."""

import re
import unicodedata
from collections.abc import Iterator
from html.parser import HTMLParser
from urllib.parse import urlsplit

from model_server.news.story import MAX_TEXT

_BLOCKS = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"}
_UNSPOKEN = {"style", "script", "figcaption", "rt", "rp"}
_OPENING, _CLOSING = "「『(", "」』)"

_LABEL = re.compile(r"【([^】]*)】|^\[([^\]]*)\]|^[<〈《]([^>〉》]*)[>〉》]")
# A label with other words than these, such as 【緊急地震速報】, is part of the headline.
_LABEL_WORDS = re.compile(
    "速報|独自|詳報|続報|動画|中継|ライブ|LIVE|更新|写真|画像|映像|全文|訂正|発表|news|情報"
    r"|ニュース|取材|配信|随時|最新|あり|付き|ノーカット|時点|現在|[\W\d中時分月日]",
    re.I,
)
_SHORT_LABEL = 4
# Labels that mark a whole item as something other than a report. They stay, for the tone classifier to see.
_NOT_NEWS_LABEL = re.compile(r"^(PR|AD|広告|社説|主張|コラム|連載|特集|解説|インタビュー|一問一答|詳細)$", re.I)
_OUTLET_WORDS = (
    "新聞|通信|ニュース|新報|日報|テレビ|放送|オンライン|デジタル|スポーツ|報知|ロイター|NHK|NEWS|News|TV|Web|WEB"
)
_OUTLET_IN_BRACKETS = re.compile(rf"\s*\(([^()]*(?:{_OUTLET_WORDS})[^()]*(?:\([^()]*\))?)\)$")
_SUFFIX = re.compile(r"\s+[-|–—]\s+((?:(?!\s[-|–—]\s).){1,40})$")
_LATIN_END = re.compile(r"""(?<!\.)[.!?]["”’']?(?= ["“‘']?[A-Z]|$)""")
_ABBREVIATED = re.compile(
    r"\b(?:[A-Z]|[ap]\.m|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Gov|Sen|Rep|Rev|Gen|Lt|Col|Sgt|Capt|Jr|Sr|Inc|Corp|Co|Ltd|No|vs?)\.$"
)
_URL = re.compile(r"https?://[!-~]+")
_CUT_MARK = re.compile(r"(\.{3}|\[\.{3}\]|続きを読む|Read more)\W*$", re.I)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden += tag in _UNSPOKEN
        self.parts.append("\n" if tag in _BLOCKS else "")

    def handle_endtag(self, tag: str) -> None:
        self.hidden = max(0, self.hidden - (tag in _UNSPOKEN))
        self.parts.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.parts.append(data)


def narrow(text: str) -> str:
    """One spelling for full- and half-width forms, with no control or invisible characters."""
    text = unicodedata.normalize("NFKC", text).replace("〜", "~")
    text = re.sub(r"[^\S\n]+", " ", text)
    return "".join(c for c in text if c == "\n" or not _invisible(c)).strip()


def _invisible(character: str) -> bool:
    return unicodedata.category(character).startswith("C") or "VARIATION SELECTOR" in unicodedata.name(character, "")


def plain(markup: str) -> str:
    parser = _Text()
    # The parser would take M&A at the very end for an unfinished entity.
    parser.feed(markup + "\n")
    parser.close()
    return narrow(_URL.sub("", "".join(parser.parts)))


def clean_title(raw: str, known_outlet: str = "") -> tuple[str, str]:
    """The headline, and the outlet that its suffix named, if any."""
    title, outlet = " ".join(plain(raw).split()), ""
    while (suffix := _SUFFIX.search(title)) and _is_outlet(suffix[1], title[: suffix.start()], known_outlet):
        title, outlet = title[: suffix.start()], suffix[1]
    if bracket := _OUTLET_IN_BRACKETS.search(title):
        title, outlet = title[: bracket.start()], bracket[1]
    return " ".join(_LABEL.sub(_unlabel, title).split()), outlet


def _is_outlet(suffix: str, before: str, known: str) -> bool:
    is_score = before[-1:].isdigit() and suffix[0].isdigit()
    return not is_score and (
        suffix == known or _is_latin_outlet(suffix, before) or bool(re.search(_OUTLET_WORDS, suffix))
    )


def _is_latin_outlet(suffix: str, before: str) -> bool:
    """After a Latin headline, only a few capitalised words are a name. Anything else is the rest of the headline."""
    is_name = len(suffix.split()) <= 5 and all(word[0].isupper() or word in ("of", "the") for word in suffix.split())
    return suffix.isascii() and (is_name or not re.fullmatch(r"[^ぁ-鿿]*", before))


def _unlabel(match: re.Match[str]) -> str:
    label = match[match.lastindex or 0]
    if _NOT_NEWS_LABEL.match(label):
        return f"【{label}】"
    is_tag = len(label) <= _SHORT_LABEL and match.start() > 0 and not label.endswith(("警報", "指示", "速報"))
    is_label = is_tag or not _LABEL_WORDS.sub("", label)
    return " " if is_label else f" {label} "


def clean_text(raw: str) -> str:
    """The whole sentences of a description. A list of links or a cut-off tail has no full stop, and so goes."""
    text = _CUT_MARK.sub("", plain(raw))[:MAX_TEXT]
    whole = (re.sub(r"^【[^】]*】\s*", "", sentence) for sentence in sentences(text))
    return ("" if "。" in text else " ").join(whole)


def sentences(text: str) -> list[str]:
    if "。" in text:
        return _ideographic_sentences(text)
    return (
        []
        if re.search("[ぁ-ん]", text[:40])
        else [one for block in re.split(r"\n\s*\n", text) for one in _latin_sentences(block)]
    )


def _latin_sentences(block: str) -> Iterator[str]:
    text, start = " ".join(block.split()), 0
    for end in _LATIN_END.finditer(text):
        sentence = text[start : end.end()].strip()
        is_quoting = sentence.count('"') % 2 or sentence.count("“") > sentence.count("”")
        if end.end() == len(text) or not (is_quoting or _ABBREVIATED.search(sentence)):
            yield sentence
            start = end.end()


def _ideographic_sentences(text: str) -> list[str]:
    found, start, depth = [], 0, 0
    for index, character in enumerate(text):
        depth = max(0, depth + (character in _OPENING) - (character in _CLOSING))
        if character == "\n" and _ends_block(text, start, index):
            start, depth = index + 1, 0
        elif character == "。" and depth == 0:
            found.append(text[start : index + 1].replace("\n", "").strip())
            start = index + 1
    return [sentence for sentence in found if len(sentence) > 1]


def _ends_block(text: str, start: int, index: int) -> bool:
    """A blank line ends a caption or a heading. A single line break may only wrap a sentence."""
    return not text[start:index].strip() or text[index + 1 : index + 3].lstrip(" ").startswith("\n")


def clean_url(raw: str) -> str:
    url = narrow(raw)
    try:
        return url if urlsplit(url).scheme in ("http", "https") and len(url) <= 2000 else ""
    except ValueError:
        return ""
