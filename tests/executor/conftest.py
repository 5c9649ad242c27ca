import pytest

from executor.search import ocr


@pytest.fixture(autouse=True)
def ocr_only_where_it_is_the_point(request, monkeypatch):
    """Every failing step would otherwise load the engine and read a screenshot."""
    if "real_ocr" not in request.fixturenames:
        monkeypatch.setattr(ocr, "installed", lambda: False)


@pytest.fixture
def real_ocr():
    if not ocr.installed():
        pytest.skip("needs the ocr extra")
