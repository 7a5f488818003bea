"""Checks the corpus for duplicates, balance and rows that break its rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from model_server.languages.corpus import Example, load_corpus, load_exchanges, load_kinds
from model_server.languages.protocol import Language
from model_server.training.rows import Figures, percent
from model_server.vocabulary import CHEERFUL, TOPICS, Act, Tone

_NEAR_DUPLICATE = 0.8
_MAX_REPEATED_REMARKS = 0.02
_MIN_TONE_SHARE = 0.05
_MIN_TOPIC_SHARE = 0.01
_MIN_SHARE = 0.1


def check_corpus(language: Language) -> Figures:
    corpus, kinds, exchanges = load_corpus(language.code), load_kinds(language.code), load_exchanges(language.code)
    is_cheerful = language.guard.is_cheerful
    stories = [example for example in corpus if example.flag is None]
    remarks = [remark for example in stories for remark in example.remarks]
    of_kinds = [remark for kind in kinds for remark in kind.remarks]
    sober = (remark for kind in kinds if kind.tones != {Tone.GLAD} for remark in kind.remarks)
    faults = [
        *(f"the id {key} is used twice" for key, count in Counter(e.id for e in corpus).items() if count > 1),
        *_near_duplicates(language, corpus),
        *_too_few((example.tone for example in stories), Tone, _MIN_TONE_SHARE),
        *_too_few((example.topic for example in stories), TOPICS, _MIN_TOPIC_SHARE),
        *_too_few((remark.act for remark in remarks), Act, _MIN_SHARE),
        *_too_few(
            ("leads" if example.text else "headlines" for example in stories), ("leads", "headlines"), _MIN_SHARE
        ),
        *(f"{remark.text} is cheerful, and its kind is not glad" for remark in sober if is_cheerful(remark.text)),
        *(fault for example in stories for fault in _row_faults(example, is_cheerful)),
    ]
    distinct = len({remark.text for remark in remarks})
    if distinct < len(remarks) * (1 - _MAX_REPEATED_REMARKS):
        faults.append(f"{len(remarks) - distinct} remarks are repeats")
    return {
        "stories": len(stories),
        "flagged stories": len(corpus) - len(stories),
        "remarks": len(remarks),
        "kinds of event": len(kinds),
        "remarks for kinds": len(of_kinds),
        "exchanges": len({exchange.reply for exchange in exchanges}),
        "distinct remarks %": percent(distinct, len(remarks)),
        "tones": dict(Counter(example.tone.value for example in stories)),
        "acts": dict(Counter(remark.act.value for remark in remarks)),
        "faults": faults,
    }


def _too_few(labels: Iterable[str], wanted: Iterable[str], share: float) -> list[str]:
    counts = Counter(labels)
    return [f"too few of {label}: {counts[label]}" for label in wanted if counts[label] < share * counts.total()]


def _near_duplicates(language: Language, corpus: Sequence[Example]) -> Iterator[str]:
    grams = [language.events.grams(example.title) for example in corpus]
    holding: dict[str, list[int]] = defaultdict(list)
    for position, own in enumerate(grams):
        for other, shared in Counter(other for gram in own for other in holding[gram]).items():
            if shared / len(own | grams[other]) >= _NEAR_DUPLICATE:
                yield f"{corpus[position].id} has nearly the title of {corpus[other].id}"
        for gram in own:
            holding[gram].append(position)


def _row_faults(example: Example, is_cheerful: Callable[[str], bool]) -> Iterator[str]:
    if not example.summary or len(example.remarks) < 2:
        yield f"{example.id} needs a summary and two remarks"
    if example.tone is Tone.GRAVE and any(r.emotion in CHEERFUL or is_cheerful(r.text) for r in example.remarks):
        yield f"{example.id} is grave and has a cheerful remark"
    for remark in example.remarks:
        slots = [int(digit) for brace, digit in zip(remark.text, remark.text[1:], strict=False) if brace == "{"]
        if not remark.needs or not all(remark.needs) or max(slots, default=0) > len(remark.needs):
            yield f"{example.id} has a remark that does not state what it needs"
