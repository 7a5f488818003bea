"""Finds a short true statement in a lead's first sentence."""

import re
from collections.abc import Iterator

from model_server.languages.en.days import WEEKDAYS
from model_server.languages.en.lexicon import word_set, words
from model_server.languages.en.names import is_common, names_in, numbers_in
from model_server.languages.en.text import content_lemmas, has, inflect, lemma_of, terms, words_of
from model_server.languages.lexicon import alternatives
from model_server.news.clean import sentences

LONGEST = 36
_FREE_LENGTH, _COST = 16, 0.018
_LEAST_COVERAGE = 0.5

_DAY = rf"(?:{alternatives(WEEKDAYS)}|[Yy]esterday|[Tt]oday|Recently)(?: (?:morning|afternoon|evening|night))?"
_ASIDE = re.compile(r" ?\(+[^()]*\)+| ?\[[^\]]*\]| [—–] [^—–]* [—–](?= )")
# Written for a reader abroad, and a burden on the ear.
_CLOCK = re.compile(
    r",? (?:at|(?:shortly|just) (?:before|after)|around)(?: about| around| roughly| approximately)? "
    r"\d[\d:.]* ?(?:[ap]\.?m\.?)? local time"
)
_HOMELAND = re.compile(
    r"(\b(?:in|of|near) (?:[A-Z][\w.]*,? ){0,4}[A-Z]\w+), (?:United States|USA?|UK)(?=[.,]|$| [a-z])"
)
_DATELINE = re.compile(rf"^(?:(?:On|This|Last|Early|Late|Earlier) (?:on )?)?{_DAY}(?:, \w+ \d+)?, ")
_CREDIT = re.compile(
    rf", (?P<who>(?:[\w.'’-]+ ){{1,8}}?)(?:has |have )?{alternatives(words('grammar.credits'))}(?: (?:on )?{_DAY})?$"
)
_TAIL = re.compile(r"; |, (?=(?:which|where|\w+ing|with|after|following|as|amid|while|in what|the first)\b)")
_EPITHET = re.compile(
    r"(?<=[a-z]), (?:an?|the|who|which|aged|\d+)\b[^,]{0,90},(?= (?:[a-z]+ed|was|has|is|will|won|said)\b)"
)


def retell_lead(title: str, text: str, least_coverage: float = _LEAST_COVERAGE) -> list[str]:
    """Statements with no full stop, best first."""
    first = next(iter(sentences(text)), "")
    bare = _HOMELAND.sub(r"\1", _CLOCK.sub("", _ASIDE.sub("", first)))
    sentence = _DATELINE.sub("", bare).removesuffix("." if not re.search(r"\.\w\.$", first) else "")
    if not sentence or not _stands_alone(sentence) or _is_a_caption(sentence):
        return []
    credit = _CREDIT.search(sentence)
    source = f", according to {credit['who'].strip()}" if credit else ""
    found = {
        f"{uncapitalise(statement, f'{title}. {text}')}{source}"
        for statement in _shortenings(sentence[: credit.start()] if credit else sentence)
    }
    fit = (one for one in found if coverage(one, title) >= least_coverage and len(one.split()) <= LONGEST)
    whole = (one for one in fit if has(one, "guard.events.death") or not has(title, "guard.events.death"))
    return sorted(whole, key=lambda statement: (-worth(statement, title), statement))


def coverage(statement: str, title: str) -> float:
    """The share of the headline that is told. Five letters make America and American one word."""
    wanted, told = (
        {lemma.replace(".", "")[:5] for lemma in content_lemmas(one.replace("-", " "))} for one in (title, statement)
    )
    return len(wanted & told) / max(1, len(wanted))


def worth(statement: str, title: str) -> float:
    return coverage(statement, title) - _COST * max(0, len(statement.split()) - _FREE_LENGTH)


def uncapitalise(sentence: str, story: str) -> str:
    first, following = (*words_of(sentence), "", "")[:2]
    is_plain = first.lower() in word_set("grammar.function_words") or first in word_set("grammar.titles")
    is_grammar = (is_plain or (first.isalpha() and bool(numbers_in(first)))) and not first[1:].isupper()
    is_grammar &= first != "US"
    is_name = (
        first in word_set("grammar.names_like_words")
        or not (is_common(first) or first.lower() in words_of(story))
        or first[1:].isupper()
        or first.lower() in names_in(story)
        or following[:1].isupper()
    )
    return sentence[:1].lower() + sentence[1:] if is_grammar or not is_name else sentence


def _stands_alone(sentence: str) -> bool:
    """A teaser leans on its headline, talks to the reader, or has no verb."""
    outside_quotes = re.sub(r'"[^"]*"|“[^”]*”', "", sentence)
    is_personal = not word_set("grammar.personal").isdisjoint(words_of(outside_quotes))
    is_leaning = words_of(sentence)[0].lower() in word_set("grammar.pointers")
    return not (is_personal or is_leaning or sentence.endswith(("?", "!"))) and _has_verb(outside_quotes)


def _is_a_caption(sentence: str) -> bool:
    """As in "A choir wins a prize": a headline's present tense is not spoken."""
    first, *rest = words_of(sentence)[:4]
    return first in ("A", "An") and any(
        word.endswith("s") and word[:-1] in word_set("grammar.verbs") for word in rest[1:]
    )


def _has_verb(clause: str) -> bool:
    """One that is not only in a relative clause."""
    main = re.sub(r"\b(?:who|which|that|where) \w+", "", clause)
    known = word_set("grammar.verbs")
    return any(
        word in word_set("grammar.auxiliaries")
        or (word.islower() and word in inflect(lemma_of(word), "VBD") and word != lemma_of(word))
        or (word.islower() and not terms(word).isdisjoint(known) and not word.endswith("ing"))
        for word in words_of(main)[1:]
    )


def _shortenings(sentence: str) -> Iterator[str]:
    for whole in {sentence, _EPITHET.sub("", sentence)}:
        yield whole
        for cut in _TAIL.finditer(whole):
            head, tail = whole[: cut.start()], whole[cut.end() :]
            # The tail may be only an insertion, with the verb after it, or may take back what came before.
            is_closed = head.count('"') % 2 == 0 and head.count("“") == head.count("”")
            main = (
                head.partition(", ")[2]
                if head.partition(" ")[0].lower() in word_set("grammar.prepositions", "grammar.links")
                else head
            )
            if (
                is_closed
                and _has_verb(re.sub(r",[^,]*(?:,|$)", "", main))
                and not has(tail, "grammar.reversals")
                and not re.search(r", (?:was|has|is|will|\w+ed)\b", tail)
            ):
                yield head
