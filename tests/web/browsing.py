"""What a visitor does on the page, for the tests in Chromium."""

from playwright.sync_api import expect

TABS = ["Sentences", "Write", "Chat", "Names", "Verse", "Tune"]
SMALL = "red cats sat on warm mats\nbig dogs sat on cold logs"
_TRANSFER = """files => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


class Delayed:
    """Holds back the page's requests to one route of the API."""

    def __init__(self, page, route):
        self._page, self._held, self._is_holding = page, [], True
        page.route(f"**/api/{route}", lambda route: self._held.append(route) if self._is_holding else route.continue_())

    def wait(self, count=1):
        for _ in range(1500):
            if len(self._held) >= count:
                return
            self._page.wait_for_timeout(20)
        raise AssertionError(f"The page made {len(self._held)} such requests, not {count}.")

    def release(self):
        """The newest first, so that an old answer has the last word if the page lets it."""
        self._is_holding = False
        for route in reversed(self._held):
            route.continue_()
        settled(self._page)


def settled(page):
    expect(page.locator("#version")).not_to_have_text("burble")
    expect(page.locator(".busy")).to_have_count(0)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settled(page)
    return page.get_by_role("tabpanel")


def enter(control, text):
    control.fill(text)
    control.press("Enter")
    settled(control.page)


def press(within, name):
    (button := within.get_by_role("button", name=name, exact=True)).click()
    settled(button.page)


def learn(page, text):
    page.get_by_label("Use your own text").fill(text)
    press(page, "Learn this text")


def choose(page, path, button="Choose files…"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)
    page.wait_for_function("() => [...document.querySelectorAll('[type=file]')].every(it => !it.value)")


def sentences(page):
    settled(page)
    return page.locator("#sentences .prose").all_text_contents()


def problem_beside(control):
    """In its field, or next after that."""
    field = "ancestor::*[contains(@class, 'field')][1]"
    return control.locator(f"xpath={field}//*[@role='alert'] | {field}/following-sibling::*[1][@role='alert']")


def copied(within, name):
    """What a button puts on the clipboard."""
    (button := within.get_by_role("button", name=name, exact=True).first.element_handle()).click()
    return clipboard_after(button)


def clipboard_after(button):
    page = button.owner_frame().page
    page.wait_for_function("it => it.textContent === 'Copied'", arg=button)
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(within, name, folder):
    button = within.get_by_role("button", name=name).first
    with button.page.expect_download() as download:
        button.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def drop(page, selector, files):
    """`files` has the bytes of each, by name."""
    transfer = page.evaluate_handle(_TRANSFER, [[name, list(content)] for name, content in files.items()])
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})
    settled(page)


def option(page, label):
    """A field of the open tab, under "More options" or not."""
    panel = page.get_by_role("tabpanel")
    for summary in panel.locator("details:not([open]) summary").all():
        summary.click()
    return panel.get_by_label(label, exact=True)


def reading_option(page, label):
    for summary in page.locator("#reading:not([open]) summary").all():
        summary.click()
    return page.locator("#reading").get_by_label(label)


def reload(page):
    page.reload()
    settled(page)
