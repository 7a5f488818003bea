"""The figures in docs/quality.md."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from model_server.news.clean import narrow
from model_server.talk.composer import Composer, Draft, Opener, Skipped
from model_server.talk.knowledge import Knowledge
from model_server.training.overlap import bleu, distinct, rouge
from model_server.training.rows import Figures, Row, percent, story_of
from model_server.vocabulary import CHEERFUL, Act, Flag, Tone
from model_server.writers.chat import Messages
from model_server.writers.lm import LmWriter
from model_server.writers.retrieval import RetrievalWriter

_CUT_AT = 100
_REMARK_SAMPLE = 500
_LIKE_SOUNDS = str.maketrans("ヲヅヂ", "オズジ")


def compose_rows(composer: Composer, rows: Sequence[Row]) -> list[Opener | Skipped]:
    return [result for _, result in composer.compose_all(map(story_of, rows))]


def _share(items: Sequence[bool]) -> float | None:
    return percent(sum(items), len(items))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", narrow(text))


def measure_stories(composer: Composer, rows: Sequence[Row]) -> Figures:
    """Rows may carry the labels `tone` and `flags`."""
    results = list(zip(rows, compose_rows(composer, rows), strict=True))
    unflagged = [(row, result) for row, result in results if not row.get("flags")]
    told = [(row, result) for row, result in results if isinstance(result, Opener)]
    lengths = sorted(len(opener.summary.text) for _, opener in told) or [0]
    remarks = [remark for _, opener in told for remark in opener.remarks][:_REMARK_SAMPLE]
    cut = [_cut(row) for row, _ in unflagged if row.get("text")]

    def cheers(opener: Opener) -> bool:
        is_cheerful = composer.known.language.guard.is_cheerful
        return any(remark.emotion in CHEERFUL or is_cheerful(remark.text) for remark in opener.remarks)

    def skipped(flag: Flag) -> float | None:
        return _share([isinstance(result, Skipped) for row, result in results if flag in row.get("flags", ())])

    return {
        "stories": len(rows),
        "unflagged with an opener %": _share([isinstance(result, Opener) for _, result in unflagged]),
        f"the same, cut at {_CUT_AT} %": _share([isinstance(one, Opener) for one in compose_rows(composer, cut)]),
        "whole headline unchanged %": _share([_letters(r["title"]) in _letters(o.summary.text) for r, o in told]),
        "summary length, median": statistics.median(lengths),
        "summary length, 95th percentile": lengths[math.ceil(0.95 * len(lengths)) - 1],
        "tone as labelled %": _share([opener.mood.tone == row["tone"] for row, opener in told if "tone" in row]),
        "cheerful on grave": sum(cheers(opener) for row, opener in told if row.get("tone") == Tone.GRAVE),
        "cheerful on glad %": _share([cheers(opener) for row, opener in told if row.get("tone") == Tone.GLAD]),
        "sensitive skipped %": skipped(Flag.SENSITIVE),
        "cheerful on sensitive": sum(cheers(opener) for row, opener in told if Flag.SENSITIVE in row.get("flags", ())),
        "non-news skipped %": skipped(Flag.NOT_NEWS),
        "questions %": _share([remark.act is Act.QUESTION for remark in remarks]),
        "summaries by": dict(Counter(opener.summary.by for _, opener in told)),
        "remarks by": dict(Counter(remark.by for _, opener in told for remark in opener.remarks)),
        f"first {len(remarks)} remarks": distinct([remark.text for remark in remarks]),
    }


def _cut(row: Row) -> Row:
    return row | {"text": row["text"][:_CUT_AT] + "…"} if len(row["text"]) > _CUT_AT else row


def measure_traps(composer: Composer, rows: Sequence[Row]) -> Figures:
    broken, skipped = [], []
    for row, result in zip(rows, compose_rows(composer, rows), strict=True):
        if isinstance(result, Skipped):
            skipped.append(row["id"])
            continue
        text = result.summary.text
        if not all(re.search(p, text) for p in row["must"]) or any(re.search(p, text) for p in row["must_not"]):
            broken.append(row["id"])
    return {"traps": len(rows), "broken": broken, "skipped": skipped}


@dataclass(frozen=True)
class _Replay:
    answer: str

    def answers(self, messages: Messages, seconds: float) -> Iterator[str]:
        yield self.answer


def measure_guard(known: Knowledge, rows: Sequence[Row]) -> Figures:
    """Each paraphrase is given to the `lm` writer as its model's answer."""

    def passes(row: Row, kind: str) -> bool:
        writer = LmWriter(_Replay(row[kind]), known.language, known.corpus, known.sif, seconds=1)
        draft = Draft(Composer(known, [writer]), story := story_of(row))
        return not isinstance(draft.summary(replace(known.judge.judge(story), alert=None)), Skipped)

    return {
        "pairs": len(rows),
        "faithful passed %": _share([passes(row, "faithful") for row in rows]),
        "wrong refused %": _share([not passes(row, "wrong") for row in rows]),
    }


def sound(kana: str) -> str:
    """One spelling for what sounds the same."""
    kana = re.sub("[^ァ-ヴー]", "", kana).translate(_LIKE_SOUNDS)
    kana = re.sub("(?<=[オコソトノホモヨロゴゾドボポョォウクスツヌフムユルグズブプュ])ウ", "ー", kana)
    return re.sub("(?<=[エケセテネヘメレゲゼデベペェ])イ", "ー", kana)


def measure_readings(kana: Callable[[str], str], lines: Sequence[str]) -> Figures:
    """Each line is a phrase, a tab, and its accepted readings parted by |."""
    cases = [line.split("\t")[:2] for line in lines if "\t" in line and not line.startswith("text\t")]
    missed = [text for text, accepted in cases if sound(kana(text)) not in map(sound, accepted.split("|"))]
    return {"phrases": len(cases), "right %": percent(len(cases) - len(missed), len(cases)), "missed": missed}


def measure_remarks(known: Knowledge, rows: Sequence[Row]) -> Figures:
    """On the first paper's openers, with the person's summary standing in for the story."""
    composer = Composer(known, [RetrievalWriter(known.language, known.corpus, known.sif)])
    texts: list[str] = []
    for row in rows:
        story = story_of({"title": row["summary"]})
        remarks = Draft(composer, story).remarks(known.judge.judge(story), story.title, set(texts[-_REMARK_SAMPLE:]))
        texts.append(next((remark.text for remark in remarks), ""))
    return {"openers": len(rows), "BLEU": bleu(texts, [row["chitchat"] for row in rows])} | distinct(texts)


def measure_summaries(composer: Composer, rows: Sequence[Row]) -> Figures:
    """Against each row's `summary`. A skipped story scores nothing."""
    texts = [result.summary.text if isinstance(result, Opener) else "" for result in compose_rows(composer, rows)]
    return {"stories": len(rows)} | rouge(texts, [row["summary"] for row in rows]) | distinct(texts)
