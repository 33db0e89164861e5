import pytest


@pytest.fixture(scope="session")
def lab():
    """One JupyterLab and one browser, for every test that has the marks `browser.IN_BROWSER`."""
    from browser import jupyter_lab

    with jupyter_lab(1366, 768) as running:
        yield running
