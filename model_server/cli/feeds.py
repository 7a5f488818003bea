"""`feeds add`, `list`, `remove`, `import` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from model_server.cli.common import Lang, load_parts
from model_server.errors import KikkakeError
from model_server.languages import LANGUAGES
from model_server.news.presets import PRESETS

app = typer.Typer(help="Choose the feeds that the server reads.", no_args_is_help=True)

Feed = Annotated[str, typer.Argument(help="A preset's name, a URL or a file.")]


@app.command()
def add(
    feed: Feed,
    lang: Lang = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of times that name none.")] = None,
) -> None:
    """Add a feed. A URL or a file is read once first, to catch a mistake."""
    from model_server.feedlist import add_feed

    parts = load_parts()
    added = add_feed(parts.desk.database, feed, parts.clock(), lang, timezone)
    print(*filter(None, [f"{'Added' if added.is_new else 'Already there:'} {added.url}", added.terms]), sep="\n")


@app.command("list")
def list_feeds(presets: Annotated[bool, typer.Option("--presets", help="List the presets instead.")] = False) -> None:
    """List your feeds with their health."""
    from model_server.store.feeds import all_feeds, feed_trouble

    if presets:
        for name, preset in PRESETS.items():
            print(name, preset.lang, preset.url, preset.terms, sep="\t")
        return
    parts = load_parts()
    with parts.desk.database.transaction() as session:
        feeds = all_feeds(session)
    for feed in feeds:
        health = feed_trouble(feed, parts.clock()) or ("ok" if feed.last_success else "not polled yet")
        print(feed.id, feed.preset or "-", feed.lang, feed.url, health, sep="\t")
    if not feeds:
        print("No feeds, so the server tells made-up samples. See `kikkake feeds list --presets`.")


@app.command()
def remove(feed: Feed) -> None:
    """Remove a feed and its stories."""
    from model_server.feedlist import location_of
    from model_server.store.feeds import find_feed

    with load_parts().desk.database.transaction() as session:
        if (row := find_feed(session, location_of(feed))) is None:
            raise KikkakeError(f"{feed} is not one of your feeds; see `kikkake feeds list`")
        session.delete(row)
    print(f"Removed {row.url}")


@app.command("import")
def import_feeds(file: Annotated[Path, typer.Argument(help="An OPML file.")], lang: Lang = None) -> None:
    """Add the feeds of an OPML file. One whose language is not given is read once, to see it."""
    from model_server.feedlist import add_feed
    from model_server.news.fetch import download_once, is_url, naming
    from model_server.news.opml import read_opml

    with naming(str(file)):
        outlines = read_opml(download_once(str(file)).body)
    parts, failures = load_parts(), 0
    for one in outlines:
        try:
            if not is_url(one.url):
                raise KikkakeError(f"{one.url} does not start with http; add a file with `kikkake feeds add`")
            known = lang or (one.lang if one.lang in LANGUAGES else None)
            added = add_feed(parts.desk.database, one.url, parts.clock(), known, one.timezone or None, read=False)
            print(f"{'Added' if added.is_new else 'Already there:'} {added.url}")
        except KikkakeError as error:
            failures += 1
            print(f"Not added: {error}", file=sys.stderr)
    if failures:
        raise KikkakeError(f"{failures} of {len(outlines)} feeds were not added")


@app.command("export")
def export_feeds() -> None:
    """Print your feeds as OPML."""
    from model_server.news.opml import Outline, write_opml
    from model_server.store.feeds import all_feeds

    with load_parts().desk.database.transaction() as session:
        print(write_opml(Outline(feed.url, feed.outlet or "", feed.lang, feed.timezone) for feed in all_feeds(session)))
