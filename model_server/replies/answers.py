"""Answers questions about a story from its own text."""

from collections.abc import Collection

from model_server.languages import lines_for
from model_server.languages.protocol import Language
from model_server.news.story import Story
from model_server.vocabulary import Asked, Question
from skill.ssml import run_together


def answer(language: Language, question: Question, story: Story, said: Collection[str]) -> str | None:
    found = language.questions.answer(question, story, said)
    return found and language.settle_days(found, story.published)


def decline(language: Language, asked: Asked, story: Story) -> str:
    credit = lines_for(language.code).credit(story.source) if asked is Asked.SAYS_WHO else None
    return run_together([language.lexicon.table("questions")["unknown"][asked], credit or ""])


def usual_answers(language: Language, story: Story, summary: str) -> list[str]:
    """To the bare questions, which are worth voicing ahead."""
    questions = filter(None, map(language.questions.question_in, language.lexicon.words("questions.usual")))
    found = (answer(language, one, story, [summary]) or decline(language, one.asked, story) for one in questions)
    return list(dict.fromkeys(found))
