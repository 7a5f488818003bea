"""Finds the shortest true statement in a lead that still tells its headline."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import combinations

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.days import lies_ahead
from model_server.languages.ja.hearsay import plain_form
from model_server.languages.ja.lead.cuts import OPTIONAL_CUTS, Range, chunks, fillers, past_days
from model_server.languages.ja.lexicon import mentions, table, words
from model_server.languages.ja.meaning.concepts import events_in
from model_server.languages.ja.tidy import spoken_words, without_asides, without_glosses, without_spaces
from model_server.languages.ja.tokens import bigrams, tokenize
from model_server.news.clean import sentences

_SENTENCES_READ = 3
_MAX_SENTENCE = 260
_MAX_CUTS = 8
_MIN_STATEMENT = 14
# Characters that cost nothing, and how much of the headline each further one must earn.
_FREE_LENGTH = 34
_COST = 0.0142
_ADRIFT = 0.2
_BARELY = 0.2
_LOST_SUBJECT, _MOST_LOST = 0.2, 3
# With less of the headline than this, a listener is often left asking what it is about.
_ENOUGH = 0.6

_LEARNED = re.compile(
    r"(?<=[ただるい])ことが、?(?:[^、「」]{1,22}(?:取材|まとめ)(?:など)?で、?)?(?:新たに)?(?:分か|わか|明らかにな)った$"
)


def retell_lead(title: str, text: str, published: datetime | None) -> list[str]:
    """Plain statements, best first."""
    statements = {
        statement: worth(statement, title) - loss(statement, title, text) - 0.08 * index
        for index, sentence in enumerate(sentences(text)[:_SENTENCES_READ])
        if len(sentence) <= _MAX_SENTENCE and (index == 0 or _stands_alone(sentence, title))
        for statement in _statements(sentence, title, published)
    }
    return sorted(statements, key=statements.__getitem__, reverse=True)


def coverage(statement: str, title: str) -> float:
    """The share of the headline that is told. Single characters count too, since headlines abbreviate."""
    wanted = bigrams(title)
    if not wanted:
        return 0.0
    letters = set("".join(wanted))
    return (len(wanted & bigrams(statement)) / len(wanted) + len(letters & set(statement)) / len(letters)) / 2


def worth(statement: str, title: str) -> float:
    cost = _COST * max(0, len(statement) - _FREE_LENGTH) + 0.0005 * len(statement)
    hides_death = "death" in events_in(title) - events_in(statement)
    told = coverage(statement, title)
    return told - max(0.0, _ENOUGH - told) - cost - _ADRIFT * (is_adrift(statement, title) + 2 * hides_death)


def loss(statement: str, title: str, text: str) -> float:
    return _LOST_SUBJECT * min(_MOST_LOST, sum(word not in statement for word in _subjects(title, text)))


@lru_cache(maxsize=8)
def _subjects(title: str, text: str) -> frozenset[str]:
    """The things that both the headline and the first sentence name. Without one, a listener asks "of what?"."""
    first = "".join(sentences(text)[:1])
    things = (token.text for token in tokenize(title) if token.is_a("名詞-一般", "名詞-サ変接続"))
    return frozenset(thing for thing in things if len(thing) > 1 and not thing.isascii() and thing in first)


def is_adrift(statement: str, title: str) -> bool:
    """Whether the headline's first words or first name, which say what, who or where, are missing."""
    if coverage(statement, spoken_words(title, title).strip().partition(" ")[0]) < _BARELY:
        return True
    names = (token.text for token in tokenize(title) if token.is_a("名詞-固有名詞") and len(token.text) > 1)
    first = next(names, "")
    return not any(set(name) <= set(statement) for name in (first, spoken_words(first, title)))


def _stands_alone(sentence: str, title: str) -> bool:
    """A later sentence leans on the first unless it tells most of the headline by itself."""
    return (
        not mentions(sentence, "leads.pointers")
        and not sentence.startswith(words("leads.continuations"))
        and coverage(sentence, title) > 0.75
    )


def _statements(sentence: str, title: str, published: datetime | None) -> Iterator[str]:
    plain = plain_form(without_glosses(without_asides(sentence), title))
    if plain is None:
        return
    for pause, said in table("leads")["pauses"].items():
        plain = plain.replace(pause, said)
    plain = _LEARNED.sub("", without_spaces(plain))
    plain = _remove(plain, list(fillers(plain)))
    for dated in (plain, *_opening_clauses(plain)):
        days = [cut for cut in past_days(dated) if not lies_ahead(dated[cut[0] : cut[1]], published)]
        whole = _remove(dated, days) if dated.endswith(("た", "んだ")) else dated
        cuts = sorted({cut for rule in OPTIONAL_CUTS for cut in rule(whole)})[:_MAX_CUTS]
        for size in range(min(len(cuts), 3) + 1):
            for chosen in combinations(cuts, size):
                if len(statement := _remove(whole, chosen)) >= min(_MIN_STATEMENT, len(whole)):
                    yield statement


def _remove(sentence: str, cuts: Sequence[Range]) -> str:
    kept = "".join(c for index, c in enumerate(sentence) if not any(start <= index < end for start, end in cuts))
    # A pause just before the verb is left over from what was cut.
    return re.sub("(?<=[がはを])、(?=[^、]{1,8}$)", "", re.sub("、+", "、", kept)).lstrip("、")


def _opening_clauses(sentence: str) -> Iterator[str]:
    """Ends Aし、Bした at A, where nothing in B could be about A."""
    parts = chunks(sentence)
    is_past = sentence.endswith(("た", "んだ"))
    for index, part in enumerate(parts[:-1]):
        tail, head = sentence[part.end :], sentence[: part.end - 1]
        if not any(earlier.marks("は") or earlier.marks("が") for earlier in parts[: index + 1]):
            continue
        # A new topic starts a new statement. Without one, a later と or こと may take A in.
        if not parts[index + 1].marks("は") and not _is_simple(tail):
            continue
        if mentions(tail, "leads.reversals") or mentions(head, "leads.binding"):
            continue
        if part.ends_with("outlooks"):
            yield head[:-1] + "だ"
        elif part.text.endswith(("ていて", "でいて", "ており")):
            yield head[:-2] + "いる"
        elif (
            part.is_clause
            and not part.ends_with("backgrounds")
            and (is_past or tail.endswith(words("leads.aftermaths")))
        ):
            last = part.tokens[-1]
            yield head[: last.start] + Verb.of(last).past


def _is_simple(clause: str) -> bool:
    tokens = tokenize(clause)
    has_inner_clause = any(token.form == "基本形" or token.is_a("助詞-格助詞-引用") for token in tokens[:-1])
    return not has_inner_clause and not mentions(clause, "leads.scopes")
