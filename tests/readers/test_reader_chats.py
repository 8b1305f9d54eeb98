import pytest
from readers.reader_helpers import read, read_file, said, texts, write, zipped

from burble.errors import BadSource
from burble.readers.reasons import LeftOut


def discord_export(*messages):
    return {"guild": {}, "channel": {}, "messages": messages}


def discord_message(content, type="Default", is_bot=False):
    return {"type": type, "content": content, "author": {"name": "ann", "isBot": is_bot}}


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("**a** *b* __c__ ~~d~~ ||e|| `f` ***g*** **_h_**", "a b c d e f g h"),
        ("<@1> meet in <#2> <:wave:3> :a::b: now", "meet in now"),
        ("> theirs\n## mine ```py\ncode\n```", "mine"),
        ("mine\n>>> theirs\nstill theirs", "mine"),
        ("a \\*star\\* and an under\\_score", "a *star* and an under_score"),
        ("see [the map](<https://example.org>)", "see the map"),
        ("2 * 3 * 4, snake_case_name, 10:30:45 ¯\\_(ツ)_/¯ :) :D", None),
    ],
)
def test_chat_marks_are_taken_out(tmp_path, marked, plain):
    assert texts(read_file(tmp_path, "a.json", discord_export(discord_message(marked)))) == [plain or marked]


def test_discord_leaves_out_system_lines_and_bots(tmp_path):
    messages = (discord_message("one", "Reply"), discord_message("two", "Call"), discord_message("six", is_bot=True))
    reading = read_file(tmp_path, "a.json", discord_export(*messages))
    assert (said(reading), reading.left_out) == ([("ann", "one")], {LeftOut.NOTICE: 1, LeftOut.BOT: 1})
    table = "Author ID;Author;Date;Content;Attachments;Reactions\n1;ann;2;*one*;;\n1;ann;2;Pinned a message.;;\n"
    assert said(read_file(tmp_path, "a.csv", table)) == [("ann", "one")]


@pytest.mark.parametrize("direct", [1, 3, 12, "DM", "GROUP_DM", "PRIVATE_THREAD"])
def test_a_discord_package_holds_back_direct_messages(tmp_path, direct):
    package = {
        "README.txt": "Welcome",
        "Account/user.json": {"email": "ann@example.org"},
        "Activity/analytics/events.json": "never parsed",
        "Messages/index.json": {"1": "general"},
        "Messages/c1/channel.json": {"type": 0},
        "Messages/c1/messages.csv": "ID,Timestamp,Contents,Attachments\n2,b,newer,\n1,a,older,\n",
        "Messages/c2/channel.json": {"type": direct},
        "Messages/c2/messages.json": [{"ID": 3, "Timestamp": "c", "Contents": "psst"}],
    }
    assert texts(read_file(tmp_path, "a.zip", zipped(package))) == ["older", "newer"]
    assert texts(read(tmp_path / "a.zip", include_private=True)) == ["older", "newer", "psst"]


def test_telegram_joins_pieces_and_ignores_the_rest_of_an_account(tmp_path):
    pieces = [
        "a ",
        {"type": "bold", "text": "b"},
        "ig ",
        {"type": "link", "text": "t.me"},
        {"type": "pre", "text": "x"},
    ]
    common = {"type": "message", "date_unixtime": "1", "from": None, "from_id": "user1"}
    messages = [
        common,
        common | {"text": pieces},
        common | {"text": "two", "forwarded_from": None},
        common | {"text": "six", "type": "service"},
    ]
    account = {"contacts": {"list": [{"first_name": "Ben"}]}, "chats": {"list": [{"messages": messages}]}}
    for export in ({"messages": messages}, account):
        folder = write(tmp_path, {"result.json": export, "files/shared.txt": "not theirs"})
        assert said(read(folder)) == [("user1", "a big")]


def test_slack_reads_public_channels_by_default(tmp_path):
    def day(text, **more):
        return [{"type": "message", "ts": "1", "user": "U1", "text": text, **more}]

    export = {
        "users.json": [{"id": "U1", "name": "ann"}],
        "channels.json": [{"name": "café"}],
        "café/2024-03-04.json": day("<!here> <https://example.org|this> &lt;b&gt; *is* <mailto:a@b.cd|a@b.cd>")
        + day("joined", subtype="channel_join")
        + day("built", bot_id="B1"),
        "D0123456789/2024-03-04.json": day("psst"),
        "plans/2024-03-04.json": day("secret"),
    }
    assert said(read_file(tmp_path, "a.zip", zipped(export))) == [("ann", "this <b> is")]
    assert {"psst", "secret"} < set(texts(read(tmp_path / "a.zip", include_private=True)))


def test_messenger_is_repaired_and_put_in_order(tmp_path):
    contents = ["Zoë sent an attachment.", "Reacted 🍐 to your message ", "Ben sent a photo.", "déjà vu 🍐"]
    messages = [
        {"sender_name": "ZoÃ« B", "timestamp_ms": -number, "content": content.encode().decode("latin-1")}
        for number, content in enumerate(contents)
    ]
    download = {
        "your_facebook_activity/messages/inbox/a_1/message_1.json": {"participants": [], "messages": messages},
        "your_facebook_activity/messages/inbox/a_1/files/shared.txt": "not theirs",
        "connections/friends/your_friends.json": {"friends": [{"name": "Cal"}]},
    }
    assert said(read(write(tmp_path, download))) == [("Zoë B", "déjà vu 🍐"), ("Zoë B", "Ben sent a photo.")]


@pytest.mark.parametrize(
    "stamp",
    [
        *("4/3/24, 9:06\u202fAM -", "04.03.2024, 09:06 -", "2024-03-04, 9:06 p. m. -", "4.3.2024 klo 9.06 -"),
        *("2024. 3. 4. 오후 9:06 -", "2024/3/4 下午9:06 -", "09:06, 04/03/2024 -", "2024-03-04, 09 h 06 -"),
        "4/3/24,\xa009:06\xa0-",
        *("[4/3/24, 09:06:00]", "[3/4/2567 BE, 09:06:00]", "[٤\u200f/٣\u200f/٢٠٢٤، ٩:٠٦:٠٠ م]"),
    ],
)
def test_whatsapp_takes_the_dates_of_any_locale(tmp_path, stamp):
    lines = ['Ann named it "Plan: pears"', "Ann: one: *two*\n10:30 - tea", "~\u202fBen: six"]
    chat = "".join(f"{stamp} {line}\n" for line in lines)
    assert said(read_file(tmp_path, "a.txt", chat)) == [("Ann", "one: two\n10:30 - tea"), ("Ben", "six")]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("1/1/24, 10:00 - Ann: <Medien ausgeschlossen>", []),
        ("1/1/24, 10:00 - Ann: null", []),
        ("1/1/24, 10:00 - Ann: This message was deleted", []),
        ("1/1/24, 10:00 - Ann: POLL:\nWhen?\nOPTION: now (1 vote)\nOPTION: later (0 votes)", []),
        ("1/1/24, 10:00 - Ann: location: https://maps.google.com/?q=1.5,2.5", []),
        ("1/1/24, 10:00 - Ann: IMG-20240101-WA0001.jpg (arquivo anexado)\nour cat", ["our cat"]),
        ("1/1/24, 10:00 - Ann: hello <This message was edited>", ["hello"]),
        ("1/1/24, 10:00 - Ann: \u200ehello", ["hello"]),
        ("1/1/24, 10:00 - Ann: I like it (a lot)", ["I like it (a lot)"]),
        ("1/1/24, 10:00 - Ann: <Media omitted>\nour cat", ["our cat"]),
        ("1/1/24, 10:00 - Ann: <Media omitted>\nscored 9.75", ["scored 9.75"]),
        ("1/1/24, 10:00 - Ann: <Media omitted>\nwell...okay", ["well...okay"]),
        ("\u200e[1/1/24, 10:00:00] Ann: my cat.Nice \u200eimage omitted", ["my cat.Nice"]),
        ("1/1/24, 10:00 - Ann: <Media omitted>\nTax return 2023.pdf", []),
        ("1/1/24, 10:00 - Ann: our walk.gpx (file attached)\nour walk.gpx", []),
        ("1/1/24, 10:00 - Ann: a\n<sigh> b\n1/1/24, 10:00 - Ann: c", ["a\n<sigh> b", "c"]),
        ("1/1/24, 10:00 - Ann: <hugs you all>", ["<hugs you all>"]),
        ("1/1/24, 10:00 - Ann: meet here https://maps.google.com/?q=1.5,2.5", ["meet here"]),
        ("1/1/24, 10:00 - Ann: ask @447700900123 or @\u2068Ben Jones\u2069 now", ["ask or now"]),
        ("1/1/24, 10:00 - Ann: [1/1, 09:01] Ben: his\n[1/1, 9:02 PM] Cal: hers\nmine", ["mine"]),
        ("[1/1/24, 10:00:00] Ann: \u200eany wording at all", []),
        ("\u200e[1/1/24, 10:00:00] Ann: a.pdf • \u200e2 pages \u200edocument omitted", []),
        ("\u200e[1/1/24, 10:00:00] Ann: our cat \u200e<attached: 1.jpg>", ["our cat"]),
        ("[1/1/24, 10:00:00] Ann: hello \u200e<any wording>", ["hello"]),
    ],
)
def test_whatsapp_leaves_out_what_the_phone_wrote(tmp_path, line, kept):
    chat = {"_chat.txt": f"{line}\n1/1/24, 10:01 - Ben: last\n", "attached.txt": "not theirs"}
    assert texts(read_file(tmp_path, "a.zip", zipped(chat))) == [*kept, "last"]


@pytest.mark.parametrize(
    "log",
    [
        "--- Log opened\n10:00 -!- ann has joined\n10:01 <@ann[m]> {}\n10:02  * ann waves\n",
        "[10:00:00] *** Joins: ann\n[10:01:00] <ann[m]> {}\n[10:02:00] -Serv- hello\n",
        "2024-03-04 10:00:00\t-->\tann has joined\n2024-03-04 10:01:00\t+ann[m]\t{}\n",
        "2024-03-04T10:01:00  <ann[m]> {}\n",
        "[04/03/2024 10:01 PM] <ann[m]> {}\n",
        "<ann[m]> {}\n* ann waves\n",
        "10:01\xa0<ann[m]>\xa0{}\n",
        "Mar 04 10:01:00 <ann[m]>\t{}\n",
    ],
)
def test_irc_logs_give_what_was_said(tmp_path, log):
    reading = read_file(tmp_path, "a.log", log.format("\x02one\x02 \x0304,01<two>\x03"))
    assert said(reading) == [("ann[m]", "one <two>")]


@pytest.mark.parametrize("nick", ["ann/discord", "ann🍐", "🍐", "ann'", "ann+"])
def test_irc_takes_the_nicks_that_bridges_make(tmp_path, nick):
    assert said(read_file(tmp_path, "a.log", f"10:00 <ben> one\n10:01 <{nick}> two\n")) == [
        ("ben", "one"),
        (nick, "two"),
    ]


def test_each_line_of_an_irc_log_has_its_own_encoding(tmp_path):
    log = "10:00 <ann> le bébé dort\n".encode() + "10:01 <ben> le bébé dort\n".encode("cp1252")
    assert texts(read_file(tmp_path, "a.log", log)) == ["le bébé dort"] * 2


def test_irc_leaves_out_who_is_addressed_and_days_when_nobody_spoke(tmp_path):
    logs = {
        "1.log": "[10:00:00] *** Joins: ann (~ann@host.example)\n",
        "2.log": "[10:00:00] <ann> note: one\n[10:01:00] <ben> ann: two\n",
    }
    assert texts(read(write(tmp_path, logs))) == ["note: one", "two"]


@pytest.mark.parametrize("stamp", ["4/3/24, 09:06 -", "[4/3/24, 09:06:00]", "4/3/24, 09:06:00:"])
@pytest.mark.parametrize(
    "name",
    [
        *("<b>Cy", "<3 Mum", "<Cy>", "[Cy]", "Cy (work)", "Cy - work", "- Cy", "~", "007", "🍐"),
        *("Cy :)", ":) Cy", "Cy:", "Work:Cy", "Cy 12:30", "Dr: Cy"),
        *('Cy "Pear" Jo', "Cy 5'11\"", "Cy “x", "”Cy”", 'Cy ":)"'),
    ],
)
def test_whatsapp_takes_any_name(tmp_path, stamp, name):
    messages = [(name, "one"), ("Ann", "note: two"), (name, "note: six"), (name, 'a 12" ten'), ("Ann", "note: end")]
    chat = "".join(f"{stamp} {author}: {text}\n" for author, text in messages)
    notices = ['Ann changed the name from "a: b" to "Plan: pears"', f"Ann added {name} and Ben", f"{name} left"]
    notices = notices[:1] if name == "Cy:" else notices  # "Cy: left" could as well be a message
    assert said(read_file(tmp_path, "a.txt", chat + "".join(f"{stamp} {line}\n" for line in notices))) == messages


@pytest.mark.parametrize("text", ["<attached: 1.jpg>", "location: https://maps.google.com/?q=1.5,2.5"])
def test_what_the_phone_always_writes_is_no_part_of_a_name(tmp_path, text):
    chat = f"1/1/24, 10:00 - Ann: {text}\n" * 5 + "1/1/24, 10:01 - Ben: last\n"
    assert said(read_file(tmp_path, "a.txt", chat)) == [("Ben", "last")]


def test_an_irc_log_with_dates_and_colons_is_not_whatsapp(tmp_path):
    log = "[04/03/2024 10:01] <ann> note: one\n[04/03/2024 10:02] <ben> ann: two\n"
    assert said(read_file(tmp_path, "a.log", log)) == [("ann", "note: one"), ("ben", "two")]


def test_a_renamed_whatsapp_group_can_open_with_many_notices(tmp_path):
    chat = "1/1/24, 10:00 - Ann added +44 7700 900123\n" * 150 + "1/1/24, 10:01 - Ann: hi\n" * 200
    assert set(texts(read_file(tmp_path, "a.txt", chat))) == {"hi"}


@pytest.mark.parametrize("rest", ["1/1/24, 10:0", "[1/1/24, 10:01:00]", "1/1/24, 10:01 PM -"])
def test_whatsapp_cut_inside_a_stamp_names_the_line(tmp_path, rest):
    with pytest.raises(BadSource, match="cut short at line 2"):
        read_file(tmp_path, "a.txt", f"1/1/24, 10:00 - Ann: hi\n{rest}")


def test_discord_saved_as_text_asks_for_json(tmp_path):
    with pytest.raises(BadSource, match="Export it as JSON"):
        read_file(tmp_path, "a.txt", "=" * 62 + "\nGuild: A\nChannel: b\n\n[3/4/2024 9:06 AM] ann\nhello\n")


def test_a_slack_quote_needs_no_space(tmp_path):
    day = [{"type": "message", "ts": "1", "text": "&gt;theirs\nmine"}]
    assert texts(read_file(tmp_path, "a.json", day)) == ["mine"]


def test_words_sent_with_a_shared_link_are_kept(tmp_path):
    chat = {"participants": [], "messages": [{"type": "Share", "content": "look https://example.org"}]}
    assert texts(read_file(tmp_path, "a.json", chat)) == ["look"]


def test_an_empty_telegram_chat_does_not_stop_a_folder(tmp_path):
    chat = {"name": "Ann", "type": "personal_chat", "id": 1, "messages": []}
    assert texts(read(write(tmp_path, {"result.json": chat, "a.txt": "mine"}))) == ["mine"]


@pytest.mark.parametrize("line_end", ["\n", "  \n"])
def test_whatsapp_attachments_and_polls_are_known_despite_trailing_spaces(tmp_path, line_end):
    messages = [
        "IMG-20240304-WA0001.jpg (file attached)\npears",
        "POLL:\nWhen?\nOPTION: now (1 vote)\nOPTION: no (0 votes)",
    ]
    chat = "".join(f"4/3/24, 09:06 - Ann: {message}\n" for message in messages)
    assert said(read_file(tmp_path, "a.txt", chat.replace("\n", line_end))) == [("Ann", "pears")]


@pytest.mark.parametrize("stamp", ["2016-06-27, 8:04:08 AM:", "27.06.16\xa008:04:08:", "27/06/2016, 8:04:08 p.m.:"])
def test_whatsapp_from_an_old_iphone(tmp_path, stamp):
    chat = f"{stamp} Ann: one\n{stamp} Ben left\n{stamp} Ben: two: six\n"
    assert said(read_file(tmp_path, "a.txt", chat)) == [("Ann", "one"), ("Ben", "two: six")]


@pytest.mark.parametrize("date", ["{}/3/24", "3/{}/24", "2024-03-{}"])
def test_whatsapp_keeps_typed_lines_whose_dates_are_out_of_order(tmp_path, date):
    lines = [
        (14, "Ann: My week:"),
        (19, "Dentist: forms"),
        (2, "lunch"),
        (14, "Ben: ok"),
        (15, "Cy: hi"),
        (14, "Ben: late"),
    ]
    stamped = [f"{date.format(day)}, 09:06 - {rest}" for day, rest in [*lines, (15, "Cy: bye")]]
    assert said(read_file(tmp_path, "a.txt", "\n".join(stamped))) == [
        ("Ann", f"My week:\n{stamped[1]}\n{stamped[2]}"),
        ("Ben", "ok"),
        ("Cy", "hi"),
        ("Ben", "late"),
        ("Cy", "bye"),
    ]


@pytest.mark.parametrize(("typed", "kept"), [("<3 you all >", None), ("> 5 came", None), ("> so true", "so true")])
def test_whatsapp_loses_nothing_that_only_looks_like_markup(tmp_path, typed, kept):
    assert texts(read_file(tmp_path, "_chat.txt", f"4/3/24, 09:06 - Ann: {typed}\n")) == [kept or typed]


def test_a_discord_mention_goes_with_all_of_its_nickname(tmp_path):
    mentions = {"mentions": [{"name": "jo", "nickname": "Jo"}, {"name": "king", "nickname": "Jo (Pear King)"}]}
    contents = ["@Jo (Pear King) come", "ask @Jo or @Deleted User now", "@Pear Pickers, wake up"]
    messages = [discord_message(content) | mentions for content in contents]
    messages[-1]["author"]["roles"] = [{"name": "Pear Pickers"}]
    folder = write(tmp_path, {"a.json": discord_export(*messages), "a.json_Files/shared.txt": "not theirs"})
    assert texts(read(folder)) == ["come", "ask or now", "wake up"]


def test_telegrams_own_escape_for_a_control_code_is_read(tmp_path):
    export = r'{"messages": [{"type": "message", "date_unixtime": "1", "text": "one\x0Btwo C:\\x0B"}]}'
    assert texts(read_file(tmp_path, "result.json", export)) == [r"one two C:\x0B"]
