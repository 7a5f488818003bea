"""What every writer's text must pass."""

import re

from model_server.languages.en.days import settle_days
from model_server.languages.en.lexicon import table, word_set, words
from model_server.languages.en.meaning import NEGATION, meaning_fault
from model_server.languages.en.names import names_in, numbers_in
from model_server.languages.en.text import content_lemmas, has, is_own, terms, without
from model_server.languages.vectors import Similarity
from model_server.news.clean import sentences
from model_server.news.story import Story
from model_server.vocabulary import Tone

__all__ = ["NEGATION", "is_cheerful", "remark_fault", "reply_fault", "statement_of", "summary_fault"]

_LONGEST_SUMMARY, _LONGEST_REMARK, _LONGEST_REPLY = 45, 22, 30
_DICTATED = 6
_UNSPEAKABLE = re.compile(r"[<>{}\[\]|\\*_#@=~^]|://|\.\.")
_STUTTER = re.compile(r"\b(\w+(?: \w+)*) \1 \1\b")


def statement_of(summary: str) -> str | None:
    """The summary without its hearsay opening, or None if it has none."""
    openings = (opening for name in table("grammar")["openings"] for opening in words(f"grammar.openings.{name}"))
    opening = max((one for one in openings if summary.startswith(f"{one} ")), key=len, default=None)
    return summary.removeprefix(opening).strip() if opening else None


def _form_fault(text: str, longest: int, most_sentences: int = 1) -> str | None:
    if len(text.split()) > longest:
        return f"it is longer than {longest} words"
    if not is_own(text) or _UNSPEAKABLE.search(text):
        return "it has marks that cannot be spoken"
    if text.count('"') % 2 or text.count("“") != text.count("”"):
        return "a quotation is left open"
    if not 1 <= len(sentences(re.sub(r'".*"$', "x.", text))) <= most_sentences or not text.endswith((".", "?", '"')):
        return "it is not one sentence"
    return "it repeats itself" if _STUTTER.search(text) else None


def _added_fault(known: str, text: str) -> str | None:
    said = {term.replace(".", "") for term in terms(known)}
    names = (
        name for name in sorted(names_in(text)) if not any(one.startswith(name.replace(".", "")[:5]) for one in said)
    )
    added = [*sorted(numbers_in(text) - numbers_in(known)), *names]
    return f"{added[0]} is not in the story" if added else None


def summary_fault(story: Story, summary: str, similarity: Similarity) -> str | None:
    if fault := _form_fault(summary, _LONGEST_SUMMARY):
        return fault
    if not (statement := statement_of(summary)):
        return "it is not told as hearsay"
    if has(statement, "guard.calls"):
        return "it gives the listener an order"
    if set(content_lemmas(statement)).isdisjoint(terms(story.whole)):
        return "it is not about this story"
    known = f"{story.whole}\n{settle_days(story.whole.lower(), story.published)}"
    return _added_fault(known, statement) or meaning_fault([story.title, *sentences(story.text)], statement, similarity)


def is_cheerful(remark: str) -> bool:
    return has(without(remark, "guard.wishes"), "guard.cheer")


def _manners_fault(story: Story, heard: str, said: str) -> str | None:
    spoken = said.lower().split()
    runs = (" ".join(spoken[start : start + _DICTATED]) for start in range(len(spoken) - _DICTATED + 1))
    if has(said, "guard.calls") or any(run in story.whole.lower() for run in (*runs, said.lower().rstrip("."))):
        return "it passes on the story's words as ours"
    if has(said, "guard.body"):
        return "it claims a body or a past"
    if has(said, "guard.sides"):
        return "it takes a side"
    if has(said, "guard.condolence") and not has(heard, "guard.events.death"):
        return "it mourns, and the news is not of a death"
    if has(said, "guard.condolence") and has(heard, "guard.combatants"):
        return "it may mourn a killer"
    return _added_fault(f"{heard} {' '.join(word_set('guard.everyday'))}", said)


def remark_fault(story: Story, summary: str, tone: Tone, remark: str, similarity: Similarity) -> str | None:
    if tone in (Tone.GRAVE, Tone.BAD, Tone.CONTESTED) and is_cheerful(remark):
        return f"it is cheerful and the story is {tone}"
    if tone is not Tone.GLAD and remark.startswith(words("guard.small_talk")) and has(story.whole, "guard.hardship"):
        return "small talk would make light of it"
    if terms(summary).issuperset(own := content_lemmas(remark)) and len(own) > 1:
        return "it repeats the summary"
    return _form_fault(remark, _LONGEST_REMARK) or _manners_fault(story, summary, remark)


def reply_fault(story: Story, tone: Tone, reply: str, similarity: Similarity) -> str | None:
    if tone is Tone.GRAVE and is_cheerful(reply):
        return "it is cheerful and the story is grave"
    if has(reply, "guard.reports"):
        return "it reports a fact"
    return _form_fault(reply, _LONGEST_REPLY, most_sentences=2) or _manners_fault(story, story.whole, reply)
