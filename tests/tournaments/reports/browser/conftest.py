"""Real Chromium, on local files."""

import shutil

import pytest

SIZES = {"desktop": (1280, 800), "phone": (390, 720), "small": (360, 640), "landscape": (640, 360)}


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop, so it must end before the app's tests start."""
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=SIZES)
def size(request):
    return request.param


@pytest.fixture
def visit(browser):
    """`visit(file, address, size)` opens a page. An error or a request to a host fails it."""
    faults, pages = [], []

    def open_page(file, address="", size="desktop", motion="reduce"):
        viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
        page = browser.new_page(viewport=viewport, has_touch=True, reduced_motion=motion)
        page.set_default_timeout(20_000)
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        page.goto(file.as_uri() + address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
