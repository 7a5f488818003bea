"""`feeds add`, `list` and `remove`."""

from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import typer

from model_server.cli.common import Lang, load_parts
from model_server.errors import KikkakeError
from model_server.languages import ZONES, check_language
from model_server.news.clean import narrow
from model_server.news.presets import PRESETS

app = typer.Typer(help="Choose the feeds that the server reads.", no_args_is_help=True)

Feed = Annotated[str, typer.Argument(help="A preset's name, a URL or a file.")]


def _location(feed: str) -> str:
    from model_server.news.fetch import is_url

    name = narrow(feed)
    if preset := PRESETS.get(name.lower()):
        return preset.url
    return name if is_url(name) else str(Path(feed).expanduser().absolute())


@app.command()
def add(
    feed: Feed,
    lang: Lang = "ja",
    timezone: Annotated[str | None, typer.Option(help="The zone of times that name none.")] = None,
) -> None:
    """Add a feed. A URL or a file is read once first, to catch a mistake."""
    from model_server.news.fetch import is_url, read_stories
    from model_server.store.feeds import find_feed
    from model_server.store.tables import FeedRow

    if timezone and timezone not in available_timezones():
        raise KikkakeError(f"{timezone!r} is not a time zone; write it like Asia/Tokyo")
    zone = ZoneInfo(timezone) if timezone else ZONES[check_language(lang)]
    name, url, parts = narrow(feed).lower(), _location(feed), load_parts()
    preset = PRESETS.get(name)
    if not is_url(url) and not Path(url).exists():
        raise KikkakeError(f"{feed} is not a URL that starts with http, a file, or a preset ({', '.join(PRESETS)})")
    if preset is None:
        read_stories(url, zone)
    row = FeedRow(url=url, lang=check_language(lang), timezone=zone.key, next_poll=parts.clock())
    if preset:
        row.preset, row.outlet = name, preset.outlet
    with parts.desk.database.transaction() as session:
        is_new = find_feed(session, url) is None
        if is_new:
            session.add(row)
    print(f"{'Added' if is_new else 'Already there:'} {url}")
    if preset:
        print(preset.terms)


@app.command("list")
def list_feeds(presets: Annotated[bool, typer.Option("--presets", help="List the presets instead.")] = False) -> None:
    """List your feeds with their health."""
    from model_server.store.feeds import all_feeds, feed_trouble

    if presets:
        for name, preset in PRESETS.items():
            print(name, preset.url, preset.terms, sep="\t")
        return
    parts = load_parts()
    with parts.desk.database.transaction() as session:
        feeds = all_feeds(session)
    for feed in feeds:
        health = feed_trouble(feed, parts.clock()) or ("ok" if feed.last_success else "not polled yet")
        print(feed.preset or "-", feed.url, health, sep="\t")
    if not feeds:
        print("No feeds, so the server tells made-up samples. See `kikkake feeds list --presets`.")


@app.command()
def remove(feed: Feed) -> None:
    """Remove a feed and its stories."""
    from model_server.store.feeds import find_feed

    with load_parts().desk.database.transaction() as session:
        if (row := find_feed(session, narrow(feed).lower(), _location(feed))) is None:
            raise KikkakeError(f"{feed} is not one of your feeds; see `kikkake feeds list`")
        session.delete(row)
    print(f"Removed {row.url}")
