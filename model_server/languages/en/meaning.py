"""Whether a statement keeps its story's events, negations, hedges, bounds and roles."""

import re
from collections.abc import Sequence

from model_server.languages.en.lexicon import table, word_set, words
from model_server.languages.en.names import names_in, numbers_in
from model_server.languages.en.text import content_lemmas, has, lemma_of, terms, words_of
from model_server.languages.vectors import Similarity

NEGATION = re.compile(r"\b(?:not|no(?![.-])|never|without|cannot|nobody|none|neither|\w+n['’]t)\b", re.I)
# Below this, no word of the story is near in meaning.
_UNRELATED = 0.2
_MOST_NEW_WORDS = 2


def meaning_fault(lines: Sequence[str], statement: str, similarity: Similarity) -> str | None:
    whole, told = " ".join(lines), set(content_lemmas(statement))
    # The line that is retold most fully. Of equals, the shortest.
    source = max(lines, key=lambda line: (len(told & terms(line)), -len(line)))
    return (
        _event_fault(whole, statement, similarity)
        or _negation_fault(source, statement)
        or _hedge_fault(source, statement)
        or _bound_fault(source, statement)
        or _role_fault(source, statement)
    )


def _event_fault(story: str, statement: str, similarity: Similarity) -> str | None:
    for name in table("guard")["events"]:
        if has(statement, f"guard.events.{name}") and not has(story, f"guard.events.{name}"):
            return f"the story tells of no {name}"
    known, told = terms(story), terms(statement)
    for pair in table("guard")["opposites"].items():
        for one, other in (pair, pair[::-1]):
            if one in told - known and other in known - told:
                return f"the story says {other}, not {one}"
    lemmas = content_lemmas(story)
    new = [word for word in content_lemmas(statement) if word not in known and word not in word_set("grammar.spoken")]
    strange = [word for word in new if similarity(word, lemmas) < _UNRELATED]
    return f"nothing in the story is like {strange[0]}" if len(strange) > _MOST_NEW_WORDS else None


def _scope_is_told(source: str, end: int, statement: str) -> bool:
    """Whether the statement tells what follows a qualifier."""
    following = content_lemmas(re.split(r"[,;:]", source[end:])[0])[:3]
    return 2 * len(terms(statement).intersection(following)) > len(following)


def _negation_fault(source: str, statement: str) -> str | None:
    def is_negative(text: str) -> bool:
        return bool(NEGATION.search(text)) or has(text, "guard.denials")

    denials = "|".join([NEGATION.pattern, *(rf"\b{word}\w*" for word in words("guard.denials"))])
    if not is_negative(statement) and any(
        _scope_is_told(source, m.end(), statement) for m in re.finditer(denials, source, re.I)
    ):
        return "a negation is lost"
    return "a negation is added" if NEGATION.search(statement) and not is_negative(source) else None


def _hedge_fault(source: str, statement: str) -> str | None:
    for name in table("guard")["hedges"]:
        path = f"guard.hedges.{name}"
        found = re.finditer(rf"\b(?:{'|'.join(words(path))})\b", source)
        is_bearing = any(_scope_is_told(source, m.end(), statement) or m.end() > len(source) - 12 for m in found)
        if is_bearing and not has(statement, path) and not (name == "claims" and "according to" in statement):
            return f"it drops the story's {name}"
    is_planned = re.search(r"^[^,]*?\b(?<!ed )to [a-z]+", source) and not source.endswith(".")
    is_done = (verb := re.search(r"\bto ([a-z]+)", source)) and re.search(rf"\b{verb[1][:-1]}\w?\w?ed\b", statement)
    return "it tells a plan as done" if is_planned and is_done and not has(statement, "guard.hedges.plans") else None


def _bound_fault(source: str, statement: str) -> str | None:
    for name in table("guard")["bounds"]:
        path = f"guard.bounds.{name}"
        for match in re.finditer(rf"\b(?:{'|'.join(words(path))}) (\S+)", source, re.I):
            if numbers_in(match[1]) & numbers_in(statement) and not has(statement, path):
                return f"{match[0]} has lost its bound"
    return None


def _role_fault(source: str, statement: str) -> str | None:
    """Two names must not change places around the same verb, unless the voice changes too."""
    names = names_in(f"x {source}") & names_in(f"x {statement}")

    def order(text: str) -> list[str]:
        found = (word.lower() if word.lower() in names else lemma_of(word) for word in words_of(text))
        return [word for word in dict.fromkeys(found) if word in names or word in word_set("grammar.verbs")]

    theirs, ours = order(source), order(statement)
    if (" by " in source) != (" by " in statement):
        theirs.reverse()
    for verb in set(theirs) & set(ours) - names:
        before, after = set(theirs[: theirs.index(verb)]) & names, set(theirs[theirs.index(verb) :]) & names
        if before & set(ours[ours.index(verb) :]) and after & set(ours[: ours.index(verb)]):
            return f"the names around {verb} have changed places"
    return None
