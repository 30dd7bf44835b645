"""A change that is not meant to alter a search leaves its node totals and lines as they were."""

import json

import pytest

from tests.released.pins import FILE, PINS


@pytest.mark.parametrize("name", PINS)
def test_the_result_is_the_pinned_one(name):
    assert PINS[name]() == json.loads(FILE.read_text())[name]
