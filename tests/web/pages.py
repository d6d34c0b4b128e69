"""Screens to try the page on, and getting about in it."""

from urllib.parse import urljoin

from tests.files.exports import as_bytes

PHONE, DESK = {"width": 375, "height": 740}, {"width": 1280, "height": 860}
SETTLED = "#table:not([aria-busy]) > div:not([data-waiting]:not([data-pauses], [data-undone]))"


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def go_to(page, path):
    page.goto(urljoin(page.url, path))


def fall_behind(page):
    """The page hears no more news. Its pulse is held and not refused, since that would put up a notice of its own."""
    held = []
    page.route("**/pulse", lambda route: held.append(route))
    # A page has one pulse out at a time, so none is still on its way once one is held.
    for _ in range(1000):
        if held:
            return
        page.wait_for_timeout(30)
    raise AssertionError("The page sent no pulse.")


def act(page, action):
    """Do something that moves the fight on, and wait for the next question."""
    mark = page.get_attribute(SETTLED, "data-mark")
    action()
    page.wait_for_selector(f'{SETTLED}:not([data-mark="{mark}"])')


def press(page, selector):
    act(page, lambda: page.press(selector, "Enter"))


def saved(page):
    """Wait until the editor has nothing left to send."""
    page.wait_for_selector("#editor:not([aria-busy])")


def choose(page, selector, **files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": as_bytes(content)} for name, content in files.items()]
    page.set_input_files(selector, chosen)
