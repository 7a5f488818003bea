"""Retells a headline as a sentence: "Mayor to resign" is a plan, and "Two hurt in fire" has happened."""

import re

from model_server.languages.en.lead import uncapitalise
from model_server.languages.en.lexicon import word_set
from model_server.languages.en.names import is_common
from model_server.languages.en.phrases import UnsureError, Words, is_count, is_plural, with_articles
from model_server.languages.en.text import inflect, join, readings, words_of

_CREDIT = re.compile(r", (?:(?P<before>[\w .']+) (?:says?|finds?|shows?|warns?|reports?)|says? (?P<after>[\w .']+))$")
_AGE = re.compile(r",? (?:aged|at) (\d+)$")


def retell_headline(title: str, text: str = "") -> str | None:
    """A statement with no full stop, or None where the grammar is in doubt."""
    credit = _CREDIT.search(title)
    body = title[: credit.start()] if credit else title
    age = _AGE.search(body) if re.search(r"\b(?:dies|dead)\b", body) else None
    words = list(words_of(uncapitalise(body[: age.start()] if age else body, f"{title}. {text}")))
    is_title_case = sum(word[0].isupper() and is_common(word) for word in words[1:]) > 0.6 * len(words)
    if is_title_case or not words or not all(word[0].isalnum() or word[1:2].isdigit() for word in words):
        return None
    try:
        statement = join(_clauses(words, is_main=True)) + (f" at the age of {age[1]}" if age else "")
        source = words_of(credit["before"] or credit["after"]) if credit else ()
        return f"{statement}, according to {join(with_articles(source))}" if source else statement
    except UnsureError:
        return None


def _clauses(words: Words, *, is_main: bool) -> list[str]:
    split = next((index for index, word in enumerate(words) if word in word_set("grammar.links") and index), len(words))
    own, link, rest = words[:split], words[split : split + 1], words[split + 1 :]
    verbs = [index for index in range(1, len(own)) if _is_verb(own, index)]
    if not verbs and not is_main and link != ["as"]:
        return [*with_articles(own), *link, *(_clauses(rest, is_main=False) if rest else ())]
    if not verbs:
        raise UnsureError
    at = verbs[0]
    if own[at].removesuffix("s") in word_set("grammar.sayings"):
        said = [word for word in words[at + 1 :] if word != "that"]
        return [*with_articles(own[:at]), own[at], *_clauses(said, is_main=True)]
    # In "plane crashes hurt trade", either could be the verb.
    if own[at] not in word_set("grammar.auxiliaries", "grammar.infinitive") and any(own[i] != "to" for i in verbs[1:]):
        raise UnsureError
    subject = own[:at]
    if is_count(subject[-1]) and own[at] in word_set("grammar.fates"):
        subject = [*subject, "people" if is_plural(subject) else "person"]
    head = next(
        (subject[:i] for i, word in enumerate(subject) if i and word in word_set("grammar.prepositions")), subject
    )
    predicate = _predicate(own[at:], is_plural(head), is_main or link == ["as"])
    return [*with_articles(subject), *predicate, *link, *(_clauses(rest, is_main=False) if rest else ())]


def _base(word: str) -> str | None:
    return next(
        (lemma for lemma in readings(word).get("VERB", ()) if lemma in word_set("grammar.verbs", "grammar.states")),
        None,
    )


def _is_verb(words: Words, index: int) -> bool:
    word, before, after = words[index], words[index - 1], (*words, "")[index + 1]
    if not word.islower() or before in word_set("grammar.prepositions", "grammar.determiners") or before.endswith("'s"):
        return False
    if word == "to":
        return _base(after) == after and before not in word_set("grammar.take_to")
    if word in word_set("grammar.auxiliaries"):
        return True
    if _is_passive(word, after):
        return True
    base = _base(word)
    head = next((words[:i] for i in range(1, index) if words[i] in word_set("grammar.prepositions")), words[:index])
    agrees = base is not None and (word == base if is_plural(head) else word in inflect(base, "VBZ"))
    # At the end, or before "of", such a word is more likely a noun.
    return agrees and after != "of" and (bool(after) or base in word_set("grammar.intransitive"))


def _is_passive(word: str, after: str) -> bool:
    is_bare = not after or after in word_set("grammar.prepositions", "grammar.particles", "grammar.complements")
    return word in word_set("grammar.fates", "grammar.passives") and is_bare


def _predicate(words: Words, is_many: bool, is_recent: bool) -> list[str]:
    verb, rest = words[0], words[1:]
    be, have, was = ("are", "have", "were") if is_many else ("is", "has", "was")
    if verb == "to":
        kept = 2 if rest[0] == "be" else 1
        return [be, "set", "to", *rest[:kept], *with_articles(rest[kept:])]
    if verb in word_set("grammar.auxiliaries"):
        kept = next((i for i, word in enumerate(rest) if word not in ("not", "be", "been")), len(rest))
        if kept == len(rest) or "VERB" not in readings(rest[kept]):
            raise UnsureError
        return [verb, *rest[: kept + 1], *with_articles(rest[kept + 1 :])]
    if _is_passive(verb, (*rest, "")[0]):
        kept = int(bool(rest) and rest[0] in word_set("grammar.complements"))
        helper = [be] if verb in ("dead", "missing") else [have, "been"] if is_recent else [was]
        return [*helper, verb, *rest[:kept], *with_articles(rest[kept:])]
    base = _base(verb) or verb
    if base in word_set("grammar.states"):
        return [verb, *with_articles(rest)]
    tensed = [have, inflect(base, "VBN")[0]] if is_recent else [inflect(base, "VBD")[0]]
    if (
        len(rest) > 0
        and is_count(rest[0])
        and base in ("kill", "injure")
        and rest[1:2] != ["people"]
        and (len(rest) == 1 or rest[1] in word_set("grammar.prepositions"))
    ):
        rest = [rest[0], "people" if is_plural(rest[:1]) else "person", *rest[1:]]
    return [*tensed, *with_articles(rest)]
