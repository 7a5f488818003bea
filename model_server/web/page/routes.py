"""The page's addresses. They are all on one level, so that links work under any prefix."""

import io
import json
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, g, make_response, redirect, render_template, request, send_file

from model_server.console import Exchange
from model_server.errors import KikkakeError
from model_server.languages import LANGUAGES
from model_server.languages.lexicon import lexicon_for
from model_server.news.presets import PRESETS
from model_server.speech import VOICE_CREDIT, credit_to_show
from model_server.vocabulary import TOPICS
from model_server.web.page import entry
from model_server.web.page.household import Household
from skill.prompts import prompts_for
from skill.server import MAX_UTTERANCE
from skill.ssml import MAX_CLIPS, run_together

_LINES_KEPT = 12


def page_blueprint(home: Household, token: str) -> Blueprint:
    page = Blueprint("page", __name__, template_folder="templates", static_folder="static", static_url_path="/static")

    @page.before_request
    def enter() -> Response | None:
        asked = request.values.get("lang")
        g.lang = asked if asked in LANGUAGES else home.language()
        return entry.admit(token)

    @page.after_request
    def protect(response: Response) -> Response:
        response.headers.update(entry.HEADERS)
        return response

    @page.context_processor
    def common() -> dict[str, Any]:
        names = {lang: lexicon_for(lang).table("page")["language"] for lang in LANGUAGES}
        shared = {
            "zone": home.settings.timezone,
            "credit": VOICE_CREDIT,
            "credit_to_show": credit_to_show,
            "as_json": partial(json.dumps, ensure_ascii=False, indent=2),
        }
        return shared | {"t": lexicon_for(g.lang).table("page"), "languages": names}

    @page.get("/")
    def speaker() -> str:
        return render_template("speaker.html", state={"lines": [], "attributes": {}}, longest=MAX_UTTERANCE)

    @page.post("/")
    def talk() -> str:
        state, action, console = _state(), request.form.get("action"), home.console(g.lang)
        words = (request.form.get("tapped") or request.form.get("words", "")).strip()[:MAX_UTTERANCE]
        shown: dict[str, Any] = {}
        if action == "forget":
            home.start_over()
            state = {"lines": [], "attributes": {}}
        elif action == "notify":
            shown = {"notified": True, "event": home.notify(g.lang)}
        elif action == "launch" or words:
            exchange = console.launch() if action == "launch" else console.say(words, state["attributes"])
            shown = _heard(exchange)
            lines = [*state["lines"], *([["you", words]] if action != "launch" else []), ["speaker", shown["text"]]]
            state = {"lines": lines[-_LINES_KEPT:], "attributes": exchange.attributes}
        return render_template("speaker.html", state=state, longest=MAX_UTTERANCE, **shown)

    @page.get("/listen")
    def listen() -> Response:
        mp3 = home.desk.audio.read_all(request.args.getlist("clip")[:MAX_CLIPS])
        return send_file(io.BytesIO(mp3 or abort(404)), mimetype="audio/mpeg")

    @page.get("/stories")
    def stories() -> str:
        return render_template("stories.html", stories=home.stories(g.lang))

    def show_settings(error: str | None = None) -> Response:
        try:
            own, filed = home.readings()
        except KikkakeError as fault:
            own, filed, error = {}, {}, error or str(fault)
        feeds = home.feeds()
        added = {feed.url for feed, _ in feeds}
        presets = {name: one for name, one in PRESETS.items() if one.url not in added and one.lang == g.lang}
        shown = {
            "feeds": feeds,
            "presets": presets,
            "plan": home.notify_plan(),
            "topics": TOPICS,
            "own": own,
            "filed": filed,
        }
        can_notify = bool(home.settings.alexa_client_id and home.settings.alexa_client_secret)
        return make_response(
            render_template("settings.html", error=error, can_notify=can_notify, **shown), 400 if error else 200
        )

    @page.get("/settings")
    def settings() -> Response:
        return show_settings()

    @page.post("/settings")
    def change() -> Response:
        form = request.form
        plan = {name: form.get(name, "") for name in ("notify_at", "quiet_hours", "notify_daily_cap")}
        changes = {
            "add-feed": lambda: home.add_feed(form["feed"]),
            "remove-feed": lambda: home.remove_feed(form.get("feed", 0, int) % 2**31),
            "save-schedule": lambda: home.save_schedule(plan | {"notify_topics": form.getlist("topic")}),
            "reset-schedule": lambda: home.save_schedule({}),
            "add-reading": lambda: home.set_reading(form["word"], form["kana"]),
            "remove-reading": lambda: home.set_reading(form["word"], None),
        }
        try:
            (changes.get(form["action"]) or abort(400, "no such action"))()
        except KikkakeError as error:
            return show_settings(str(error))
        return make_response(redirect(f"settings?lang={g.lang}#{form['action'].partition('-')[2]}", 303))

    @page.get("/pronounce")
    def pronounce() -> Response:
        try:
            return send_file(io.BytesIO(home.pronounce(request.args.get("text", ""))), mimetype="audio/mpeg")
        except KikkakeError as error:
            abort(400, str(error))

    return page


def _state() -> dict[str, Any]:
    """The conversation travels in the form, so the server keeps none of the listener's words."""
    try:
        state = json.loads(request.form["state"])
        return {
            "lines": [[str(who), str(text)] for who, text in state["lines"]],
            "attributes": dict(state["attributes"]),
        }
    except (ValueError, LookupError, TypeError, RecursionError):
        abort(400, "the form's state is damaged; load the page again")


def _heard(exchange: Exchange) -> dict[str, Any]:
    urls, response = [url for _, url in exchange.spoken], exchange.response["response"]
    # An apology is not overheard.
    text = run_together(text for text, _ in exchange.spoken) or prompts_for(g.lang)["apology"][0]
    clips = [url.rpartition("/")[2] for url in urls if url] if all(urls) else []
    return {"exchange": exchange, "text": text, "clips": clips, "card": response.get("card", {}).get("content")}
