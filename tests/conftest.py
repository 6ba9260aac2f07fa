import os

import pytest

from cardgen.rules import learning


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No test sees the user's saved defaults, and none has an unexpected exception hidden from it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("CARDGEN_DEBUG", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def brief_learning():
    """`smart` learns for a fiftieth as long as it does for users. The tests of learning itself set their own length."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "STEPS", learning.STEPS // 50)
        yield


@pytest.fixture
def config_home(tmp_path, monkeypatch):
    """For a test that saves defaults, so that they reach no other test."""
    monkeypatch.setenv("XDG_CONFIG_HOME", os.fspath(tmp_path / "config"))
    return tmp_path / "config"


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import installed, start_browser

    if not installed():
        reason = "this test drives Chromium: install chromium and chromedriver"
        (pytest.fail if os.environ.get("CARDGEN_REQUIRE_BROWSER") else pytest.skip)(reason)
    with start_browser() as browser:
        yield browser
