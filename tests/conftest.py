import os
import signal
import sys
from importlib.util import find_spec

import pytest

# A shell's background job ignores Ctrl-C, and the tests that press it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def require():
    """Skip a test for want of something on this machine; in CI, fail instead."""

    def require(found, reason):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return require


@pytest.fixture(scope="session", params=["native", "portable"])
def each_sandbox(request, require):
    """The options that choose it."""
    from tests.classes import UNCONFINED

    if os.environ.get("PERCEPTRON_LAB_NO_DENO"):
        return [] if request.param == "native" else pytest.skip("Deno does not start here")
    if request.param == "native" and sys.platform != "linux":
        pytest.skip("only Linux has a native sandbox")
    require(request.param == "portable" or not UNCONFINED(), f"no confinement: {UNCONFINED()}")
    require(request.param == "native" or find_spec("deno"), "the portable extra is not installed")
    return ["--sandbox", request.param]
