"""Suspicion, attribution and conditions: what the story qualifies, the summary must qualify too."""

import re
from collections.abc import Iterator
from itertools import takewhile

from model_server.languages.ja.lexicon import mentions, table, word_set, words
from model_server.languages.ja.meaning.concepts import keys, keys_of
from model_server.languages.ja.tidy import spoken_words
from model_server.languages.ja.tokens import bigrams, spell, tokenize
from model_server.languages.lexicon import alternatives
from model_server.news.clean import sentences

_CONDITION = re.compile(
    rf"{alternatives(words('meaning.condition.lookalikes'))}|({alternatives(words('meaning.condition.story'))})"
)
# と after a verb is "if", unless it closes what somebody said.
_IF = re.compile(r"(?:[るつくうす]|ない|だ)と(?!、?[^、]{0,12}(?:言|話|述|伝え|発表|主張|し[てた]|いう|表明))")
_HEADLINE_DOUBT = re.compile(r"(?<![ほのいる何])か(?=$|[ 、])")
_HEADLINE_QUOTE = re.compile(r"[「“]([^」”]*[がはを][^」”]*|(?<=は「)[^」”]*)[」”]")
# A new subject or a finished clause ends the reach of a later qualifier.
_SCOPE_START = re.compile(
    r".*(?:[^でにと]は、|ましたが、|ていて、|ており、|あり、|」)|.*(?:警察|消防|保健所|当局|庁|省|軍|局)は"
)


def suspicion_fault(title: str, text: str, summary: str) -> str | None:
    if mentions(summary, "meaning.suspicion.summary") or re.search("か[、」]", summary):
        return None
    marker = re.compile(
        rf"{alternatives(words('meaning.suspicion.story'))}(?!者)|として(?=.*(?:逮捕|送検|起訴|罪に))|{_HEADLINE_DOUBT.pattern}"
    )
    return (
        "a suspicion is told as fact"
        if _tells_scope(list(_scopes(title, text, marker)), title, text, summary)
        else None
    )


def attribution_fault(title: str, text: str, summary: str) -> str | None:
    if "発表" in summary and "発表" not in title + text and mentions(title + text, "meaning.attribution.rumours"):
        return "a report is told as an announcement"
    if mentions(summary, "meaning.attribution.summary"):
        return _speaker_fault(title, text, summary)
    marker = re.compile(alternatives(words("meaning.attribution.story")))
    scopes = [*_scopes(title, text, marker), *_HEADLINE_QUOTE.findall(title)]
    # A quotation that stays a quotation is still somebody's words.
    unquoted = re.sub("「[^」]*」", "", summary)
    return "somebody's claim is told as fact" if _tells_scope(scopes, title, text, unquoted) else None


def _speaker_fault(title: str, text: str, summary: str) -> str | None:
    quoted = re.search(r"([^ 、「」]+)[ 、]?「[^」]*[がはを][^」]*」", title)
    speaker = _speaker(summary)
    if not quoted or not speaker:
        return None
    speakers = (
        title[: quoted.end(1)] + "".join(_speaker(sentence) for sentence in sentences(text)[:1]) + title[quoted.end() :]
    )
    is_known = bigrams(speaker) & bigrams(spoken_words(speakers + "が", title)) or set(speaker) & set(quoted[1])
    return None if is_known or speaker in word_set("meaning.attribution.anyone") else f"it is not {speaker} who says so"


def _speaker(sentence: str) -> str:
    """The subject right before a closing verb of saying, or else the sentence's first."""
    tokens = tokenize(re.sub("「[^」]*」", "、", sentence))
    last = [token for token in tokens if token.is_content][-1:]
    marks = [index for index, token in enumerate(tokens) if token.is_particle("が", "は")]
    if not marks or not any(token.lemma in word_set("meaning.attribution.saying") for token in last):
        return ""
    quotes = [
        index for index, token in enumerate(tokens) if token.is_particle("と") and tokens[index - 1].form == "基本形"
    ]
    mark = marks[-1] if quotes and marks[-1] > quotes[-1] else marks[0]
    start = max(
        (index + 1 for index in range(mark) if not tokens[index].is_nominal and tokens[index].text != "の"), default=0
    )
    return spell(tokens[start:mark]) if mark == marks[-1] or tokens[mark].text == "が" or "、" in sentence else ""


def _scopes(title: str, text: str, marker: re.Pattern[str]) -> Iterator[str]:
    for part in (*re.split(r" (?![^「“]*[」”])", title), *sentences(text)):
        for match in marker.finditer(part):
            before = part[: match.start()]
            quotation = re.search("「([^」]*)」(?:など)?$", before)
            yield quotation[1] if quotation else _SCOPE_START.sub("", before)


def _tells_scope(scopes: list[str], title: str, text: str, summary: str) -> bool:
    """Whether the summary tells words that the story has only inside a qualifier's reach."""
    outside = f"{title}\n{text}"
    for scope in sorted(filter(None, scopes), key=len, reverse=True):
        outside = outside.replace(scope, "、")
    plain, told = keys(outside), keys(summary)
    for scope in scopes:
        own = [token for token in tokenize(scope) if token.is_content and not token.is_a("名詞-数", "名詞-接尾")]
        bound = [token for token in own if not keys_of(token.lemma) & plain]
        echoed = [token for token in bound if keys_of(token.lemma) & told]
        acts = [token for token in own if token.is_a("動詞", "名詞-サ変")][-1:] + own[-1:]
        if any(token in echoed for token in acts) or len(echoed) >= max(1 if len(own) <= 3 else 2, len(bound) / 3):
            return True
    return False


def condition_fault(title: str, text: str, summary: str) -> str | None:
    if mentions(_CONDITION.sub(lambda m: m[1] or "", summary), "meaning.condition.summary") or _IF.search(summary):
        return None
    told = keys(summary)
    for part in (title, *sentences(text)):
        for match in _CONDITION.finditer(part):
            if not match[1] or (match[1] == "たら" and part[match.end() :].startswith("し")):
                continue
            outcome = re.sub("と(発表|して|述べ|話し).*", "", part[match.end() :].strip().split(" ")[0])
            # A condition inside a law or a plan binds only the clause that describes it.
            outcome = re.sub("(など|こと|とする|とした).*", "", outcome)
            own = keys(outcome) - keys(part[: match.start()]) - table("meaning")["events"].keys() - {"hold"}
            own -= keys("".join(takewhile(part.__ne__, sentences(text)))) if part != title else set()
            if own & told or (
                part == title
                and " " not in title[match.end() :].strip()
                and len(title[: match.start()].split()) < 3
                and not _is_about_rest(title, match.start(), summary)
            ):
                return "a condition is lost"
    return None


def _is_about_rest(title: str, position: int, summary: str) -> bool:
    """Whether the summary ends on a word from an earlier, unconditional part of the headline."""
    last = [token for token in tokenize(summary) if token.is_content][-1:]
    earlier = title[:position].rpartition(" ")[0]
    return any(keys_of(token.lemma) & keys(earlier) for token in last)
