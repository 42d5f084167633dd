import os
from pathlib import Path

import pytest
from time_refusals import refusals

REDSTEP = Path(os.environ["REDSTEP"])
if "-fsanitize" in os.environ.get("REDSTEP_FLAGS", ""):
    pytest.skip("a sanitizer takes memory of its own", allow_module_level=True)


@pytest.mark.parametrize("refusal", refusals(), ids=lambda refusal: refusal.what)
def test_input_past_a_limit_is_refused_in_200_mb(refusal):
    _, megabytes = refusal.measure(REDSTEP)
    assert megabytes < 200
