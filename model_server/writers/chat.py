"""The two ways to reach an instruction model."""

import logging
import time
from collections.abc import Iterator
from typing import Any, Protocol

import httpx

from model_server.errors import KikkakeError

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
_MAX_NEW_TOKENS = 120
_CANDIDATES = 4
_TEMPERATURE = 0.7

Messages = list[dict[str, str]]

log = logging.getLogger(__name__)


class ChatError(Exception):
    pass


class Chat(Protocol):
    def answers(self, messages: Messages, seconds: float) -> Iterator[str]:
        """Several candidates, as far as the time allows."""


def has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()


class LocalChat:
    """A model loaded through transformers, with its own chat template."""

    def __init__(self, name: str) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.device = "cuda" if has_cuda() else "cpu"
        # On a CPU each further candidate costs nearly as much as the first.
        self.batch_size = _CANDIDATES if has_cuda() else 1
        dtype = (torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16) if has_cuda() else torch.float32
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name)
            model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=dtype)
            self.model = model.to(self.device).eval()
        except (OSError, ValueError, RuntimeError) as error:
            raise KikkakeError(f"cannot load the model {name}: {str(error).splitlines()[0]}") from error
        if not self._tokenizer.chat_template:
            raise KikkakeError(f"the model {name} has no chat template; choose an instruction model")

    def answers(self, messages: Messages, seconds: float) -> Iterator[str]:
        import torch

        turns = [{**message, "content": self._as_text(message["content"])} for message in messages]
        prompt = self._tokenizer.apply_chat_template(
            turns, add_generation_prompt=True, enable_thinking=False, return_dict=True, return_tensors="pt"
        )
        size = self.batch_size
        while size:
            try:
                yield from self._generate(prompt, size, seconds)
                return
            except torch.OutOfMemoryError:
                log.warning("Out of memory with %d candidates", size)
            except RuntimeError as error:
                raise ChatError(str(error)) from error
            # Only here has the traceback let go of its tensors.
            torch.cuda.empty_cache()
            size //= 2
        raise ChatError("out of memory")

    def _generate(self, prompt: Any, size: int, seconds: float) -> list[str]:
        sampling = {"num_return_sequences": size, "temperature": _TEMPERATURE} if size > 1 else {}
        output = self.model.generate(
            **prompt.to(self.device), max_new_tokens=_MAX_NEW_TOKENS, max_time=seconds, do_sample=size > 1, **sampling
        )
        return list(self._tokenizer.batch_decode(output[:, prompt["input_ids"].shape[1] :], skip_special_tokens=True))

    def _as_text(self, content: str) -> str:
        """A story that spells out a control token must not be able to end its turn."""
        controls = [token for token in self._tokenizer.get_added_vocab() if token.strip()]
        while found := next((token for token in controls if token in content), None):
            content = content.replace(found, "")
        return content


class RemoteChat:
    """An OpenAI-compatible server, such as vLLM, llama.cpp or Ollama."""

    def __init__(self, url: str, name: str, key: str | None) -> None:
        self._url = f"{url.removesuffix('/v1')}/v1/chat/completions"
        self._name = name
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def answers(self, messages: Messages, seconds: float) -> Iterator[str]:
        """One request a candidate, made only when wanted: not every server takes `n`."""
        deadline = time.monotonic() + seconds
        for attempt in range(_CANDIDATES):
            if (left := deadline - time.monotonic()) > 0:
                yield self._ask(messages, _TEMPERATURE if attempt else 0, left)

    def _ask(self, messages: Messages, temperature: float, seconds: float) -> str:
        body = {"model": self._name, "messages": messages, "max_tokens": _MAX_NEW_TOKENS, "temperature": temperature}
        try:
            response = httpx.post(self._url, json=body, headers=self._headers, timeout=seconds).raise_for_status()
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise ChatError(f"{type(error).__name__}: {error}") from error
