"""`evaluate` and `bench`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from model_server.cli.common import Writers, load_parts
from model_server.errors import KikkakeError

Files = list[Path] | None


def evaluate(
    stories: Annotated[Files, typer.Argument(help="JSON Lines of stories, with `tone`, `flags` or `summary`.")] = None,
    traps: Annotated[Path | None, typer.Option(help="Stories with `must` and `must_not` patterns.")] = None,
    paraphrases: Annotated[Files, typer.Option(help="Stories with a `faithful` and a `wrong` summary.")] = None,
    readings: Annotated[Path | None, typer.Option(help="Phrases with their accepted katakana, as TSV.")] = None,
    people: Annotated[Path | None, typer.Option(help="People's openers, as `summary` and `chitchat`.")] = None,
    dialogs: Annotated[
        Path | None, typer.Option(help="Chats about news, to cross-validate the reply rankers on.")
    ] = None,
    sheet: Annotated[Path | None, typer.Option(help="Write a blind sheet here, and its key beside it.")] = None,
    grades: Annotated[Path | None, typer.Option(help="Tally these grades of --sheet.")] = None,
    model: Annotated[Path | None, typer.Option(help="Measure the systems in this folder on the files.")] = None,
    size: Annotated[int, typer.Option(min=1, help="Openers on the sheet from each file.")] = 150,
    seed: int = 0,
    lang: str = "ja",
    writers: Writers = None,
) -> None:
    """Measure openers and print the figures as JSON. With no file, check the corpus."""
    from model_server.languages import check_language
    from model_server.speech.open_jtalk import OpenJTalk
    from model_server.training import measures
    from model_server.training.corpus_check import check_corpus
    from model_server.training.rows import read_lines, read_rows
    from model_server.training.sheet import make_sheet, tally

    if model:
        return _show(_measure_systems(model, stories))
    parts = load_parts(writers=writers)
    speaker = parts.speakers[check_language(lang)]
    sets = {str(path): read_rows(path, "title") for path in stories or ()}
    openers = read_rows(people, "summary", "chitchat") if people else []
    if (grades and not sheet) or (sheet and not grades and not sets):
        raise KikkakeError("--sheet needs either files of stories or --grades")
    if sheet and grades:
        return _show(tally(read_rows(_key_of(sheet), "n", "system"), read_rows(grades, "n", "naturalness")))
    if sheet:
        lines, key = make_sheet(speaker.composer, [*sets.values()], openers, size, seed)
        _write(sheet, lines)
        _write(_key_of(sheet), key)
        return print(f"Give the grader {sheet}, and keep {_key_of(sheet)} from them.")

    figures: dict[str, Any] = {}
    for name, rows in sets.items():
        figures[name] = measures.measure_stories(speaker.composer, rows)
        if all(row.get("summary") for row in rows):
            figures[name]["summaries"] = measures.measure_summaries(speaker.composer, rows)
    if traps:
        figures[str(traps)] = measures.measure_traps(
            speaker.composer, read_rows(traps, "id", "title", "must", "must_not")
        )
    for path in paraphrases or ():
        rows = read_rows(path, "title", "faithful", "wrong")
        figures[str(path)] = measures.measure_guard(speaker.known, rows)
    if readings:
        figures[str(readings)] = measures.measure_readings(
            OpenJTalk(parts.models.reader.respell).kana, read_lines(readings)
        )
    if people:
        figures[str(people)] = measures.measure_remarks(speaker.known, openers)
    if dialogs:
        from model_server.training.dialogs import measure_dialogs

        figures[str(dialogs)] = measure_dialogs(speaker.known, read_rows(dialogs, "news_url", "dialog"), seed)
    if figures:
        return _show(figures)
    _show(checked := check_corpus(speaker.known.language))
    raise typer.Exit(int(bool(checked["faults"])))


def _measure_systems(folder: Path, files: Files) -> dict[str, Any]:
    from model_server.news.pairs import read_pairs
    from model_server.training.paper import corpus_pairs, measure_systems

    return measure_systems(
        folder, [p for path in files for p in read_pairs(path)] if files else corpus_pairs(testing=True)
    )


def bench(
    source: Annotated[
        str | None, typer.Argument(metavar="[INPUT]", help="A feed or JSON Lines. Default: samples.")
    ] = None,
    count: Annotated[int, typer.Option(min=2, help="At most this many stories.")] = 30,
    writers: Writers = None,
    serving: Annotated[bool, typer.Option("--serving", help="Time the API on a made-up full store instead.")] = False,
) -> None:
    """Time openers and replies against bare speech synthesis."""
    if serving:
        from model_server.training.load import bench_serving

        return _show(bench_serving(stories=100_000, listeners=10_000, seconds=60))
    from model_server.languages import zone_for
    from model_server.languages.reading import sample_stories
    from model_server.news.fetch import read_stories
    from model_server.training import bench

    stories = read_stories(source, zone_for("ja")) if source else sample_stories("ja")
    parts = load_parts(writers=writers)
    _show(bench.bench(parts.speakers["ja"], stories[:count]))


def _key_of(sheet: Path) -> Path:
    return sheet.with_suffix(".key.jsonl")


def _write(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def _show(figures: dict[str, Any]) -> None:
    print(json.dumps(figures, ensure_ascii=False, indent=2))
