"""A blind sheet for a grader, its key, and the tally of the grades."""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence

from model_server.errors import KikkakeError
from model_server.news.clean import sentences
from model_server.news.story import Story
from model_server.talk.composer import Composer, Opener
from model_server.talk.knowledge import Knowledge
from model_server.training.measures import compose_rows
from model_server.training.rows import Figures, Row, percent, story_of
from skill.ssml import run_together

SCORES = ("naturalness", "coherency")
FAULTS = ("unfaithful", "broken", "wrong_tone", "stray")
# The baseline and people need fewer lines, since no target rests on their rare faults.
_OTHERS = 1 / 3


def make_sheet(
    composer: Composer, sets: Sequence[Sequence[Row]], people: Sequence[Row], size: int, seed: int
) -> tuple[list[Row], list[Row]]:
    chance = random.Random(seed)
    lines = [line for rows in sets for line in _lines(composer, chance.sample(rows, len(rows)), size)]
    for row in chance.sample(people, min(len(people), size)):
        lines.append(("people", {"title": None, "text": None, "opener": row["summary"] + row["chitchat"]}))
    chance.shuffle(lines)
    sheet = [{"n": n} | line for n, (_, line) in enumerate(lines, start=1)]
    return sheet, [{"n": n, "system": system} for n, (system, _) in enumerate(lines, start=1)]


def _lines(composer: Composer, rows: Sequence[Row], size: int) -> Iterator[tuple[str, Row]]:
    told = [pair for pair in zip(rows, compose_rows(composer, rows), strict=True) if isinstance(pair[1], Opener)]
    for index, (row, opener) in enumerate(told[:size]):
        assert isinstance(opener, Opener)
        kind = "leads" if row.get("text") else "headlines"
        story = {"title": row["title"], "text": row.get("text"), "published": row.get("published")}
        yield (
            f"kikkake, {kind}",
            story | {"opener": run_together([opener.summary.text, *(one.text for one in opener.remarks)])},
        )
        if index < size * _OTHERS:
            yield f"baseline, {kind}", story | {"opener": _baseline(story_of(row), composer.known)}


def _baseline(story: Story, known: Knowledge) -> str:
    """The first sentence, and the remark of the nearest corpus story."""
    nearest = (known.corpus[position] for position in known.sif.nearest(story.whole, 100))
    remark = next(remark.text for example in nearest for remark in example.remarks if "{" not in remark.text)
    return run_together([next(iter(sentences(story.text)), story.title), remark])


def tally(key: Sequence[Row], grades: Sequence[Row]) -> Figures:
    systems, by_system = {row["n"]: row["system"] for row in key}, defaultdict(list)
    for grade in grades:
        if grade["n"] not in systems:
            raise KikkakeError(f"line {grade['n']} of the grades is not on this sheet")
        by_system[systems[grade["n"]]].append(grade)
    return {system: _summary(graded) for system, graded in sorted(by_system.items())}


def _summary(grades: Sequence[Row]) -> Figures:
    figures: Figures = {"lines": len(grades)}
    for name in SCORES:
        scores = [grade[name] for grade in grades if grade.get(name)]
        figures[name] = round(statistics.mean(scores), 2) if scores else None
    for name in FAULTS:
        figures[f"{name} %"] = percent(sum(name in grade.get("faults", ()) for grade in grades), len(grades))
    return figures
