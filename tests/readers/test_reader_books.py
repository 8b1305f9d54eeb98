import pytest
from readers.reader_helpers import docx, read_file, said, texts, zipped

from burble.errors import BadSource
from burble.readers.reasons import LeftOut
from burble.text.passages import split_passages

HEADER = "The Project Gutenberg eBook of Pears\n\nA licence.\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK PEARS ***\n"
END = "\n*** END OF THE PROJECT GUTENBERG EBOOK PEARS ***\n\nMore licence, to hear about new eBooks.\n"
STORY = "It was a wet year, and the\n  pears were late.\n\n\n“Late!” said Mr. B____.\n"


def only_text(*args, **options):
    (text,) = texts(read_file(*args, **options))
    return text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (HEADER + START, END),
        (HEADER + "***START OF THIS PROJECT GUTENBERG EBOOK PEARS AND\nPLUMS***\n", END),
        (HEADER + "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n", ""),
        (START + "\nProduced by somebody and\nsomebody else\n", "\nEnd of Project Gutenberg's Pears\n" + END),
        ("", "\nEnd of the Project Gutenberg EBook of Pears\n"),
        (START + "\nPEARS\n\nby A. Writer\n\n\nChapter One\n\nThe Wet Year\n", "\n  * * *\n\nTHE END\n" + END),
        (START + "\nContents\n\nThe wet year     1\nThe dry year     9\n\nEpilogue.\n\n\nI. The Year\n", END),
        (START + "\n[Illustration: a\npear]\n\nTranscriber's Note:\n\nWe mended it.\n", END),
    ],
)
def test_gutenberg_leaves_only_the_story_with_its_lines(tmp_path, before, after):
    assert only_text(tmp_path, "a.txt", before + "\n" + STORY.replace("wet", "_wet_") + after) == STORY


@pytest.mark.parametrize(
    "paragraph",
    [
        "阿Q今天没有来。",
        "I. A pear belongs to whoever picks it first.",
        "Part of me wanted to stay.",
        "“STOP”",
        "Call me Wren.",
    ],
)
def test_short_paragraphs_are_not_taken_for_headings(tmp_path, paragraph):
    assert paragraph in only_text(tmp_path, "a.txt", f"{START}\nCHAPTER I\n\n\n{paragraph}\n\n{STORY}{END}")


def test_books_joined_in_one_file_all_survive(tmp_path):
    book = HEADER + START + STORY + END
    assert only_text(tmp_path, "a.txt", book + book + "My own notes.\n") == f"{STORY}\n{STORY}\nMy own notes.\n"


def test_only_fixed_notes_leave_plain_text(tmp_path):
    text = "Thank you. (Applause.) We [sic] will\n[Laughter]\ngo (music aside) on. [applause]\n"
    assert only_text(tmp_path, "a.txt", text) == "Thank you. We [sic] will\ngo (music aside) on.\n"


@pytest.mark.parametrize("line_end", ["\n", " \n"])
def test_aozora_markup_is_taken_out(tmp_path, line_end):
    rule = "-" * 30
    lines = ["題", rule, "《》：ルビ", rule, "一［＃「一」は中見出し］", "白｜猫《ねこ》が寝る［＃傍点］。", "底本：本"]
    assert only_text(tmp_path, "a.txt", line_end.join(lines).encode("cp932")).strip() == "白猫が寝る。"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Tea &amp;\n  <i>to</i>ast<p>Jam", "Tea & toast\n\nJam"),
        ("<p>one<br>\ntwo<br/><br/>three</p>", "one\ntwo\n\nthree"),
        ('<div><div class="line">one<br></div>\n<div class="line">two</div></div>', "one\ntwo"),
        ("<head><title>t</title><style>a{}</style><body><nav>n</nav><h2>h</h3>one<script>s</script>", "one"),
        ('<p>o<span class="pagenum">[5]</span>ne<ul><li><a href="/">Home</a></ul>', "one"),
        ('<p>see <a href="/">this page</a> now, <a name="b">Q&A', "see this page now, Q&A"),
        ("<pre><code>x = 1</code></pre><pre>one\ntwo</pre>", "one\ntwo"),
        ("<![if word]><![odd[ x ]]><ruby>猫<rt>ねこ</ruby>だ", "猫だ"),
        ('<header><p>My blog</header><div class="toc"><main><time>4 March</time><p>one</main></div>', "one"),
        ('one<sup class="reference">[1]</sup><aside>Subscribe</aside><p style="display: none">no', "one"),
        ('<p><span class="i0">one</span> <span class="i2">two</span>', "one\ntwo"),
        ("<div>" * 5000 + "deep", "deep"),
        (f"<pre>{HEADER}{START}</pre><h1>Pears</h1><p>Late.</p><pre>{END}</pre>", "Late.\n"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_html_gives_paragraphs_and_keeps_verse_lines(tmp_path, markup, text):
    assert only_text(tmp_path, "a.html", markup) == text


def test_html_that_breaks_off_names_the_line(tmp_path):
    with pytest.raises(BadSource, match=r"cut short.*line 2"):
        read_file(tmp_path, "a.html", '<p>one\n<a href="htt')


def test_a_chat_saved_as_html_asks_for_json(tmp_path):
    with pytest.raises(BadSource, match="Export it as JSON"):
        read_file(tmp_path, "a.html", '<div class="chatlog">Ann 10:00 hello</div>')


def test_markdown_loses_its_marks(tmp_path):
    text = (
        "---\ntitle: Pears\n---\n# Pears\n\n"
        "A *wet* [year](https://example.org/the-year-of-the-late-pears),\nand late.[^1] ![a](b.png)\n\n"
        "```\ncode\n```\n\n> one  \n> two\0\n"
    )
    reading = read_file(tmp_path, "a.md", text)
    assert texts(reading) == ["A wet year, and late.\n\none\ntwo"]
    assert reading.left_out == {LeftOut.BOILERPLATE: 1, LeftOut.HEADING: 1, LeftOut.CODE: 1}


EPUB = {
    "META-INF/container.xml": '<container xmlns="c"><rootfile full-path="in/a.opf"/></container>',
    "in/a.opf": '<package xmlns="p"><item id="a" href="a.html"/><item id="b" href="b%20b.html"/>'
    '<item id="n" href="n.html" properties="nav"/>'
    '<itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></package>',
    "in/a.html": "<title/><p>Second.</p>",
    "in/b b.html": "<h1>One</h1><p>First.</p>",
    "in/n.html": "<p>Contents</p>",
}


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    assert only_text(tmp_path, "book", zipped(EPUB)) == "First.\n\nSecond."


def test_a_locked_epub_says_so(tmp_path):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="in/a.html"/></e>'}
    with pytest.raises(BadSource, match="DRM"):
        read_file(tmp_path, "a.epub", zipped(EPUB | lock))


def test_word_gives_the_body_as_it_now_stands(tmp_path):
    body = (
        '<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>Pears</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>A w</w:t></w:r><w:del><w:delText>dry</w:delText></w:del><w:r><w:t>et year.</w:t></w:r>"
        "<w:moveFrom><w:t>moved</w:t></w:moveFrom></w:p><w:p/><w:p><w:t>one</w:t><w:br/><w:t>two</w:t></w:p>"
    )
    assert only_text(tmp_path, "a.docx", docx(body)) == "A wet year.\n\none\ntwo"


def test_xml_that_nests_or_multiplies_without_bound_is_refused(tmp_path):
    with pytest.raises(BadSource, match="nested more than 500"):
        read_file(tmp_path, "a.docx", docx("<w:r>" * 600 + "</w:r>" * 600))
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(BadSource, match="not valid XML"):
        read_file(tmp_path, "a.docx", docx("&e9;", f'<!DOCTYPE d [<!ENTITY e0 "pear pear">{entities}]>'))


def cues(*bodies, gap="\n\n"):
    return gap.join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{body}" for n, body in enumerate(bodies, 1))


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\n \n"])
@pytest.mark.parametrize("header", ["", "WEBVTT\n\nNOTE a remark\n\n"])
def test_subtitles_become_running_speech(tmp_path, header, gap):
    text = header + cues("[door\nslams]", "{\\an8}MAN: <i>Tea &amp;", "toast?\n- No.", "\x1b[1mNo.", gap=gap)
    (document,) = read_file(tmp_path, "a", text).documents
    assert (document.text, document.layout) == ("Tea &\ntoast?\nNo.\nNo.", "prose")


def test_rolling_captions_say_each_line_once(tmp_path):
    assert only_text(tmp_path, "a.srt", cues("one", "one\ntwo", "two", "two\nsix")) == "one\ntwo\nsix"


def test_speakers_are_left_out_in_any_script_and_in_meetings(tmp_path):
    film = cues("ÉLODIE : Oui.", "- ИВАН: Да.", "Listen: I <3 you > all.", "One.\n\nTwo.", "Six.", "Ten.")
    assert only_text(tmp_path, "a.srt", film) == "Oui.\nДа.\nListen: I <3 you > all.\nOne.\nTwo.\nSix.\nTen."
    meeting = "WEBVTT\n\n" + cues("Ann\xa0Smith: Listen: one.", "ben j (he/him): Two.")
    assert said(read_file(tmp_path, "a.vtt", meeting)) == [("Ann Smith", "Listen: one."), ("ben j", "Two.")]


@pytest.mark.parametrize("rest", ["2", "2\n00:00:0", "2\n00:00:02,000 --> 00:0"])
def test_subtitles_cut_inside_a_timing_name_the_line(tmp_path, rest):
    with pytest.raises(BadSource, match=r"cut short at line [56]"):
        read_file(tmp_path, "a.srt", f"{cues('one')}\n\n{rest}")


POEM = ["the wind is in the tree,", "the rain is on the wall,", "", "and nobody will come", "until the pears fall."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\n".join(POEM)),
        ("a.md", "\n".join(POEM)),
        ("indented.md", "".join(f"    {line}\n" for line in POEM)),
        ("a.html", "".join(f"<p>{line or '&nbsp;'}</p>" for line in POEM)),
        ("divs.html", "".join(f"<div>{line or '<br>'}</div>\n" for line in POEM)),
        ("a.docx", docx("".join(f"<w:p><w:t>{line}</w:t></w:p>" for line in POEM))),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_verse_keeps_its_lines_and_stanzas_in_any_format(tmp_path, name, content):
    (document,) = read_file(tmp_path, name, content).documents
    assert split_passages(document, "auto") == (list(filter(None, POEM)), [1, 2, 1, 2])


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("Type <title> or <script>, <b>then</b> go.", "Type <title> or <script>, then go."),
        ("---\n# a remark\ntags: a\n---\n[[Ann Smith|Ann]] at ==the== [[Mill]] ![[a.png]]", "Ann at the Mill"),
        ("- [x] one\n\n> [!NOTE]\n> two\n\n{{< figure a >}} {% include b %}", "one\n\ntwo"),
        ("\tIt was a long day.\n\nSo:\n\n    print(one, two)\n", "It was a long day.\n\nSo:"),
    ],
)
def test_markdown_as_people_write_it(tmp_path, marked, plain):
    assert only_text(tmp_path, "a.md", marked) == plain


def test_word_leaves_out_the_title_block_and_code(tmp_path):
    styles = ("Author", "Date", "SourceCode", "BodyText")
    body = "".join(f'<w:p><w:pStyle w:val="{style}"/><w:t>{style}</w:t></w:p>' for style in styles)
    assert only_text(tmp_path, "a.docx", docx(body)) == "BodyText"


def test_markdown_may_open_with_a_tag(tmp_path):
    assert only_text(tmp_path, "a.md", '<p align="center">One.</p>\n\n*Two.*') == "One.\n\nTwo."


def test_a_sentence_in_capitals_is_no_heading(tmp_path):
    text = f"{START}\n\nTHE WET YEAR.\n\nShe read it.\n\nPEARS LOST. COME AT ONCE.\n\nShe went.\n{END}"
    assert only_text(tmp_path, "a.txt", text) == "She read it.\n\nPEARS LOST. COME AT ONCE.\n\nShe went.\n"


def test_word_finds_its_body_by_the_packages_own_index(tmp_path):
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": '<r><r Type="a/thumbnail" Target="b"/><r Type="a/officeDocument" Target="/word/c2.xml"/></r>',
        "word/c2.xml": '<w:document xmlns:w="w"><w:p><w:t>one</w:t></w:p></w:document>',
    }
    assert only_text(tmp_path, "a.docx", zipped(parts)) == "one"


def test_webvtt_is_read_in_all_its_forms_with_voices_as_authors(tmp_path):
    text = (
        "WEBVTT - a meeting\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "0:0:0.0 --> 0:0:5.32\n<v Ann Lee>One,</v>\n\nNOTE a remark\non two lines\n\n"
        "a-name/1\n00:05.320\t-->\t00:06.000 line:0\n<v.loud Ann Lee>two.</v> <v Ben &amp; Cy><c.red>Six.</c>\n\n"
        "1000:00:00.000  -->  1000:00:01.000\n\nTen."
    )
    expected = [("Ann Lee", "One,\ntwo."), ("Ben & Cy", "Six."), (None, "Ten.")]
    assert said(read_file(tmp_path, "a.vtt", text)) == expected
    with pytest.raises(BadSource, match="timing at line 7"):
        read_file(tmp_path, "a.vtt", text.replace("0:0:0.0 ", "0.0 "))
