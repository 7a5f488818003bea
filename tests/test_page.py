"""The page, by its forms and in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from model_server.wiring.web import make_app
from model_server.worker.polling import poll_due_feeds
from tests.support.household import ELEPHANT, LIBRARY, TOKEN
from tests.support.loopback import Loopback, rss
from tests.support.needs import missing

_PATIENCE_MS = 120_000


@pytest.fixture
def home(household):
    home = household()
    home.client.get(f"/?token={TOKEN}")
    home.key = re.search('name="key" value="(\\w+)"', home.client.get("/").text)[1]
    return home


def change(home, action, **fields):
    return home.client.post("/settings", data={"key": home.key, "action": action, **fields})


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/stories", "/settings", "/pronounce?text=a"])
def test_the_page_needs_the_link(household, path):
    assert household().client.get(path).status_code == 401


def test_the_cookie_opens_the_page_and_not_the_api(home):
    cookie = home.client.get_cookie("kikkake")
    assert cookie.http_only
    assert TOKEN not in cookie.value
    assert home.client.get("/v1/phrases").status_code == 401


def test_another_site_cannot_send_a_form(home):
    form = {"action": "add-feed", "feed": "nhk"}
    assert home.client.post("/settings", data=form).status_code == 403
    foreign = {"Sec-Fetch-Site": "same-site"}
    assert home.client.post("/settings", data=form | {"key": home.key}, headers=foreign).status_code == 403
    assert "サンプルを話します" in home.client.get("/settings").text
    assert change(home, "add-feed", feed="nhk").status_code == 303
    assert "取得待ち" in home.client.get("/settings").text


def test_the_page_cannot_name_a_file(home, tmp_path):
    (tmp_path / "feed.xml").write_bytes(rss(ELEPHANT))
    assert "starts with http" in change(home, "add-feed", feed=str(tmp_path / "feed.xml")).text


def test_headlines_stay_text_and_skipped_stories_give_their_reason(home):
    home.publish('青葉市に"><&lt;b&gt;図書館が開館', "中学生が自殺 市教委が調査", ELEPHANT, outlet="&lt;script&gt;新聞")
    page = home.client.get("/stories").text
    assert "<b>" not in page
    assert "<script>" not in page
    assert "it is a sensitive story" in page
    assert "順位が下" in page


def test_the_schedule_is_saved_checked_and_reset(home):
    plan = {"notify_at": "７：３０、18:00", "quiet_hours": "23:00-6:00", "notify_daily_cap": "1", "topic": "sports"}
    change(home, "save-schedule", **plan)
    assert change(home, "save-schedule", **plan | {"notify_at": "soon"}).status_code == 400
    saved = home.parts.notify_plan()
    assert ([f"{at:%H:%M}" for at in saved.notify_at], saved.notify_topics) == (["07:30", "18:00"], ["sports"])
    change(home, "reset-schedule")
    assert home.parts.notify_plan().notify_at == []


@pytest.fixture
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--autoplay-policy=no-user-gesture-required"])


def test_an_owner_adds_a_feed_talks_and_corrects_a_reading(household, publisher, clock, browser):
    home = household()
    publisher.pages["/feed"] = rss(*({"title": title, "published": clock()} for title in (ELEPHANT, LIBRARY)))
    page = browser.new_page(viewport={"width": 375, "height": 700}, color_scheme="dark")
    page.set_default_timeout(_PATIENCE_MS)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    def plays():
        # Polled from here, since the page's policy forbids eval.
        while not page.locator("audio").first.evaluate("audio => audio.error ? null.fail : audio.currentTime > 0"):
            page.wait_for_timeout(100)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).last.click()

    def say(words):
        page.get_by_label("話しかける").fill(words)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    with Loopback(make_app(home.parts)) as server:
        page.goto(f"{server.url}/?token={TOKEN}")
        assert TOKEN not in page.url
        page.get_by_role("link", name="設定").click()
        page.get_by_label("フィードのURL").fill(f"{publisher.url}/feed")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        for thread in poll_due_feeds(home.desk.database, clock()):
            thread.join()
        home.prepare()
        home.voice_phrases()

        page.get_by_role("link", name="スピーカー").click()
        press("何かニュースある？")
        expect(page.locator(".speaker")).to_contain_text("ゾウ")
        plays()
        say("かわいいでしょうね")
        expect(page.locator(".speaker")).to_have_count(2)
        plays()
        page.get_by_text("リクエストのJSON").click()
        expect(page.get_by_text('"name": "ReplyIntent"')).to_be_visible()
        press("通知を鳴らす")
        press("通知を再生")
        expect(page.locator(".speaker").last).to_contain_text("図書館")
        assert page.locator("html").evaluate("html => html.scrollWidth") <= 375

        before = home.hear("before")["audio_url"]
        page.get_by_role("link", name="設定").click()
        page.get_by_label("単語").fill("青葉")
        page.get_by_label("読み（かな）").fill("せいよう")
        press("追加")
        page.get_by_role("button", name="聞く").first.click()
        plays()
    home.voice_phrases()
    home.keep_up()
    assert home.parts.models.reader.respell("青葉動物園") == "セイヨウ動物園"
    assert home.hear("after")["audio_url"] != before
    assert all(url.startswith((server.url, "data:")) for url in requested)
