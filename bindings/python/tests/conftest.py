"""Every test runs with validation, and fails on any message of the layer's."""

import logging
import os
from collections.abc import Iterator

import pytest

os.environ["OCCLIDE_VALIDATE"] = "1"


@pytest.fixture(autouse=True)
def validation_is_silent(caplog: pytest.LogCaptureFixture) -> Iterator[None]:
    yield
    records = [one for when in ("setup", "call") for one in caplog.get_records(when)]
    assert not [one.getMessage() for one in records if one.levelno >= logging.ERROR]
