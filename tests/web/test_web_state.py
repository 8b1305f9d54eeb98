"""The page keeps the visitor's work, and all that it shows is of its present state, however late an answer comes."""

import json

import pytest
from playwright.sync_api import expect
from web.browsing import (
    SMALL,
    Delayed,
    choose,
    clipboard_after,
    downloaded,
    drop,
    enter,
    learn,
    open_tab,
    option,
    press,
    reading_option,
    reload,
    sentences,
    settled,
)

from burble import Model, forms

OTHER = "tall trees lean over deep pools\nold walls lean over dry lanes"


def say(page, message):
    page.get_by_label("Message").fill(message)
    page.get_by_label("Message").press("Enter")


def work_in(page):
    """All that is in the page's boxes, and its results."""
    values = page.locator("textarea, select, input:not([type=file])").evaluate_all(
        "all => all.map(it => [it.value, it.checked])"
    )
    shown = [page.locator(part).text_content() for part in (".current", "#conversation", "#kept")]
    return values, shown, sentences(page), page.url


@pytest.fixture
def used(serve, visit, chat, examples):
    """A page with work in every tab, and its server."""
    page = visit(api := serve())
    page.get_by_label("Use your own text").fill("typed but not learned")
    choose(page, chat)
    reading_option(page, "Ignore case").check()
    page.get_by_label("Author").select_option("Ann")
    open_tab(page, "Write").get_by_role("textbox").fill("my secret draft")
    open_tab(page, "Chat")
    enter(page.get_by_label("Message"), "secret owls?")
    page.get_by_label("Message").fill("half a secret")
    open_tab(page, "Names").get_by_label("Names to learn from").fill("secreta\nsecreto")
    open_tab(page, "Tune")
    choose(page, examples / "tunes.mid", "Choose MIDI files…")
    open_tab(page, "Sentences")
    enter(option(page, "How many"), "3")
    page.get_by_role("button", name="Keep").first.click()
    return page, api


def test_work_survives_a_reload_going_back_and_a_restart(used, serve):
    page, api = used
    work = work_in(page)
    reload(page)
    assert work_in(page) == work
    page.goto(f"{api.base_url}api/about")
    page.go_back()
    settled(page)
    assert work_in(page) == work
    api.stop()
    serve(port=api.base_url.port)
    seed = option(page, "Seed").input_value()
    press(page, "New sentences")
    enter(option(page, "Seed"), seed)
    assert work_in(page) == work
    expect(open_tab(page, "Tune").get_by_role("status")).to_contain_text("after tunes.mid")
    assert page.questions == []


def test_work_is_never_in_the_address_and_one_button_clears_it(used, visit):
    page, api = used
    for tab in ("Write", "Chat", "Names", "Tune", "Sentences"):
        open_tab(page, tab)
        assert not any(word in page.url for word in ("secret", "typed", "Ann", "our", "tunes.mid"))
    other = visit(api, beside=page)
    with other.expect_event("load"), page.expect_event("load"):
        page.get_by_role("button", name="Clear my work").click()
    for each in (page, other):
        expect(each.locator("#source-size")).to_contain_text("Sample")
        stored = each.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")
        assert not any(word in stored for word in ("secret", "typed", "Ann", "sat on", "tunes.mid"))
    assert saved_files(page) == 0


def saved_files(page):
    return page.evaluate("""() => new Promise(resolve => indexedDB.open("burble").onsuccess = ({ target }) =>
        target.result.transaction("files").objectStore("files").count().onsuccess = it => resolve(it.target.result))""")


def wait_for_saved_files(page, count):
    for _ in range(300):
        if saved_files(page) == count:
            return
        page.wait_for_timeout(100)
    pytest.fail(f"The browser has {saved_files(page)} sets of files, not {count}.")


def test_the_address_gives_another_browser_the_same_result(page, visit):
    page.get_by_role("slider").fill("1")
    enter(option(page, "Start with"), "my aunt")
    assert sentences(visit(address=page.url[page.url.index("#") :])) == sentences(page)
    odd = visit(address="#sentences?voice=9&tidy={&of=x&include_private=on&seed=3")
    assert (len(sentences(odd)), odd.url.split("#")[1]) == (5, "sentences?seed=3")
    page.goto(page.url.split("#")[0] + "#verse?form=limerick&seed=2")
    expect(page.get_by_label("Limerick")).to_be_checked()


def test_two_tabs_keep_their_own_work_and_share_what_is_kept(page, visit):
    learn(page, SMALL)
    other = visit(beside=page)
    expect(other.get_by_label("Use your own text")).to_have_value(SMALL)
    for text in ("replaced at once", OTHER):
        learn(other, text)
    other.get_by_role("button", name="Keep").first.click()
    expect(page.locator("#kept")).to_contain_text("lean over")
    wait_for_saved_files(page, 2)  # the text that neither tab has is deleted
    reload(page)
    assert "sat on" in sentences(page)[0]


@pytest.mark.parametrize("refusing", ["Storage.prototype.setItem", "IDBObjectStore.prototype.put"])
def test_the_browser_warns_if_work_could_not_be_saved(page, refusing):
    page.evaluate(f"() => {{ {refusing} = () => {{ throw new DOMException('Full', 'QuotaExceededError') }} }}")
    learn(page, SMALL)
    reload(page)
    assert page.questions == ["beforeunload"]


def test_back_closes_the_dialog_and_close_leaves_no_step_behind(page):
    shown, step = sentences(page), page.evaluate("navigation.currentEntry.index")
    for close in (page.go_back, lambda: press(page, "Close"), page.go_back):
        page.locator("#sentences .word").first.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        close()
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.wait_for_function("step => navigation.currentEntry.index === step", arg=step)
    assert sentences(page) == shown


def test_what_is_typed_while_the_dialog_closes_is_not_lost(page):
    page.evaluate("() => { history.back = () => {} }")  # held back until the typing is done
    page.locator("#sentences .word").first.click()
    press(page, "Close")
    enter(option(page, "How many"), "2")
    page.go_back()
    assert len(sentences(page)) == 2


def test_the_author_stays_when_the_reading_changes(page, chat, tmp_path):
    choose(page, chat)
    page.get_by_label("Author").select_option("Ann")
    reading_option(page, "Ignore case").check()
    summary = Model.load(downloaded(page, "Download the model", tmp_path)).info()
    assert (summary.authors, summary.fold) == ({"Ann": 3}, True)
    expect(page.get_by_label("Author")).to_have_value("Ann")
    expect(page.locator("#source-size")).to_have_text("20 words · 3 passages")


def test_private_posts_are_off_for_every_new_file_even_of_the_same_name(page):
    drop(page, "h1", {"outbox.txt": SMALL.encode()})
    reading_option(page, "Include private posts").check()
    settled(page)
    with page.expect_response("**/api/models") as answer:
        drop(page, "h1", {"outbox.txt": OTHER.encode()})
    assert json.loads(answer.value.text().splitlines()[-1])["reading"] == {}
    expect(reading_option(page, "Include private posts")).not_to_be_checked()


def test_reading_options_act_on_the_source_that_is_shown(page):
    drop(page, "h1", {"shown.txt": SMALL.encode()})
    drop(page, "h1", {"refused.txt": b""})
    expect(page.get_by_role("alert")).to_contain_text("refused.txt")
    reading_option(page, "Step over").select_option("Letters")
    expect(page.locator("#source-size")).to_have_text("50 letters · 2 passages")
    expect(page.locator("#source-name")).to_have_text("shown.txt")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Back to the sample")
    expect(page.get_by_text("How to read it")).to_be_hidden()


def test_a_file_that_changes_on_disk_is_asked_for_again(page, tmp_path):
    (path := tmp_path / "notes.txt").write_text(SMALL)
    choose(page, path)
    settled(page)
    path.write_text(OTHER)
    reading_option(page, "Ignore case").check()
    expect(page.locator("#source-warnings")).to_contain_text("notes.txt has changed on disk")
    assert "sat on" in sentences(page)[0]
    choose(page, path)
    assert "lean over" in sentences(page)[0]
    expect(page.locator("#source-warnings")).to_be_empty()


@pytest.mark.parametrize("route", ["generate", "segments"])
def test_a_late_answer_to_old_options_is_dropped(page, lighthouse, route):
    delayed = Delayed(page, route)
    for count, seed in enumerate(("1", "2"), 1):
        option(page, "Seed").fill(seed)
        delayed.wait(count)
    page.get_by_role("button", name="Keep").first.click()  # in a result that is out of date
    delayed.release()
    assert sentences(page) == lighthouse.sentences(5, seed=2)
    expect(page.locator("#kept")).to_be_hidden()


def test_nothing_of_the_old_source_outlasts_it(page):
    learn(page, SMALL)
    page.locator("#sentences .word").first.click()
    settled(page)
    delayed = Delayed(page, "generate")
    page.evaluate("document.querySelector('#restore').click()")  # as a finished upload would, behind the dialog
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert page.locator("#sentences li, #explorer img").count() == 0
    delayed.release()
    page.locator("#sentences .word").first.press("ArrowRight")
    expect(page.get_by_role("tooltip")).to_be_visible()
    drop(page, "h1", {"a.txt": SMALL.encode()})
    expect(page.get_by_role("tooltip").filter(has_text="lighthouse")).to_have_count(0)

    open_tab(page, "Chat")
    delayed = Delayed(page, "reply")
    say(page, "Is it warm?")
    delayed.wait()
    drop(page, "h1", {"b.txt": OTHER.encode()})
    delayed.release()
    expect(page.get_by_role("log")).to_be_empty()


def test_a_late_upload_does_not_replace_a_later_choice(page):
    delayed = Delayed(page, "models")
    for count, text in enumerate((SMALL, OTHER), 1):
        page.get_by_label("Use your own text").fill(text)
        page.get_by_role("button", name="Learn this text").click()
        delayed.wait(count)
    delayed.release()
    assert "lean over" in sentences(page)[0]


def test_a_server_that_restarts_on_another_text_is_shown_as_such(serve, visit):
    api = serve(Model.from_text(SMALL), sources=["small.txt"])
    page = visit(api)
    enter(open_tab(page, "Chat").get_by_label("Message"), "Is it warm?")
    open_tab(page, "Sentences")
    api.stop()
    serve(Model.from_text(OTHER), port=api.base_url.port, sources=["other.txt"])
    press(page, "New sentences")
    assert "lean over" in sentences(page)[0]
    expect(page.locator("#source-name")).to_have_text("other.txt")
    expect(open_tab(page, "Chat").get_by_role("log")).to_be_empty()


def test_each_message_is_answered_in_order_with_a_sign_of_waiting(page):
    learn(page, SMALL)
    open_tab(page, "Chat")
    delayed = Delayed(page, "reply")
    for message in ("red", "big"):
        say(page, message)
    expect(page.get_by_label("Waiting for the answer")).to_have_count(2)
    delayed.release()
    expect(page.locator(".turn .prose")).to_have_text(["red cats sat on cold logs", "big dogs sat on warm mats"])


def test_a_message_sent_while_the_server_is_down_is_answered_when_it_is_back(serve, visit):
    page = visit(api := serve())
    learn(page, SMALL)
    open_tab(page, "Chat")
    api.stop()
    say(page, "red")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    serve(port=api.base_url.port)
    expect(page.locator(".turn .prose")).to_have_text("red cats sat on cold logs")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_copy_waits_for_the_poem_that_was_asked_for(page):
    panel = open_tab(page, "Verse")
    panel.get_by_label("Acrostic").check()
    settled(page)
    delayed = Delayed(page, "poem")
    option(page, "First letters spell").fill("sat")
    page.evaluate("navigator.clipboard.writeText('')")
    (button := panel.get_by_role("button", name="Copy poem").element_handle()).click()
    delayed.wait()
    assert page.evaluate("navigator.clipboard.readText()") == ""
    page.evaluate("() => { window.setTimeout = () => {} }")  # so that the button goes on saying that it has copied
    delayed.release()
    assert [line[0] for line in clipboard_after(button).splitlines()] == list("SAT")


def test_play_and_download_wait_for_the_tune_that_was_asked_for(page, examples):
    panel = open_tab(page, "Tune")
    enter(option(page, "Seed"), "1")
    delayed = Delayed(page, "tune")
    option(page, "Bars").fill("64")
    with page.expect_download() as download:
        for name in ("Play", "Download MIDI"):
            panel.get_by_role("button", name=name).click()
        expect(page.locator("#play")).to_have_text("Play")
        delayed.release()
    assert download.value.path().read_bytes() == forms.tune(examples / "tunes.mid", bars=64, seed=1).midi
    for hide_stop in (lambda: open_tab(page, "Chat"), lambda: enter(option(page, "Bars"), "x")):
        expect(page.locator("#play")).to_have_text("Stop")
        hide_stop()
        expect(page.locator("#play")).to_have_text("Play")
        enter(open_tab(page, "Tune").get_by_label("Bars"), "64")
        press(panel, "Play")


def test_a_message_goes_with_its_cause_before_the_next_answer_comes(page):
    enter(option(page, "Order"), "40")
    expect(page.get_by_role("alert")).to_have_count(1)
    delayed = Delayed(page, "generate")
    option(page, "Order").fill("2")
    expect(page.get_by_role("alert")).to_have_count(0)
    delayed.release()
    page.get_by_role("button", name="Learn this text").click()
    expect(page.get_by_role("alert")).to_have_text("Paste or type some text first.")
    page.get_by_label("Use your own text").fill("a")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_new_tab_starts_with_the_files_of_one_that_was_closed(page, visit):
    other = visit(beside=page)
    learn(other, SMALL)
    wait_for_saved_files(other, 1)
    other.close()
    reload(page)
    page.wait_for_timeout(2000)  # past the time at which unused files are deleted
    assert "sat on" in sentences(visit(beside=page))[0]
