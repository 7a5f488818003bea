"""The two ways to reach an instruction model."""

from typing import Any, Protocol

import httpx

from model_server.errors import KikkakeError

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
_MAX_NEW_TOKENS = 120

Messages = list[dict[str, str]]


class ChatError(Exception):
    pass


class Chat(Protocol):
    def complete(self, messages: Messages, seconds: float) -> str: ...


def has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()


class LocalChat:
    """A model loaded through transformers, with its own chat template."""

    def __init__(self, name: str) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.device = "cuda" if has_cuda() else "cpu"
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name)
            model: Any = AutoModelForCausalLM.from_pretrained(name, dtype="auto" if has_cuda() else torch.float32)
            self._model = model.to(self.device).eval()
        except (OSError, ValueError, RuntimeError) as error:
            raise KikkakeError(f"cannot load the model {name}: {str(error).splitlines()[0]}") from error
        if not self._tokenizer.chat_template:
            raise KikkakeError(f"the model {name} has no chat template; choose an instruction model")

    def complete(self, messages: Messages, seconds: float) -> str:
        turns = [{**message, "content": self._as_text(message["content"])} for message in messages]
        prompt = self._tokenizer.apply_chat_template(
            turns, add_generation_prompt=True, enable_thinking=False, return_dict=True, return_tensors="pt"
        )
        try:
            output = self._model.generate(
                **prompt.to(self.device), max_new_tokens=_MAX_NEW_TOKENS, max_time=seconds, do_sample=False
            )
        except RuntimeError as error:
            raise ChatError(str(error)) from error
        return str(self._tokenizer.decode(output[0, prompt["input_ids"].shape[1] :], skip_special_tokens=True))

    def _as_text(self, content: str) -> str:
        """A story that spells out a control token must not be able to end its turn."""
        controls = [token for token in self._tokenizer.get_added_vocab() if token.strip()]
        while found := next((token for token in controls if token in content), None):
            content = content.replace(found, "")
        return content


class RemoteChat:
    """An OpenAI-compatible server, such as vLLM or llama.cpp."""

    def __init__(self, url: str, name: str, key: str | None) -> None:
        self._url = f"{url.removesuffix('/v1')}/v1/chat/completions"
        self._name = name
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def complete(self, messages: Messages, seconds: float) -> str:
        body = {"model": self._name, "messages": messages, "max_tokens": _MAX_NEW_TOKENS, "temperature": 0}
        try:
            response = httpx.post(self._url, json=body, headers=self._headers, timeout=seconds).raise_for_status()
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise ChatError(f"{type(error).__name__}: {error}") from error
