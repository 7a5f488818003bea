"""Summaries by grammar: a shortened lead, a retold headline, or at worst a quoted one."""

from collections.abc import Collection, Iterator

from model_server.languages.ja.headline.frame import quote_headline
from model_server.languages.ja.headline.retell import retell_headline
from model_server.languages.ja.hearsay import pass_on, pick
from model_server.languages.ja.lead.retell import retell_lead, worth
from model_server.languages.ja.tidy import spoken_words
from model_server.news.story import Story
from model_server.vocabulary import Mood, Remark

_LEADS_TRIED = 4
_LONGEST_LEAD = 82
# A lead has a reporter's grammar, so it wins unless it is long or misses much of the headline.
_HEADLINE_WORTH = 0.53
_FRAME_WORTH = 0.2


class RulesWriter:
    name = "rules"

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        def told(statement: str) -> str:
            return pass_on(spoken_words(statement, story.whole), mood.tone, story.title)

        leads = [lead for lead in retell_lead(story.title, story.text, story.published) if len(lead) <= _LONGEST_LEAD]
        ranked = [(worth(lead, story.title), told(lead)) for lead in leads[:_LEADS_TRIED]]
        if headline := retell_headline(story.title, story.published):
            ranked.append((_HEADLINE_WORTH, told(headline)))
        if quoted := quote_headline(story.title, keep_places=mood.alert is not None):
            ranked.append(
                (
                    _FRAME_WORTH,
                    f"{spoken_words(quoted, story.whole)}、{pick(f'speech.frames.{mood.tone}', story.title)}。",
                )
            )
        for _, summary in sorted(ranked, key=lambda candidate: -candidate[0]):
            yield summary

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        yield from ()
