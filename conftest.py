import gc
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Many tests start Python anew, and without bytecode each start takes seconds.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# A run that a shell starts in the background ignores Ctrl+C, and the stop-button tests would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def table_cache(tmp_path_factory):
    """Tests never touch the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("AISEARCH_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def public():
    """The folder of other people's benchmark files, with `movingai/` and `roads/` in it."""
    if "AISEARCH_PUBLIC" not in os.environ:
        pytest.skip("AISEARCH_PUBLIC is not set")
    return Path(os.environ["AISEARCH_PUBLIC"])


@pytest.fixture(autouse=True)
def examples_run_in_an_empty_folder(request):
    """The examples in the docs write files."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))


@pytest.fixture
def interruptible():
    """Python drops a KeyboardInterrupt that lands in a finaliser or in hypothesis's gc hook."""
    gc.collect()
    hooks, gc.callbacks[:] = gc.callbacks[:], []
    yield
    gc.callbacks[:] = hooks
