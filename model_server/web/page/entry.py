"""Who may see the page and send its forms."""

import hmac
from hashlib import sha256

from flask import Response, abort, g, make_response, redirect, request

from model_server.web.app import has_bearer, is_same

COOKIE = "kikkake"
_YEAR_SECONDS = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _derived(token: str, purpose: str) -> str:
    return hmac.new(token.encode(), purpose.encode(), sha256).hexdigest()


def admit(token: str) -> Response | None:
    """The link's token is traded for a cookie that opens the page and nothing else."""
    ticket, g.form_key = _derived(token, "page"), _derived(token, "forms")
    if request.method == "GET" and is_same(request.args.get("token", ""), token):
        response = make_response(redirect("./", 303))
        is_https = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
        response.set_cookie(COOKIE, ticket, _YEAR_SECONDS, secure=is_https, httponly=True, samesite="Lax")
        return response
    if not (is_same(request.cookies.get(COOKIE, ""), ticket) or has_bearer(token)):
        abort(401, "open the link that `kikkake serve` prints")
    # Another port of this host is the same site, and is sent the cookie too.
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    is_visit = request.method == "GET" and request.endpoint != "page.pronounce"
    if (is_foreign and not is_visit) or (
        request.method == "POST" and not is_same(request.form.get("key", ""), g.form_key)
    ):
        abort(403, "the request did not come from this page")
    return None
