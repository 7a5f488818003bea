"""Needs only torch and transformers: `pytest --noconftest tests/test_seq2seq.py`."""

import math
import random
from dataclasses import replace

import pytest
import torch

from model_server.errors import KikkakeError
from model_server.neural.batches import Example, Vocabulary, make_batch
from model_server.neural.beam import Hypothesis, beam_search, rerank_by_mmi
from model_server.neural.fitting import Plan, fit
from model_server.neural.model import Seq2Seq, Shape
from model_server.neural.weights import load_model
from model_server.writers.chat import LocalChat

GPU = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]
DEVICES = ["cpu", pytest.param("cuda", marks=GPU)]
PLAN = Plan(epochs=8, batch_size=16, learning_rate=0.02)
SHAPE = Shape(embedding=16, hidden=32, layers=1, dropout=0.1, copies=True)


def greetings(count):
    """Each has a name that is never seen twice, so it can only be copied."""
    chance = random.Random(count)
    names = [f"name{chance.random()}" for _ in range(count)]
    return [Example(("i", "am", name, "."), ("hello", name)) for name in names]


def new_model(examples, shape=SHAPE, device="cpu"):
    torch.manual_seed(0)
    return Seq2Seq(shape, Vocabulary.of((sorted({*one.source, *one.target}) for one in examples), 50)).to(device)


@pytest.mark.parametrize("device", DEVICES)
def test_a_trained_model_copies_a_word_that_it_has_never_seen(tmp_path, device):
    examples = greetings(200)
    fit(new_model(examples, device=device), lambda: examples, greetings(10), PLAN, tmp_path / "m.safetensors")
    model = load_model(tmp_path / "m.safetensors").to(device)
    questions = [Example(("i", "am", name, ".")) for name in ("aoba", "wakaba")]
    assert [found[0].words for found in beam_search(model, questions, 5)] == [("hello", "aoba"), ("hello", "wakaba")]


@pytest.mark.parametrize("shape", [SHAPE, replace(SHAPE, copies=False, layers=2)])
def test_the_beam_scores_a_sentence_as_training_does(tmp_path, shape):
    examples = greetings(64)
    model = new_model(examples, shape)
    fit(model, lambda: examples, greetings(10), replace(PLAN, epochs=3), tmp_path / "m.safetensors")
    source = ("i", "am", "aoba", ".")
    found = beam_search(model, [Example(("i",)), Example(source)], 5)[1]
    scored = model(make_batch([Example(source, one.words) for one in found], model.vocabulary, model.device)).sum(1)
    assert found
    assert [one.log_probability for one in found] == pytest.approx(scored.tolist(), abs=1e-3)


def test_mmi_holds_back_what_is_said_of_everything(tmp_path):
    examples = [Example((), ("nice",))] * 97 + [Example((), ("rare",))] * 3
    prior = new_model(examples, replace(SHAPE, copies=False))
    fit(prior, lambda: examples, examples, PLAN, tmp_path / "m.safetensors")
    hypotheses = [Hypothesis(("nice",), math.log(0.5)), Hypothesis(("rare",), math.log(0.4))]
    assert rerank_by_mmi(hypotheses, prior)[0].words == ("rare",)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path):
    examples, held_out = greetings(48), greetings(10)
    for name, epochs in (("whole", 3), ("broken", 1), ("broken", 3)):
        fit(
            new_model(examples),
            lambda: examples,
            held_out,
            replace(PLAN, epochs=epochs),
            tmp_path / f"{name}.safetensors",
        )
    whole, broken = (load_model(tmp_path / f"{name}.safetensors").state_dict() for name in ("whole", "broken"))
    assert all(torch.equal(whole[key], broken[key]) for key in whole)
    with pytest.raises(KikkakeError, match="other data"):
        fit(new_model(examples), lambda: examples, greetings(9), PLAN, tmp_path / "whole.safetensors")


def test_training_stops_when_the_held_out_loss_rises(tmp_path):
    examples, epochs = greetings(48), []
    unlike = [Example(("i",), ("am", ".", "am", "."))]
    fit(new_model(examples), lambda: epochs.append(1) or examples, unlike, replace(PLAN, epochs=30), tmp_path / "m")
    assert len(epochs) < 10


@pytest.mark.parametrize("device", DEVICES[1:])
def test_the_language_model_answers_in_a_batch_at_half_precision(device):
    chat = LocalChat("HuggingFaceTB/SmolLM2-135M-Instruct")
    answers = list(chat.answers([{"role": "user", "content": "What is the capital of France?"}], 60))
    assert (chat.device, chat.model.dtype.itemsize, len(answers)) == (device, 2, 4)
    assert any("Paris" in answer for answer in answers)
