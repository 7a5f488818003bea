"""Small servers on loopback."""

import threading
from datetime import UTC, datetime
from email.utils import format_datetime
from xml.sax.saxutils import escape

import httpx
from werkzeug import Request, Response
from werkzeug.serving import make_server


class Loopback:
    """Serves a WSGI app, or the subclass's `answer`."""

    def __init__(self, app=None, ssl_context=None):
        app = app or Request.application(lambda request: self.answer(request))
        self._server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=ssl_context)
        self.port = self._server.port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class ToLoopback(httpx.HTTPTransport):
    """Sends every request to one stand-in, which sees the real host in the Host header."""

    def __init__(self, server, scheme="http"):
        super().__init__()
        self._port, self._scheme = server.port, scheme

    def handle_request(self, request):
        request.url = request.url.copy_with(scheme=self._scheme, host="127.0.0.1", port=self._port)
        return super().handle_request(request)


def rss(*items, outlet="青葉新聞"):
    """Each item is a title, or a dict of title and any of id, text and published."""
    rows = ""
    for item in ({"title": item} if isinstance(item, str) else item for item in items):
        key = escape(item.get("id", item["title"]))
        rows += (
            f'<item><guid isPermaLink="false">{key}</guid><title>{escape(item["title"])}</title>'
            f"<link>https://news.example/story?a=1&amp;b=2</link>"
            f"<description>{escape(item.get('text', ''))}</description>"
            f"<pubDate>{format_datetime(item.get('published') or datetime.now(UTC))}</pubDate></item>"
        )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{outlet}</title>{rows}</channel></rss>'.encode()


class Publisher(Loopback):
    """Serves `pages`: bytes, with an ETag, or a ready response."""

    def __init__(self):
        super().__init__()
        self.pages = {}
        self.statuses = []

    def answer(self, request):
        page = self.pages.get(request.path, Response(status=404))
        if isinstance(page, bytes):
            page = Response(page, content_type="application/xml")
            page.add_etag()
            page.make_conditional(request)
        self.statuses.append(page.status_code)
        return page
