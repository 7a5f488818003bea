"""Answers a question with the story's own sentence."""

import re
from collections.abc import Collection

from model_server.languages.en.days import WEEKDAYS
from model_server.languages.en.lead import uncapitalise
from model_server.languages.en.lexicon import table, word_set, words
from model_server.languages.en.names import numbers_in
from model_server.languages.en.text import content_lemmas, has, terms, words_of
from model_server.languages.lexicon import alternatives
from model_server.news.clean import sentences
from model_server.news.story import Story
from model_server.vocabulary import Asked, Question

_LONGEST_ANSWER = 60
_NEW_SHARE = 0.3
_DATES = alternatives([*WEEKDAYS, *words("questions.marks.months")])
_NAME = rf"(?!{_DATES})[A-Z][\w.'’-]*\w(?:,? (?!{_DATES})[A-Z][\w.'’-]*\w)*"
_EVIDENCE = {
    Asked.WHERE: re.compile(rf"\b(?:in|at|near|off|outside) (?:the )?(?:[a-z]+ )?{_NAME}"),
    Asked.WHEN: re.compile(rf"\b(?:{_DATES}|{alternatives(words('questions.marks.times'))}|20\d\d)\b"),
    Asked.WHO: re.compile(
        rf"(?<!in )(?<!at )(?<!the )\b[A-Z][a-z]+ [A-Z][a-z]+|(?i:\b{alternatives(words('questions.marks.people'))})"
    ),
    Asked.WHY: re.compile(rf"\b{alternatives(words('questions.marks.causes'))}\b"),
    Asked.SAYS_WHO: re.compile(rf"\b{alternatives(words('questions.marks.sayings'))}\b"),
}


def question_in(utterance: str) -> Question | None:
    for part in reversed(re.split(r"[.!?,]", utterance.lower().replace("’", "'"))):
        text = re.sub(rf"^(?:{alternatives(words('questions.fillers'))} )*", "", part.strip())
        if not text or has(text, "questions.idioms"):
            continue
        for name in table("questions")["asks"]:
            if re.search(
                rf"{'' if name == Asked.MORE else '^'}\b{alternatives(words(f'questions.asks.{name}'))}\b", text
            ):
                return Question(Asked(name), text)
    return None


def answer(question: Question, story: Story, said: Collection[str]) -> str | None:
    lines = [
        re.sub(r" ?\([^)]*\)+", "", line) for line in sentences(story.text) if len(line.split()) <= _LONGEST_ANSWER
    ]
    if question.asked is Asked.MORE:
        heard = terms(" ".join(said))
        is_new = (len(set(own := content_lemmas(line)) - heard) > _NEW_SHARE * len(own) for line in lines)
        return next((_tell(line, story) for line, new in zip(lines, is_new, strict=True) if new), None)
    focus = set(content_lemmas(question.text)) - word_set("questions.scaffolding")
    fitting = [line for line in (*lines, story.title) if _bears(question.asked, line, focus)]
    best = max(fitting, key=lambda line: len(focus & terms(line)), default=None)
    return best and _tell(best, story)


def _bears(asked: Asked, line: str, focus: set[str]) -> bool:
    known = set(terms(line))
    known |= {
        word for name in table("guard")["events"] if has(line, path := f"guard.events.{name}") for word in words(path)
    }
    if asked in (Asked.WHAT, Asked.WHETHER):
        return bool(focus) and focus <= known
    is_typed = (
        any(map(numbers_in, words_of(re.sub(rf"\b20\d\d\b|{_DATES} \d+", "", line))))
        if asked is Asked.HOW_MANY
        else _EVIDENCE[asked].search(line)
    )
    return bool(is_typed) and (not focus or 2 * len(focus & known) > len(focus))


def _tell(line: str, story: Story) -> str:
    return (
        f'The headline says, "{line}."' if line == story.title else f"The story says {uncapitalise(line, story.whole)}"
    )
