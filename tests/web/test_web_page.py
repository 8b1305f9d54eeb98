"""Each feature of the page, in headless Chromium."""

import re
from io import BytesIO
from statistics import mean
from threading import Event
from zipfile import ZipFile

import markovify
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from web.browsing import (
    SMALL,
    TABS,
    choose,
    copied,
    downloaded,
    drop,
    enter,
    learn,
    open_tab,
    option,
    press,
    problem_beside,
    reading_option,
    sentences,
    settled,
)

from burble import Model

MARKUP = ["<img/src=x/onerror=alert(1)>", "<script>alert(2)<script>", "&lt;b&gt;", "$(echo)'`x`"]
WATCH_PROGRESS = """() => {
    const [stage, bar] = document.querySelectorAll("#stage, progress");
    window.seen = [];
    new MutationObserver(() => seen.push([stage.textContent, bar.position])).observe(bar, { attributes: true });
}"""


def test_the_sample_gives_sentences_at_once_and_the_seed_gives_them_again(page, lighthouse):
    seed = page.locator("#sentences").get_by_label("Seed")
    first, first_seed = sentences(page), seed.input_value()
    assert first == lighthouse.sentences(5, seed=int(first_seed))
    press(page, "New sentences")
    assert sentences(page) != first
    enter(seed, first_seed)
    assert sentences(page) == first


def test_only_the_main_button_takes_a_new_seed(page):
    seed = page.locator("#sentences").get_by_label("Seed")
    first = seed.input_value()
    page.get_by_text("More options").first.click()
    enter(option(page, "How many"), "2")
    assert (len(sentences(page)), seed.input_value()) == (2, first)
    page.get_by_role("button", name="New sentences").press("Enter")
    expect(seed).not_to_have_value(first)


def test_the_slider_runs_from_wild_to_faithful(page, lighthouse):
    page.get_by_text("More options").first.click()
    enter(option(page, "How many"), "30")
    enter(page.locator("#sentences").get_by_label("Seed"), "1")
    shares = []
    for stop in range(5):
        page.get_by_role("slider").fill(str(stop))
        runs = [(lighthouse.explain(text), len(text.split())) for text in sentences(page)]
        shares.append(mean(max(run.end - run.start for run in found) / length for found, length in runs))
    assert shares == sorted(shares)
    assert shares[-1] > 1.8 * shares[0]


def test_options_steer_and_the_command_line_gives_the_same(page, run_command):
    page.get_by_text("More options").first.click()
    page.get_by_role("slider").fill("1")
    page.get_by_label("No repeats").check()
    page.get_by_label("Paired quotes").select_option("Not required")
    option(page, "Leave out").fill("fog, bishop")
    enter(page.locator("#sentences-start"), "my aunt")
    assert all(text.lower().startswith("my aunt") and "bishop" not in text.split() for text in sentences(page))
    assert run_command(page) == sentences(page)
    press(page, "Clear the options")
    option(page, "Counted in").select_option("words")
    enter(option(page, "How many"), "30")
    assert len(sentences(page)[0].split()) == 30
    assert run_command(page) == "\n".join(sentences(page)).splitlines()


def test_runs_are_coloured_and_show_their_source(page):
    learn(page, SMALL)
    page.get_by_text("More options").first.click()
    enter(page.locator("#sentences-start"), "red")
    words = page.locator("#sentences li").first.locator(".word")
    colours = words.locator(".run").evaluate_all("runs => runs.map(run => getComputedStyle(run).backgroundColor)")
    assert colours == [colours[0]] * 4 + [colours[-1]] * 2
    assert colours[0] != colours[-1]
    tooltip = page.get_by_role("tooltip")
    words.first.hover()
    expect(tooltip).to_have_text("red cats sat on warm matsFrom pasted.txt")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()
    words.first.press("End")
    expect(tooltip.locator("q")).to_have_text("big dogs sat on cold logs")
    expect(tooltip.locator("mark")).to_have_text("sat on cold logs")


@pytest.mark.parametrize(
    ("text", "unit"), [("猫が庭で寝ている。\n犬が庭で走っている。\n鳥が空で寝ている。", "Words"), (SMALL, "Letters")]
)
def test_every_letter_is_coloured_where_tokens_are_not_words(page, text, unit):
    learn(page, text)
    page.get_by_text("How to read it").click()
    page.get_by_label("Step over").select_option(unit)
    texts = sentences(page)
    assert len(texts) == 5
    assert "".join(page.locator("#sentences .run").all_text_contents()).replace(" ", "") == "".join(texts).replace(
        " ", ""
    )
    assert page.locator("#sentences .tint-1").count() >= 5


def test_a_model_saved_without_its_text_gives_plain_sentences_all_along_the_slider(page, run_command, tmp_path):
    (saved := tmp_path / "chain.json").write_text(markovify.NewlineText(SMALL, retain_original=False).to_json())
    choose(page, saved)
    expect(page.locator("#source-warnings")).to_contain_text("without the text")
    for stop in range(5):
        page.get_by_role("slider").fill(str(stop))
        assert ["sat on" in text for text in sentences(page)] == [True] * 5
        expect(page.get_by_role("alert")).to_have_count(0)
    assert run_command(page) == sentences(page)
    assert page.locator(".run").count() == 0
    expect(page.locator("#colours-hint")).to_be_hidden()


def test_copy_buttons(page):
    assert copied(page.locator("#sentences li").nth(1), "Copy") == sentences(page)[1]
    assert "burble generate examples/lighthouse.txt -n 5 --seed " in copied(page, "Copy the command")
    page.evaluate("window.kept = navigator.clipboard; Object.defineProperty(navigator, 'clipboard', {})")
    page.get_by_role("button", name="Copy all").click()
    expect(page.locator("#sentences [data-copies]")).to_have_text("Copied")
    assert page.evaluate("kept.readText()").splitlines() == sentences(page)


def test_pasting_is_enough(page, run_command, tmp_path):
    page.evaluate("text => navigator.clipboard.writeText(text)", SMALL)
    page.get_by_label("Use your own text").press("ControlOrMeta+v")
    expect(page.locator("#source-name")).to_have_text("Your pasted text")
    assert set(sentences(page)) <= {"red cats sat on cold logs", "big dogs sat on warm mats"}
    (tmp_path / "pasted.txt").write_text(SMALL)
    assert run_command(page) == sentences(page)
    press(page, "Back to the sample")
    assert "sat on cold logs" not in "".join(sentences(page))


def test_a_dropped_chat_offers_its_authors_and_its_model(page, chat, run_command, tmp_path):
    drop(page, "h1", {chat.name: chat.read_bytes()})
    page.get_by_label("Author").select_option("Bo O'Neil")
    assert {text.split()[1] for text in sentences(page)} <= {"dogs", "frogs", "goats"}
    assert run_command(page) == sentences(page)
    page.locator("#sentences .word").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("From Bo O'Neil, in our chat.txt")
    assert Model.load(downloaded(page, "Download the model", tmp_path)).info().authors == {"Bo O'Neil": 3}


def test_the_servers_own_sources_are_offered(serve, visit, chat, run_command, tmp_path):
    (other := tmp_path / "more.txt").write_text(chat.read_text().replace("sat", "slept"))
    model = Model.from_files(chat, other, weights=[9, 1])
    page = visit(serve(model, sources=[chat.name, other.name], reading={"weights": [9, 1]}))
    expect(page.locator("#source-name")).to_have_text("our chat.txt and more.txt")
    assert run_command(page) == sentences(page)
    page.get_by_label("Author").select_option("Ann")
    downloaded(page, "Download the model", tmp_path)
    settled(page)
    assert run_command(page) == sentences(page)


def test_a_large_upload_shows_progress_and_can_be_cancelled(serve, visit, examples, tmp_path):
    (large := tmp_path / "large.txt").write_bytes((examples / "lighthouse.txt").read_bytes() * 1000)
    api, released = serve(), Event()
    api.app.state.store.add = lambda *arguments: released.wait(30)  # so that it cannot finish before it is cancelled
    page = visit(api)
    page.evaluate(WATCH_PROGRESS)
    choose(page, large)
    expect(page.locator("#stage")).to_have_text("Indexing…")
    assert any(stage == "Learning…" and 0 < share < 1 for stage, share in page.evaluate("seen"))
    press(page, "Cancel")
    released.set()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect(page.locator("#source-size")).to_contain_text("Sample")


def test_a_lost_upload_is_sent_again_and_a_replaced_one_is_let_go(serve, visit):
    api = serve()
    page = visit(api)
    with page.expect_request("**/api/generate") as asked:
        learn(page, SMALL)
    assert api.delete(f"/api/models/{asked.value.post_data_json['model']}").status_code == 204
    press(page, "New sentences")
    expect(page.get_by_role("alert")).to_have_count(0)
    with page.expect_response(lambda response: response.request.method == "DELETE") as deleted:
        press(page, "Back to the sample")
    assert deleted.value.status == 204


def test_errors_stand_beside_their_controls_in_plain_words(serve, visit, tmp_path):
    page = visit(serve(max_upload=1))
    page.get_by_text("More options").first.click()
    for control, text, words in [
        (page.locator("#sentences-contains"), "walrs", "which “Must include” asks for. Did you mean 'walrus'"),
        (page.locator("#sentences-order"), "40", "“Order” must be a whole number from 1 to 12"),
        (page.locator("#sentences-max-words"), "ten", "“Most words” must be a whole number, not"),
        (page.locator("#sentences").get_by_label("Seed"), "-1", "“Seed” must be"),
    ]:
        enter(control, text)
        expect(problem_beside(control)).to_contain_text(words)
        expect(control).to_have_attribute("aria-invalid", "true")
        enter(control, "")
        expect(page.get_by_role("alert")).to_have_count(0)
    learn(page, "too small")
    expect(problem_beside(page.get_by_role("slider"))).to_contain_text("The text is too small")
    for name, content, words in [("a.txt", b"", "a.txt is empty"), ("b.txt", b"b " * 2**20, "1 MB")]:
        (tmp_path / name).write_bytes(content)
        choose(page, tmp_path / name)
        expect(page.locator("#refused").get_by_role("alert")).to_contain_text(words)
    page.route("**/api/generate", lambda route: route.abort())
    press(page, "New sentences")
    expect(page.locator("#sentences").get_by_role("alert")).to_contain_text("The server does not answer")


def test_a_table_is_read_by_the_column_named(page, tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "long,short\nred cats sat on warm mats,a b c\nbig dogs sat on logs,d b e\n"
    )
    choose(page, table)
    expect(page.get_by_role("alert")).to_contain_text("Choose with “Column”")
    press(page, "Set reading options for t.csv")
    expect(page.locator("#source-name")).to_have_text("t.csv")
    assert sentences(page) == []
    enter(reading_option(page, "Column"), "shrt")
    expect(problem_beside(reading_option(page, "Column"))).to_contain_text("short")
    enter(reading_option(page, "Column"), "short")
    assert set(sentences(page)) <= {"a b e", "d b c"}
    learn(page, SMALL)
    expect(reading_option(page, "Column")).to_have_value("")
    expect(page.locator("#source-name")).to_have_text("Your pasted text")


def test_the_writing_box_suggests_and_completes(page, lighthouse, run_command):
    box, offered = open_tab(page, "Write").get_by_role("textbox"), page.locator("#suggestions bdi")
    box.press_sequentially("My aunt ")
    words = [word for word, _ in lighthouse.suggest("My aunt ")]
    expect(offered).to_have_text(words)
    assert [line.split("\t")[0] for line in run_command(page)] == words
    offered.first.click()
    box.press_sequentially("the walr")
    expect(offered.first).to_have_text("walrus")
    settled(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(box).to_have_value(f"My aunt {words[0]} the walrus ")


def test_chat(page, run_command):
    panel = open_tab(page, "Chat")
    for message, word in [("Any news of a walrus?", "walrus"), ("-and what's the bishop like?", "")]:
        enter(panel.get_by_label("Message"), message)
        answer = panel.locator(".answer .prose").last.text_content()
        assert word in answer
        assert run_command(page) == [answer]
    assert copied(page, "Copy chat").splitlines()[::2] == ["> Any news of a walrus?", "> -and what's the bishop like?"]


def test_a_tab_advises_no_option_that_it_lacks(page):
    learn(page, "too small")
    enter(open_tab(page, "Chat").get_by_label("Message"), "Hello")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"too small.*Try more text\.$"))


def test_a_clicked_word_is_drawn(page, tmp_path):
    learn(page, SMALL)
    page.locator("#sentences").get_by_role("button", name="on", exact=True).first.click()
    dialog = page.get_by_role("dialog")
    settled(page)
    assert dialog.get_by_role("img").evaluate_all("all => Promise.all(all.map(it => it.decode()))") == [None, None]
    assert ">warm</text>" in downloaded(page, "Download SVG", tmp_path).read_text(encoding="utf-8")
    press(dialog, "cold 50%")
    expect(dialog.get_by_role("img").last).to_have_attribute("alt", "Flowchart for “cold”")
    enter(dialog.get_by_label("Word", exact=True), "logs")
    expect(dialog.get_by_role("img")).to_have_count(1)
    expect(dialog.locator("#followers")).to_have_text("It ends the passage 100% of the time.")
    expect(dialog.get_by_role("alert")).to_have_count(0)
    enter(dialog.get_by_label("Word", exact=True), "dogs sat")
    expect(dialog.locator("#followers")).to_have_text("on 100%")
    enter(dialog.get_by_label("Word", exact=True), "zebra")
    expect(dialog.get_by_role("alert")).to_contain_text("does not have")


def test_a_suggestion_adds_the_stop_of_an_abbreviation(page):
    learn(page, "So said Mr. Vale. So said Mrs. Long.")
    box = open_tab(page, "Write").get_by_role("textbox")
    box.press_sequentially("So said Mr")
    expect(page.locator("#suggestions bdi")).to_have_text(["Mr.", "Mrs."])
    page.locator("#suggestions button").first.click()
    expect(box).to_have_value("So said Mr. ")


def test_names(page, run_command, tmp_path):
    panel = open_tab(page, "Names")
    names = panel.get_by_role("listitem")
    expect(names).to_have_count(20)
    enter(option(page, "How many"), "7")
    expect(names).to_have_count(7)
    enter(option(page, "Start with"), "m")
    assert {name[0] for name in names.all_text_contents()} == {"M"}
    assert run_command(page) == names.all_text_contents()
    press(panel, "Clear the options")
    panel.get_by_label("Names to learn from").fill("marina\nkarin\ndario")
    press(page, "New names")
    assert "karina" in names.all_text_contents()
    expect(panel.get_by_role("status")).to_contain_text(f"Only {names.count()} names")
    panel.get_by_label("Use the main text instead").check()
    downloaded(page, "Download the model", tmp_path)
    settled(page)
    assert run_command(page) == names.all_text_contents()


def test_the_notes_in_a_dropped_list_are_no_new_names(page, run_command, tmp_path):
    (path := tmp_path / "mine.txt").write_text("marina - karina\nkarin - pure\ndario - darin\n")
    panel = open_tab(page, "Names")
    drop(page, ".names", {path.name: path.read_bytes()})
    for _ in range(2):
        expect(panel.get_by_label("Names to learn from")).to_have_value("marina\nkarin\ndario")
        assert run_command(page) == panel.get_by_role("listitem").all_text_contents()
        assert sorted(run_command(page)) == ["darina", "kario", "mario"]
        page.reload()


def test_a_list_given_as_the_main_text_leads_to_names(page, tmp_path):
    (path := tmp_path / "list.txt").write_text(
        "\n".join(f"{a}ari{b}" for a, b in zip("bcdfghjklm", "nopqrstuvw", strict=True))
    )
    choose(page, path)
    expect(page.get_by_role("alert")).to_contain_text("The Names tab")
    assert {name[1:4] for name in open_tab(page, "Names").get_by_role("listitem").all_text_contents()} == {"ari"}


def test_each_form_of_verse_takes_only_its_own_options(page, run_command):
    def lines():
        settled(page)
        return page.locator(".poem p").text_content().splitlines()

    panel = open_tab(page, "Verse")
    haiku = lines()
    assert len(haiku) == 3
    panel.get_by_label("Acrostic").check()
    enter(option(page, "First letters spell"), "stat")
    assert "".join(line[0] for line in lines()) == "STAT"
    assert run_command(page) == lines()
    panel.get_by_label("Other").check()
    enter(option(page, "First letters spell"), "")
    enter(option(page, "Syllables"), "4,5")
    assert len(lines()) == 2
    enter(option(page, "Metre"), "wobbly")
    expect(problem_beside(option(page, "Metre"))).to_contain_text("wobbly")
    panel.get_by_label("Haiku").check()
    assert lines() == haiku
    expect(option(page, "Metre")).to_be_hidden()


def test_a_tune_is_drawn_played_and_downloaded(page, run_command, tmp_path, examples):
    panel = open_tab(page, "Tune")
    enter(panel.get_by_label("Bars"), "x")
    expect(problem_beside(panel.get_by_label("Bars"))).to_have_text("“Bars” must be a whole number, not 'x'.")
    enter(panel.get_by_label("Bars"), "4")
    expect(panel.get_by_role("status")).to_contain_text("4 bars")
    assert panel.locator("rect").count() >= 4
    press(page, "Play")
    press(page, "Stop")
    midi = downloaded(page, "Download MIDI", tmp_path).read_bytes()
    (tmp_path / "tune.mid").unlink()
    run_command(page)
    assert (tmp_path / "tune.mid").read_bytes() == midi
    choose(page, examples / "tunes.mid", "Choose MIDI files…")
    expect(panel.get_by_role("status")).to_contain_text("after tunes.mid")
    choose(page, examples / "states.txt", "Choose MIDI files…")
    expect(panel.get_by_role("alert")).to_contain_text("states.txt is not a MIDI file")
    press(panel, "Back to the samples")
    expect(panel.get_by_role("status")).to_contain_text("after the sample tunes")
    expect(panel.get_by_role("alert")).to_have_count(0)


def test_midi_chosen_as_the_main_text_opens_the_tune(page, examples):
    choose(page, examples / "tunes.mid")
    expect(page.get_by_role("tabpanel", name="Tune").get_by_role("status")).to_contain_text("after tunes.mid")


def test_markup_stays_text_everywhere(page, run_command, tmp_path):
    image, script, entity, shell = MARKUP
    rows = f"author,text\n{image},{image} sat on {entity} mats\n{image},{script} sat on {shell} logs\n{shell},a b\n"
    (table := tmp_path / f"{shell}.csv").write_text(rows)
    known = {word for passage in Model.from_files(table).passages() for word in passage.text.split()}
    assert {image, script, shell} <= known
    choose(page, table)
    page.get_by_label("Author").select_option(image)
    page.get_by_text("More options").first.click()
    page.get_by_label("Paired quotes").select_option("Not required")
    enter(page.locator("#sentences-contains"), shell)
    assert set(sentences(page)) == {f"{image} sat on {shell} logs"}
    assert run_command(page) == sentences(page)
    page.locator("#sentences .word").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(f"From {image}")
    page.locator("#sentences .word").nth(1).click()
    settled(page)
    svg = downloaded(page.locator("[data-kind=flowchart]"), "Download SVG", tmp_path).read_text(encoding="utf-8")
    assert "&lt;script&gt;" in svg
    assert "<script" not in svg
    press(page, "Close")
    enter(page.locator("#sentences-contains"), "<b>unknown</b>")
    expect(page.get_by_role("alert")).to_contain_text("<b>unknown</b>")
    open_tab(page, "Write")
    expect(page.locator("#suggestions")).to_contain_text("onerror=alert")
    enter(open_tab(page, "Chat").get_by_label("Message"), script)
    expect(page.locator(".said")).to_have_text(script)
    open_tab(page, "Names").get_by_label("Names to learn from").fill("<b>arina\nk<b>arin\nd<b>ario")
    press(page, "New names")
    expect(page.locator(".names")).to_contain_text("<b>")
    assert page.locator("body :is(script, b, img[onerror])").count() == 0


def test_the_keyboard_alone_is_enough(page):
    def tab_to(target):
        for _ in range(30):
            page.keyboard.press("Tab")
            if target.evaluate("it => it === document.activeElement"):
                return
        pytest.fail("Tab never reaches it")

    tab_to(page.get_by_role("slider"))
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "Loose")
    settled(page)
    words = page.locator("#sentences .word")
    tab_to(words.first)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tooltip")).to_contain_text("From lighthouse.txt")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(words.nth(1)).to_be_focused()
    tab_to(page.get_by_role("tab", name="Sentences"))
    for name in [*TABS[1:], TABS[0]]:
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("tabpanel", name=name)).to_be_visible()


def test_the_colours_follow_the_system_until_they_are_chosen(visit):
    def is_dark():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    page = visit(color_scheme="dark")
    assert is_dark()
    press(page, "Dark colours")
    page.reload()
    assert not is_dark()


@pytest.mark.parametrize(("colours", "width"), [("light", 1280), ("dark", 320)])
def test_every_view_is_accessible_and_fits(visit, chat, colours, width):
    page = visit(color_scheme=colours, viewport={"width": width, "height": 800})

    def check():
        settled(page)
        page.wait_for_function("() => !document.getAnimations().length")
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.locator("#sentences .word").first.click()
    check()
    press(page, "Close")
    for name in reversed(TABS):
        panel = open_tab(page, name)
        if name == "Chat":
            enter(panel.get_by_label("Message"), "Is the goat well?")
        check()
    page.locator("#sentences .keep").first.click()
    drop(page, "#source", {chat.name: chat.read_bytes()})
    expect(page.get_by_label("Author")).to_be_visible()
    open_tab(page, "Dialogue")
    check()
    open_tab(page, "Sentences")
    page.get_by_text("How to read it").click()
    page.get_by_text("More options").first.click()
    enter(page.locator("#sentences-contains"), "walrus")
    check()


def test_a_drop_goes_to_the_tab_that_it_fell_on(page, examples):
    learn(page, SMALL)
    midi = (examples / "tunes.mid").read_bytes()
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("reels/a.mid", midi)
    panel = open_tab(page, "Tune")
    drop(page, ".roll", {"reels.zip": packed.getvalue()})
    expect(panel.get_by_role("status")).to_contain_text("after reels.zip.")
    drop(page, ".roll", {"a.mid": midi, "notes.txt": b"some words"})
    expect(panel.get_by_role("status")).to_contain_text("after a.mid. Left out, as not MIDI: notes.txt.")
    drop(page, ".roll", {"song.mp3": b"ID3"})
    expect(panel.get_by_role("alert")).to_contain_text("song.mp3 is not a MIDI file")
    expect(panel.get_by_role("status")).to_contain_text("after a.mid.")
    panel = open_tab(page, "Names")
    drop(page, ".names", {"mine.txt": "marina\nkarin\ndario\n".encode("utf-16")})
    expect(panel.get_by_label("Names to learn from")).to_have_value("marina\nkarin\ndario")
    assert "karina" in panel.get_by_role("listitem").all_text_contents()
    expect(page.locator("#source-name")).to_have_text("Your pasted text")
    drop(page, "#source", {"other.txt": SMALL.encode()})
    expect(page.locator("#source-name")).to_have_text("other.txt")


def test_a_new_tune_is_new(page):
    panel, rolls = open_tab(page, "Tune"), set()
    for _ in range(6):
        press(panel, "New tune")
        rolls.add(panel.locator(".roll").inner_html())
    assert len(rolls) == 6


def test_a_file_is_named_in_the_command_as_it_is_on_disk(page, run_command, tmp_path):
    for name in ("what? me: no.txt", "-", 'a\\"b".txt'):
        (tmp_path / name).write_text(SMALL)
        drop(page, "h1", {name: SMALL.encode()})
        expect(page.locator("#source-name")).to_have_text(name)
        assert run_command(page) == sentences(page)


def test_a_list_field_shows_how_it_was_read(page):
    items = page.locator("#sentences-avoid + .items")
    enter(option(page, "Leave out"), "walrus inspector")
    expect(items.locator("bdi")).to_have_text(["walrus inspector"])
    expect(items).to_contain_text("one phrase")
    enter(option(page, "Leave out"), "walrus, inspector")
    expect(items).to_have_text("walrus inspector")
    expect(items.locator("bdi")).to_have_text(["walrus", "inspector"])


def test_every_box_takes_the_direction_of_its_text_and_hides_nothing_of_its_form(page):
    assert page.locator("textarea:not([dir=auto]), input:not([type], [inputmode], [dir=auto])").count() == 0
    box = open_tab(page, "Write").get_by_role("textbox")
    box.fill("שלום, עולם!")
    expect(box).to_have_css("direction", "rtl")
    hiding = "all => all.flatMap(it => [it.id, it.name]).filter(name => name in HTMLFormElement.prototype)"
    assert page.locator("input, select, textarea, button").evaluate_all(hiding) == []


@pytest.mark.parametrize(
    ("tab", "said", "shown"),
    [
        ("Names", "Impossible: too small. Try more text, or max_copy=1 to allow copies.", "Too small. Try more text."),
        ("Names", "No. Try a higher `max_copy`, or a change to `start`.", "No. Try a change to “Start with”."),
        ("Names", "my_list.txt has no 'a=b'. Try split='auto'.", "my_list.txt has no 'a=b'."),
        (
            "Tune",
            "No. Add more melodies, lower `order`, or raise the limit: max_copy=1 lifts it.",
            "No. Add more melodies.",
        ),
        ("Verse", "It has no line of the metre 01001.", "It has no line of the rhythm da-DUM-da-da-DUM."),
    ],
)
def test_a_message_is_put_in_the_pages_own_words(page, tab, said, shown):
    page.route(re.compile("/api/(names|tune|poem)"), lambda route: route.fulfill(status=422, json={"detail": said}))
    expect(open_tab(page, tab).get_by_role("alert")).to_have_text(shown)


def test_outputs_are_kept_by_a_click_or_a_key_and_leave_together(page, tmp_path):
    enter(option(page, "Seed"), "12")
    option(page, "No repeats").check()
    first = sentences(page)
    page.get_by_role("button", name="Keep").first.click()
    page.keyboard.press("3")
    expect(page.get_by_role("button", name="Keep", pressed=True)).to_have_count(2)
    learn(page, SMALL)
    (name := open_tab(page, "Names").locator(".keep").first).click()
    kept = [first[0], first[2], name.text_content()]
    assert copied(page, "Copy what is kept").splitlines() == kept
    assert downloaded(page, "Download what is kept", tmp_path).read_text(encoding="utf-8").splitlines() == kept
    page.get_by_role("button", name="Remove").first.click()
    expect(name).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#kept li p")).to_have_text([first[2], first[0]])


@pytest.mark.parametrize(("repeats", "is_whole"), [(1, True), (100, False)])
def test_a_phone_shrinks_a_cloud_as_far_as_its_smallest_word_allows(visit, serve, repeats, is_whole):
    """One far likelier word leaves the others as small as words are ever drawn."""
    words = ["hippopotamuses"] * repeats + [f"caterpillar{letter}" for letter in "abcdefghijk"]
    model = Model.from_text([f"the {word} sat on mat {number}" for number, word in enumerate(words)])
    page = visit(serve(model), viewport={"width": 360, "height": 640})
    page.locator("#sentences").get_by_role("button", name="the", exact=True).first.click()
    settled(page)
    (cloud := page.get_by_role("img", name="Cloud")).evaluate("it => it.decode()")
    page.wait_for_function("it => it.style.minWidth", arg=cloud.element_handle())
    assert cloud.evaluate("it => it.width <= it.parentElement.clientWidth") == is_whole
    assert (cloud.evaluate("it => it.width / it.naturalWidth") > 0.7) != is_whole


def test_a_phone_shows_results_whole_words_and_pictures_that_can_be_read(visit):
    page = visit(viewport={"width": 360, "height": 640})
    expect(page.locator("#sentences li").first).to_be_in_viewport()
    enter(option(page, "Must include"), "the")
    page.get_by_role("button", name=re.compile("^the$", re.IGNORECASE)).first.click()
    settled(page)
    scales = "all => Promise.all(all.map(it => it.decode().then(() => it.width / it.naturalWidth)))"
    assert page.get_by_role("img", name="Flowchart").evaluate_all(scales)[0] > 0.7
    press(page, "Close")
    press(page, "Change text")
    learn(page, "my uninterestingness\nmy uninterestingnesses\nmy uninterestedness")
    open_tab(page, "Write").get_by_role("textbox").fill("my unint")
    settled(page)
    whole = "all => all.map(it => it.scrollWidth <= it.clientWidth && it.getBoundingClientRect().right < 360)"
    assert page.locator("#suggestions button").evaluate_all(whole) == [True] * 3


def test_taking_a_suggestion_loses_nothing_and_can_be_undone(page):
    def take(word):
        settled(page)
        page.locator("#suggestions").get_by_text(word, exact=True).first.click()

    learn(page, "The goat once ate an anchor.\nIt ate an anchor too.")
    box = open_tab(page, "Write").get_by_role("textbox")
    box.press_sequentially("The goat once ate an")
    expect(page.get_by_title("In place of “an”")).to_contain_text("anchor")
    take("anchor")
    expect(box).to_have_value("The goat once ate an anchor ")
    box.press("ControlOrMeta+z")
    expect(box).to_have_value("The goat once ate an")
    take("anchor")
    box.press(".")
    expect(box).to_have_value("The goat once ate an anchor.")
    box.fill("The goxxt once")
    for _ in "xxt once":
        box.press("ArrowLeft")
    take("goat")
    expect(box).to_have_value("The goat once")


def test_a_second_file_is_added_and_a_draft_is_traced_to_its_writer(page, run_command, tmp_path):
    learn(page, SMALL)
    open_tab(page, "Write").get_by_role("textbox").fill("owls hunt mice")
    page.get_by_text("Who would have written this?").click()
    expect(page.locator("#whose")).to_contain_text("To compare writers")
    (path := tmp_path / "owls.txt").write_text("owls hunt mice on warm nights")
    choose(page, path, "Add another file…")
    expect(page.locator("#source-name")).to_have_text("pasted.txt and owls.txt")
    expect(page.locator("#whose li bdi")).to_have_text(["owls.txt", "pasted.txt"])
    open_tab(page, "Sentences")
    (tmp_path / "pasted.txt").write_text(SMALL)
    assert run_command(page) == sentences(page)


def test_what_was_left_out_is_counted(page, chat):
    drop(page, "h1", {"chat.txt": chat.read_bytes() + b"04/03/2024, 11:00 - Ann: <Media omitted>\n"})
    expect(page.locator("#left-out li")).to_have_text(["system lines and placeholders: 1"])


def test_people_and_lines_are_left_out(page, chat, run_command):
    choose(page, chat)
    enter(reading_option(page, "Leave out these people"), "ann")
    enter(reading_option(page, "Leave out lines that have"), "Wet Frogs, .*, (")
    expect(page.locator("#source-size")).to_have_text("12 words · 2 passages")
    assert set(sentences(page)) <= {"big dogs sat on thin ice", "tall goats sat on cold logs"}
    assert run_command(page) == sentences(page)


def test_fields_stand_in_line_and_an_empty_chat_stays_within_its_card(visit):
    page = visit(viewport={"width": 1000, "height": 800})
    option(page, "Order")
    boxes = [field.bounding_box() for field in page.locator("#sentences .fields :is(input, select)").all()]
    assert len({round(box["y"]) for box in boxes}) == -(-len(boxes) // 4)  # four to a row
    message = open_tab(page, "Chat").get_by_label("Message").bounding_box()
    card = page.locator("#playground").bounding_box()
    assert message["y"] + message["height"] + 16 <= card["y"] + card["height"]  # the radius of its corner


def test_paragraphs_on_a_subject(page, run_command):
    option(page, "Counted in").select_option("Paragraphs")
    enter(option(page, "About"), "goats")
    [text] = sentences(page)
    assert ["goat" in paragraph.lower() for paragraph in text.split("\n\n")] == [True] * 3
    assert run_command(page) == text.splitlines()
    enter(option(page, "About"), "zebra")
    expect(problem_beside(option(page, "About"))).to_contain_text("which “About” asks for")


def test_two_files_are_mashed_up(page, run_command, tmp_path):
    expect(page.get_by_label("Mash up")).to_be_hidden()
    files = {"a.txt": b"red cats sat on warm mats\nold owls sat on my knee", "b.txt": b"big dogs sat on cold logs"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    drop(page, "h1", files)
    page.get_by_label("Mash up").check()
    assert [("dogs" in text) != ("logs" in text) for text in sentences(page)] == [True] * 5
    assert run_command(page) == sentences(page)


def test_the_authors_of_a_chat_hold_a_dialogue(page, chat, run_command):
    expect(page.get_by_role("tab", name="Dialogue")).to_be_hidden()
    with chat.open("a") as file:
        file.write("04/03/2024, 11:00 - Cy: we love wet rain\n04/03/2024, 11:01 - Cy: they love dry sand\n")
    choose(page, chat)
    page.get_by_label("Author").select_option("Ann")
    panel = open_tab(page, "Dialogue")
    assert run_command(page) == copied(panel, "Copy dialogue").splitlines()
    panel.get_by_label("Cy").check()
    expect(panel.get_by_role("alert")).to_have_text("Tick someone for Cy to talk to.")
    panel.get_by_label("Bo O'Neil").check()
    enter(option(page, "Turns"), "4")
    assert sorted(panel.locator(".speaker").all_text_contents()) == ["Bo O'Neil", "Bo O'Neil", "Cy", "Cy"]
    assert run_command(page) == panel.locator(".keep").evaluate_all("all => all.map(it => it.value)")
    assert "Cy" not in page.url


def test_a_dialogue_says_who_is_left_out(page, chat):
    with chat.open("a") as file:
        file.write("04/03/2024, 11:00 - Cy: ok\n04/03/2024, 11:01 - Di: no\n")
    choose(page, chat)
    panel = open_tab(page, "Dialogue")
    expect(panel.get_by_role("status")).to_have_text("Left out, with too little text: Cy, Di.")
    panel.get_by_label("Ann").check()
    expect(panel.locator("#too-quiet")).to_be_empty()
