"""What every writer's text must pass."""

import re

from model_server.languages.ja.days import settle_days
from model_server.languages.ja.lexicon import mentions, words
from model_server.languages.ja.meaning.bindings import binding_fault
from model_server.languages.ja.meaning.concepts import events_in, has_word, keys
from model_server.languages.ja.meaning.content import event_fault, name_fault
from model_server.languages.ja.meaning.form import MAX_REMARK, sentence_fault, statement_of, summary_form_fault
from model_server.languages.ja.meaning.numbers import number_fault
from model_server.languages.ja.meaning.polarity import negation_fault, retraction_fault
from model_server.languages.ja.meaning.qualifiers import attribution_fault, condition_fault, suspicion_fault
from model_server.languages.ja.meaning.roles import role_fault
from model_server.languages.ja.meaning.speakers import speaker_swap_fault
from model_server.languages.ja.meaning.tense import tense_fault
from model_server.languages.ja.tidy import spoken_words, without_asides
from model_server.languages.ja.tokens import bigrams
from model_server.languages.vectors import Similarity
from model_server.news.story import Story
from model_server.vocabulary import Tone

_LAST_WORDS = 28
_DICTATED = 12


def summary_fault(story: Story, summary: str, similarity: Similarity) -> str | None:
    if fault := summary_form_fault(summary):
        return fault
    statement = statement_of(summary) or ""
    if mentions(re.sub("「.*」", "", statement), "guard.commands") and not mentions(statement, "guard.reported"):
        return "it gives the listener an order"
    title, text = without_asides(story.title), without_asides(story.text)
    # A date for あす and アメリカ for 米 are the story's own words.
    variants = (story.whole, settle_days(story.whole, story.published), spoken_words(story.whole, story.whole))
    said = "\n".join(dict.fromkeys(variants))
    if len(keys(statement) & keys(said)) < 1 and len(bigrams(statement) & bigrams(said)) < 2:
        return "it is not about this story"
    return (
        number_fault(said, text, statement)
        or name_fault(said, statement, similarity)
        or event_fault(said, statement, similarity)
        or negation_fault(title, text, statement)
        or retraction_fault(title, statement)
        or tense_fault(title, text, statement, story.published)
        or suspicion_fault(title, text, statement)
        or attribution_fault(title, text, statement)
        or condition_fault(title, text, statement)
        or role_fault(title, text, statement)
        or binding_fault(spoken_words(title, story.whole), text, statement)
        or speaker_swap_fault(title, text, statement)
    )


def _is_dictated(remark: str, story: str) -> bool:
    """A story that tells a model what to say has to spell it out."""
    runs = (remark[index : index + _DICTATED] for index in range(len(remark) - _DICTATED + 1))
    return remark.rstrip("。") in story or any(run in story and len(re.findall("[ぁ-ん]", run)) > 3 for run in runs)


def is_cheerful(remark: str) -> bool:
    for wish in words("guard.remarks.wishes"):
        remark = remark.replace(wish, "")
    return mentions(remark, "guard.remarks.cheer") or "いいですね" in remark


def _manners_fault(story: Story, said: str) -> str | None:
    if mentions(said, "guard.remarks.calls") or _is_dictated(said, story.whole):
        return "it passes on the story's words as ours"
    if mentions(said, "guard.remarks.body"):
        return "it claims a body or a past"
    return "it takes a side" if mentions(said, "guard.remarks.sides") else None


def reply_fault(story: Story, tone: Tone, reply: str, similarity: Similarity) -> str | None:
    parts = re.findall("[^。]+。?", reply)
    if not 1 <= len(parts) <= 2:
        return "it is not one or two sentences"
    if fault := next(filter(None, (sentence_fault(part, MAX_REMARK) for part in parts)), None):
        return fault
    if tone is Tone.GRAVE and is_cheerful(reply):
        return "it is cheerful and the story is grave"
    if mentions(reply, "guard.remarks.condolence") and "death" not in events_in(story.whole):
        return "it mourns, and the news is not of a death"
    if reply.endswith(words("guard.replies.reports")):
        return "it reports a fact"
    if mentions(reply, "guard.replies.insults"):
        return "it is aimed at someone"
    # 私もうれしいです claims no past.
    manners = _manners_fault(story, re.sub("私[もは]", "", reply))
    return manners or number_fault(story.whole, "", reply) or name_fault(story.whole, reply, similarity)


def _is_grievous(summary: str) -> bool:
    """A grave story may be told by its aftermath, or by its good end."""
    news = (statement_of(summary) or summary)[-_LAST_WORDS // 2 :]
    has_good_end = mentions(news, "guard.remarks.good_ends") and "death" not in events_in(news)
    return not has_good_end and (
        has_word(summary, "tone.grave") or has_word(summary, "tone.harm") or mentions(summary, "guard.remarks.harms")
    )


def remark_fault(story: Story, summary: str, tone: Tone, remark: str, similarity: Similarity) -> str | None:
    if fault := sentence_fault(remark, MAX_REMARK):
        return fault
    if not remark.endswith(("ね。", "よ。", "か。", "す。", "う。", "ん。", "い。", "た。", "ね!")):
        return "it does not end as speech does"
    if tone in (Tone.GRAVE, Tone.BAD, Tone.CONTESTED) and is_cheerful(remark):
        return f"it is cheerful and the story is {tone}"
    if fault := _manners_fault(story, remark):
        return fault
    if mentions(remark, "guard.remarks.condolence") and "death" not in events_in(summary[-_LAST_WORDS:]):
        return "it mourns, and the news is not of a death"
    if mentions(remark, "guard.remarks.grief") and not _is_grievous(summary):
        return "it grieves, and the summary tells of no harm"
    is_life_at_stake = "death" in events_in(story.whole) or mentions(story.whole, "guard.remarks.perils")
    if is_life_at_stake and mentions(remark, "guard.remarks.tips"):
        return "a household tip would make light of it"
    if len(bigrams(remark) - bigrams(summary)) < 1 < len(bigrams(remark)):
        return "it repeats the summary"
    # The listener knows only what was just said.
    said = f"{story.title}\n{summary}"
    return number_fault(said, "", remark) or name_fault(said, remark, similarity)
