"""Answers a question in the story's own words."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from model_server.languages.ja.asking import facts
from model_server.languages.ja.asking.facts import Fact
from model_server.languages.ja.asking.wording import focus_of, question_in
from model_server.languages.ja.guard import summary_fault
from model_server.languages.ja.hearsay import plain_form
from model_server.languages.ja.lexicon import mentions, words
from model_server.languages.ja.meaning.concepts import keys_of, mentions_in
from model_server.languages.ja.parser import word_vectors
from model_server.languages.ja.tidy import without_asides, without_glosses, without_spaces
from model_server.languages.ja.tokens import Token, bigrams, tokenize
from model_server.news.clean import sentences
from model_server.news.story import Story
from model_server.vocabulary import Asked, Question

__all__ = ["answer", "question_in"]

_FINDERS: dict[Asked, Callable[[str, str], Iterator[Fact]]] = {
    Asked.WHEN: facts.times,
    Asked.WHERE: facts.places,
    Asked.WHO: facts.people,
    Asked.HOW_MANY: facts.amounts,
    Asked.SAYS_WHO: facts.speakers,
}
_LONGEST_ANSWER = 200
_LONGEST_CLAUSE = 60
_FEWEST_NEW = 2
_BESIDE = 12
_LIKE_ACT = 0.52
# In characters: how far a phrase may stand before the word that it bears on, and how far after.
_REACH_BEFORE, _REACH_AFTER = 70, 30


def answer(question: Question, story: Story, said: Collection[str]) -> str | None:
    lines = [without_glosses(without_asides(line), story.title) for line in sentences(story.text)]
    lines = [line for line in lines if len(line) <= _LONGEST_ANSWER]
    focus = focus_of(question.text)
    if question.asked is Asked.MORE and not any(word.is_a("名詞") for word in focus):
        return _more(lines, said)
    lines.append(without_asides(story.title))
    found = [word for word in focus if any(_positions(word, line) for line in lines)]
    is_pointed = len(focus) == 1 and question.asked not in (Asked.WHERE, Asked.WHEN, Asked.HOW_MANY, Asked.SAYS_WHO)
    # The listener's verb is often not the reporter's, but a noun that the story lacks is a detail that it lacks.
    missing = [word for word in focus if word not in found and (_is_thing(word, question) or is_pointed)]
    if missing and len(missing) >= len(found):
        return None
    if finder := _FINDERS.get(question.asked):
        # A headline drops the particles that tie a phrase to its verb, so it counts only when alone.
        read = lines[:-1] or lines
        candidates = [fact for line in read for fact in finder(line, question.text) if fact.text not in question.text]
        if question.asked is Asked.SAYS_WHO:
            candidates = list({fact.sentence: fact for fact in reversed(candidates)}.values())[::-1]
        if question.asked is Asked.WHO and found:
            candidates = [fact for fact in candidates if not missing and _is_meant(fact, found, question)]
        best = max(candidates, key=lambda fact: _bearing(fact, found), default=None)
        is_bearing = best and (not found or _bearing(best, found) > 0 or question.asked is Asked.SAYS_WHO)
        return (
            _tell_fact(best, question, story, is_bare=not focus, is_alone=len(candidates) == 1)
            if best and is_bearing
            else None
        )
    if question.asked is Asked.WHY:
        stated_first = sorted(lines, key=lambda line: not mentions(line, "questions.marks.explanations"))
        return next((_tell(line) for line in stated_first if _explains(line, found)), None)
    if question.asked is Asked.MORE and not missing:
        about = [line for line in lines[:-1] if any(_positions(word, line) for word in found)]
        return _more(about, said) or _more(lines[:-1], said) or _more(about[:1], ())
    if missing or not found:
        return None
    line = max(lines, key=lambda line: sum(bool(_positions(word, line)) for word in found), default=None)
    return line and _tell(line)


def _more(lines: Sequence[str], said: Collection[str]) -> str | None:
    heard, told = bigrams(" ".join(said)), ""
    for line in lines:
        is_new = len(bigrams(line) - heard) >= _FEWEST_NEW
        if is_new and told and len(told + line) > _LONGEST_ANSWER * 3 / 4:
            break
        told += _tell(line) if is_new else ""
    return told or None


def _explains(line: str, focus: Sequence[Token]) -> bool:
    """A cause stands before its effect, unless the whole sentence is an explanation."""
    if mentions(line, "questions.marks.open_causes"):
        return False
    end = max((position for word in focus for position in _positions(word, line)), default=0) if focus else len(line)
    is_headline = not line.endswith("。") and end > 0
    return mentions(line, "questions.marks.explanations") or mentions(
        line if is_headline else line[:end], "questions.marks.causes"
    )


def _is_thing(word: Token, question: Question) -> bool:
    """その力士 is not one: it is whoever the story is about, whatever the story calls them."""
    text = re.escape(word.text)
    return word.is_a("名詞") and not re.search(f"{text}[しすさ]|[そこ]の{text}", question.text)


def _positions(word: Token, line: str) -> list[int]:
    """Where the line has the word, a synonym, or the kanji of its stem."""
    tokens, wanted = tokenize(line), keys_of(word.lemma)
    stem = word.text if word.is_a("名詞") else word.lemma.rstrip("".join(map(chr, range(ord("ぁ"), ord("ん")))))
    by_meaning = [tokens[mention.end - 1].start for mention in mentions_in(tokens) if mention.key in wanted]
    found = by_meaning + [index for index in range(len(line)) if stem and line.startswith(stem, index)]
    if found or not word.is_a("動詞", "名詞-サ変接続"):
        return found
    acts = (token for token in tokens if token.is_content and token.is_a("動詞", "名詞-サ変接続"))
    return [act.start for act in acts if word_vectors().similarity(word.lemma, [act.lemma]) > _LIKE_ACT]


def _is_meant(fact: Fact, focus: Sequence[Token], question: Question) -> bool:
    """Whether the person is named beside the question's noun, or takes part in its verb."""
    is_passive = "れ" in question.text.replace("それ", "")
    for word in focus:
        for position in _positions(word, fact.sentence):
            if fact.start - _BESIDE <= position <= fact.end + 1:
                return True
            between = fact.sentence[fact.end : position].removeprefix("など")[1:]
            rest = fact.sentence[position + len(word.text) :]
            has_other_subject = any(token.is_particle("は", "が") for token in tokenize(between))
            is_undergone = rest.startswith(words("questions.receiving")) and not is_passive
            if position > fact.end and not is_undergone and (fact.after.startswith("は") or not has_other_subject):
                return True
    return False


def _bearing(fact: Fact, focus: Sequence[Token]) -> float:
    """How closely the phrase is tied to the question's words. A Japanese phrase bears on what follows it."""

    def tie(position: int) -> float:
        if position >= fact.end:
            return max(0.0, 1 - (position - fact.end) / _REACH_BEFORE)
        return 1.0 if position >= fact.start else max(0.0, 1 - (fact.start - position) / _REACH_AFTER)

    return sum(max(map(tie, _positions(word, fact.sentence)), default=0) for word in focus)


def _tell(line: str) -> str:
    if not line.endswith("。"):
        return f"見出しには、「{line}」とあります。"
    plain = plain_form(without_spaces(line))
    return f"{plain}そうです。" if plain else f"記事には、「{line.rstrip('。')}」とあります。"


def _tell_fact(fact: Fact, question: Question, story: Story, *, is_bare: bool, is_alone: bool) -> str:
    """A phrase alone could be taken for more than the story says, so a pointed question gets its clause too."""
    phrase = without_spaces(fact.text)
    if question.asked is Asked.SAYS_WHO and is_bare:
        return f"記事には、{phrase}の話として出ています。"
    if is_bare and question.asked is not Asked.HOW_MANY and (is_alone or question.asked is not Asked.WHO):
        return f"記事に出てくるのは、{phrase}です。"
    # The topic is the subject of the last verb, so it must stay.
    topic = next((token.start for token in tokenize(fact.sentence) if token.is_particle("は")), fact.start)
    starts = [0, *(index + 1 for index, mark in enumerate(fact.sentence[: min(topic, fact.start)]) if mark == "、")]
    for start in reversed(starts if is_alone and fact.sentence.endswith("。") else []):
        clause = _tell(fact.sentence[start:])
        is_whole = "が" in clause[:-8] or "は" in clause[:-8]
        if len(clause) <= _LONGEST_CLAUSE and is_whole and not summary_fault(story, clause, lambda *_: 1.0):
            return clause
    return _tell(fact.sentence)
