"""Stored models, trained on generated specimens, must keep their answers. Never regenerate them."""

import json
from pathlib import Path

import pytest

from plantlab import load_model

STORED = Path(__file__).with_name("stored")
ANSWERS = json.loads((STORED / "answers.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_keeps_its_answer(name):
    answer = load_model(STORED / name).identify(STORED / f"generated-{name.split('-')[1]}.jpg")
    assert dict(answer.ranking) == pytest.approx(ANSWERS[name], abs=0.02)
