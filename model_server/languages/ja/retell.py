"""Summaries by grammar: a shortened lead, a retold headline, or at worst a quoted one."""

from collections.abc import Iterator

from model_server.languages.ja.headline.frame import quote_headline
from model_server.languages.ja.headline.retell import retell_headline
from model_server.languages.ja.hearsay import pass_on, pick
from model_server.languages.ja.lead.anchor import anchored
from model_server.languages.ja.lead.retell import coverage, loss, retell_lead, worth
from model_server.languages.ja.tidy import spoken_words
from model_server.news.story import Story
from model_server.vocabulary import Mood, Tone

_LEADS_TRIED = 10
_LONGEST_LEAD, _LONGEST_AT_NEED = 83, 95
_LEAST_COVERAGE = 0.36
# A lead has a reporter's grammar, so it wins unless it is long or misses much of the headline.
_HEADLINE_WORTH, _ROUGH_WORTH = 0.35, 0.1
_LONG_WORTH, _FRAME_WORTH = -1.9, -2.0


def _is_fit(lead: str, title: str, longest: int) -> bool:
    return len(lead) <= longest and coverage(lead, spoken_words(title, title)) >= _LEAST_COVERAGE


def retell(story: Story, mood: Mood) -> Iterator[str]:
    tone = Tone.GRAVE if mood.alert else mood.tone

    def told(statement: str) -> str:
        return pass_on(spoken_words(statement, story.whole), tone, story.title)

    statements = retell_lead(story.title, story.text, story.published)[:_LEADS_TRIED]
    leads = [anchored(statement, story.title, story.text) for statement in statements]
    losses = {lead: loss(lead, story.title, story.text) for lead in leads if _is_fit(lead, story.title, _LONGEST_LEAD)}
    # A loss counts only against other leads, since a retold headline is likelier to be wrong.
    ranked = [(worth(lead, story.title) - own + min(losses.values()), told(lead)) for lead, own in losses.items()]
    # A long sentence is still easier to follow than a quoted headline.
    ranked += [(_LONG_WORTH, told(lead)) for lead in leads if _is_fit(lead, story.title, _LONGEST_AT_NEED)][:1]
    if headline := retell_headline(story.title, story.published):
        # A headline quotes people without their particles, and a link marks a part that was not understood.
        is_rough = "」と" in headline or "ですが、" in headline
        ranked.append((_ROUGH_WORTH if is_rough else _HEADLINE_WORTH, told(headline)))
    if quoted := quote_headline(story.title, keep_places=mood.alert is not None):
        frame = pick(f"speech.frames.{tone}", story.title)
        ranked.append((_FRAME_WORTH, f"{spoken_words(quoted, story.whole)}{frame}。"))
    for _, summary in sorted(ranked, key=lambda candidate: -candidate[0]):
        yield summary
