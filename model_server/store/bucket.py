"""Clips in S3-compatible storage. boto3 takes the endpoint and the keys from its own settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from model_server.store.audio import AudioStore, is_clip

_CONFIG = Config(connect_timeout=2, read_timeout=10, retries={"total_max_attempts": 2})


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise OSError(f"the audio bucket failed: {error}") from error


class AudioBucket(AudioStore):
    def __init__(self, url: str, clock: Callable[[], datetime]) -> None:
        super().__init__(clock)
        self._bucket, _, prefix = url.removeprefix("s3://").strip("/").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        self._client = boto3.client("s3", config=_CONFIG)

    def write(self, name: str, mp3: bytes) -> None:
        with _as_os_error():
            self._client.put_object(Bucket=self._bucket, Key=self._prefix + name, Body=mp3, ContentType="audio/mpeg")

    def read(self, name: str) -> bytes | None:
        if not is_clip(name):
            return None
        with _as_os_error():
            try:
                return bytes(self._client.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"].read())
            except self._client.exceptions.NoSuchKey:
                return None

    def has(self, name: str) -> bool:
        """A clip is stored before the row that names it. Asking would cost each request a round trip."""
        return is_clip(name)

    def names(self) -> Iterator[str]:
        with _as_os_error():
            for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix
            ):
                yield from (item["Key"].removeprefix(self._prefix) for item in page.get("Contents", ()))

    def delete(self, name: str) -> None:
        with _as_os_error():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + name)

    def locate(self, name: str) -> str:
        return f"s3://{self._bucket}/{self._prefix}{name}"
