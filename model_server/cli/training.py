"""`train`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from model_server.errors import KikkakeError


def train(
    files: Annotated[
        list[Path] | None, typer.Argument(help="JSON Lines, CSV or the paper's TSV. Default: our corpus.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to save. Run again with the same folder to resume.")] = Path("model"),
    system: Annotated[
        str,
        typer.Option(
            help="shipped, replies, final-ranker, all, or the first paper's systems, such as joint,separate-mmi."
        ),
    ] = "joint",
    preset: Annotated[str, typer.Option(help="small, or paper for its Table 3.")] = "small",
    epochs: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    seed: int = 0,
    lang: Annotated[str, typer.Option(help="The language of --system replies.")] = "ja",
) -> None:
    """Train the paper's systems, or the model that ships, on CUDA if there is one."""
    from model_server.languages.corpus import load_exchanges
    from model_server.news.pairs import read_pairs
    from model_server.talk.knowledge import knowledge
    from model_server.training import judgements, paper, replies, shipped
    from model_server.writers.neural import SHIPPED
    from model_server.writers.systems import SYSTEMS

    if files and system in ("shipped", "replies", "final-ranker"):
        raise KikkakeError(f"--system {system} is built from the project's corpus, and takes no files")
    if system == "replies":
        plan = replace(replies.PLAN, seed=seed, epochs=epochs or replies.PLAN.epochs)
        replies.train_replies(knowledge(lang), load_exchanges(lang), plan, out)
        return print(f"Saved in {out}.")
    if system == "final-ranker":
        return print(json.dumps(judgements.train_final_ranker(knowledge("ja"), out / "weights.json"), indent=2))
    if system == "shipped":
        plan = replace(shipped.PLAN, seed=seed, epochs=epochs or shipped.PLAN.epochs)
        shipped.train_shipped(known := knowledge("ja"), known.corpus, plan, out / SHIPPED.name)
    else:
        names = list(SYSTEMS) if system == "all" else system.replace(",", " ").split()
        if not names or set(names) - SYSTEMS.keys():
            raise KikkakeError(f"--system takes shipped, replies, final-ranker, all, or any of {', '.join(SYSTEMS)}")
        if (chosen := paper.PRESETS.get(preset)) is None:
            raise KikkakeError(f"--preset takes {' or '.join(paper.PRESETS)}")
        pairs = [pair for path in files for pair in read_pairs(path)] if files else paper.corpus_pairs(testing=False)
        plan = replace(chosen.plan, seed=seed, epochs=epochs or chosen.plan.epochs)
        paper.train_systems(names, pairs, replace(chosen, plan=plan), out)
    print(f"Saved in {out}. To speak with it, set KIKKAKE_NEURAL={out.absolute()}")
