"""Proves that a request comes from Alexa, is recent, and is meant for this skill."""

import base64
import json
import posixpath
import re
import time
import warnings
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import certifi
import httpx
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

_CHAIN_HOST = "s3.amazonaws.com"
_SIGNER = x509.DNSName("echo-api.amazon.com")
_MAX_CHAIN_BYTES = 64 * 1024
_CHAIN_SECONDS = 3
_TOLERANCE = timedelta(seconds=150)
# Amazon may deliver a skill event up to an hour after it happened.
_EVENT_TOLERANCE = timedelta(hours=1)


class RefusedError(Exception):
    pass


class Verifier:
    def __init__(
        self,
        skill_id: str | None,
        roots: list[x509.Certificate],
        download: Callable[[str], bytes],
        clock: Callable[[], datetime],
    ) -> None:
        self._skill_id = skill_id
        self._roots = Store(roots)
        self._clock = clock
        self._chain = lru_cache(maxsize=8)(lambda url: x509.load_pem_x509_certificates(download(url)))

    def verify(self, chain_url: str, signature: str, body: bytes) -> dict[str, Any]:
        """The request, which is parsed only once its signature holds."""
        if not self._skill_id:
            raise RefusedError("KIKKAKE_SKILL_ID is not set")
        if not chain_url or not signature:
            raise RefusedError("SignatureCertChainUrl and Signature-256 are both required")
        try:
            signed = base64.b64decode(signature, validate=True)
            self._signer_key(normal_chain_url(chain_url)).verify(signed, body, padding.PKCS1v15(), hashes.SHA256())
            event = json.loads(body)
            self._check_envelope(event)
        except InvalidSignature as error:
            raise RefusedError("the signature does not match the body") from error
        except VerificationError as error:
            raise RefusedError("the certificate is not a current one of Alexa's") from error
        except httpx.HTTPError as error:
            raise RefusedError("the certificate could not be downloaded") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise RefusedError("the signature, certificate or body is malformed") from error
        return dict(event)

    def _signer_key(self, url: str) -> rsa.RSAPublicKey:
        leaf, *intermediates = self._chain(url)
        policy = PolicyBuilder().store(self._roots).time(self._clock())
        policy.build_server_verifier(_SIGNER).verify(leaf, intermediates)
        key = leaf.public_key()
        if not isinstance(key, rsa.RSAPublicKey):
            raise RefusedError("the certificate has no RSA key")
        return key

    def _check_envelope(self, event: Any) -> None:
        request = event["request"]
        tolerance = _EVENT_TOLERANCE if request["type"].startswith("AlexaSkillEvent.") else _TOLERANCE
        age = self._clock() - datetime.fromisoformat(request["timestamp"])
        if not -_TOLERANCE <= age <= tolerance:
            raise RefusedError("the timestamp is too far from this machine's clock")
        if event["context"]["System"]["application"]["applicationId"] != self._skill_id:
            raise RefusedError("the request is for another skill")


def normal_chain_url(url: str) -> str:
    """Rebuilt from its checked parts, so that what is downloaded is what was checked."""
    parts = urlsplit(url)
    path = posixpath.normpath(re.sub("/+", "/", parts.path))
    is_amazon = (parts.scheme, parts.hostname) == ("https", _CHAIN_HOST) and parts.port in (None, 443)
    if not is_amazon or "@" in parts.netloc or not re.fullmatch(r"/echo\.api/[\w./-]+", path, re.ASCII):
        raise RefusedError("the certificate address is not Amazon's")
    return f"https://{_CHAIN_HOST}{path}"


def download_chain(url: str) -> bytes:
    deadline, body = time.monotonic() + _CHAIN_SECONDS, b""
    with httpx.stream("GET", url, timeout=_CHAIN_SECONDS) as response:
        for chunk in response.raise_for_status().iter_bytes():
            body += chunk
            if len(body) > _MAX_CHAIN_BYTES or time.monotonic() > deadline:
                raise RefusedError("the certificate is too large or too slow")
    return body


def public_roots() -> list[x509.Certificate]:
    with warnings.catch_warnings():
        # A few old roots have a serial number that cryptography warns about.
        warnings.simplefilter("ignore")
        return x509.load_pem_x509_certificates(Path(certifi.where()).read_bytes())
