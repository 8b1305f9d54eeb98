import mailbox
import re
from email.message import EmailMessage

import pytest
from readers.reader_helpers import read, read_file, said, texts, zipped

from burble.readers.reasons import LeftOut

WORDS = "The pears are ripe, and it’ll take us more than one long afternoon to get every last one of them down."


def mail(body=WORDS, sender="Zoë Lee <zoe@example.org>", headers=None, **settings):
    message = EmailMessage()
    for name, value in {"From": sender, "To": "ben@example.org", "Subject": "Pears", **(headers or {})}.items():
        message[name] = value
    message.set_content(body, **settings)
    return message


def mbox(*messages):
    return b"".join(b"From - Mon Mar 04 10:00:00 2024\n" + bytes(message) + b"\n" for message in messages)


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"  \n"])
def test_mail_is_decoded_however_it_was_sent(tmp_path, cte, charset, line_end):
    content = bytes(mail(cte=cte, charset=charset))
    content = re.sub(rb"(?<=.)\n", line_end, content).replace(b"\r\n\n", b"\r\n\r\n")
    assert said(read_file(tmp_path, "a.eml", content)) == [("Zoë Lee", WORDS)]


@pytest.mark.parametrize(
    "body",
    [
        "{}\n\nOn Mon, 4 Mar 2024 at 09:00, Ben <ben@example.org> wrote:\n> theirs\n>> older\n",
        "On Mon, 4 Mar 2024 at 09:00, Ben Jones <\nben@example.org> wrote:\n\n> theirs\n\n{}",
        "{}\n\nOn Mon, 4 Mar 2024 at 09:00, Ben <ben@example.org> wrote:\n> 10 Elm Street\n",
        "On Mon, 4 Mar 2024 at 09:00, Ben wrote:\n> 5 came\n\n{}\n\n> 3 of them left\n",
        "{}\n-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAbc\n-----END PRIVATE KEY-----",
        "> 3 pears are gone\n> and a plum\n{}",
        "{}\n\n  > theirs\n  > indented",
        "{}\n-----BEGIN EC PRIVATE KEY-----\nMHcC/AQE12345\n-----END EC PRIVATE KEY-----",
        "Am 04.03.24 um 09:00 schrieb Ben:\n> theirs\n{}",
        "{}\n\nOn 4 Mar 2024, Ben wrote:\n\ntheirs, with no marks",
        "{}\n\n-----Original Message-----\nFrom: Ben\n\ntheirs",
        "{}\n\n________________________________\nFrom: Ben\nSent: Monday\nTo: Zoë\n\ntheirs",
        "{}\n\n---------- Forwarded message ---------\ntheirs",
        "{}\n-- \nZoë | Orchard House",
        "{}\n\nSent from my iPhone",
        "{}\n\nBest wishes,\nZoë\nHead of Pears",
        "{} [image: a.png]\n\nThis e-mail and its attachments are confidential.",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{}\n-----BEGIN PGP SIGNATURE-----\nabc",
    ],
    ids=lambda body: ascii(body[:24]),
)
def test_only_the_senders_own_words_are_kept(tmp_path, body):
    assert texts(read_file(tmp_path, "a.eml", bytes(mail(body.format(WORDS))))) == [WORDS]


@pytest.mark.parametrize(
    "body",
    [
        "Here is my list:\npears\nplums",
        "From the gate you can see it.\nFrom here you cannot.",
        "> 5 people came",
        "Come at noon.\nZoë\nPS bring a basket",
    ],
)
def test_typed_lines_stay_as_they_are(tmp_path, body):
    assert texts(read_file(tmp_path, "a.mbox", mbox(mail(body), mail("Two.")))) == [body, "Two."]


def test_wrapped_and_flowed_lines_are_joined(tmp_path):
    wrapped = mail(f"Hi Ben,\n\n{WORDS[:69]}\n{WORDS[70:]}")
    flowed = mail(f"{WORDS[:20]}\n{WORDS[20:]}", params={"format": "flowed"}, cte="base64")
    assert texts(read_file(tmp_path, "a.mbox", mbox(wrapped, flowed))) == [f"Hi Ben,\n\n{WORDS}", WORDS]


def test_html_is_read_only_where_there_is_no_plain_text_and_attachments_never(tmp_path):
    both = mail("plain")
    both.add_alternative("<p>marked</p>", subtype="html")
    both.add_attachment("attached", filename="a.txt")
    both.add_attachment(mail("forwarded"))
    quoting = "<p>one</p><div>Ben wrote:</div><blockquote>a<blockquote>b</blockquote>c</blockquote><p>two</p>"
    html = mail(quoting + '<div class="gmail_quote">theirs</div>', subtype="html")
    reading = read_file(tmp_path, "a.mbox", mbox(both, html))
    assert ([text.split() for text in texts(reading)], reading.left_out[LeftOut.ATTACHMENT]) == (
        [["plain"], ["one", "two"]],
        2,
    )


def test_a_takeout_gives_what_people_wrote_and_counts_the_rest(tmp_path):
    messages = mbox(
        mail("mine", "ann@example.org", {"X-Gmail-Labels": "Sent"}),
        mail(headers={"X-Gmail-Labels": "Unread,Spam"}),
        mail(headers={"List-Unsubscribe": "<mailto:a@example.org>"}),
        mail(headers={"Auto-Submitted": "auto-replied"}),
        mail(sender="no-reply@example.org"),
        mail("-----BEGIN PGP MESSAGE-----\nabc"),
    )
    takeout = {
        "Takeout/archive_browser.html": "<p>Your archive</p>",
        "Takeout/Mail/All mail.mbox": messages,
        "Takeout/Mail/User Settings/Blocked Addresses.json": {"addresses": ["a@example.org"]},
    }
    reading = read_file(tmp_path, "a.zip", zipped(takeout))
    assert said(reading) == [("ann", "mine")]
    assert [reading.left_out[reason] for reason in (LeftOut.SPAM, LeftOut.BOT, LeftOut.ENCRYPTED)] == [1, 3, 1]


def test_a_maildir_is_read_with_its_folders_but_not_its_trash(tmp_path):
    inbox = mailbox.Maildir(tmp_path / "mail")
    inbox.add(mail("received"))
    inbox.add_folder("Sent").add(mail("sent"))
    inbox.add_folder("Trash").add(mail("deleted"))
    (tmp_path / "mail/dovecot-uidlist").write_text("3 V1 N2\n")
    assert sorted(texts(read(tmp_path / "mail"))) == ["received", "sent"]


def test_a_wrong_or_unknown_charset_does_not_lose_the_message(tmp_path):
    for charset in (b"us-ascii", b"unknown-8bit"):
        content = bytes(mail(cte="8bit")).replace(b'"utf-8"', charset)
        assert texts(read_file(tmp_path, "a.eml", content)) == [WORDS]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Lee, Ann", "Lee, Ann"),
        ("Dr: Cy", "Dr: Cy"),
        ("Ann [Work]", "Ann [Work]"),
        ("=?utf-8?Q?Lee,_Zo=C3=AB?=", "Lee, Zoë"),
    ],
)
def test_a_senders_name_needs_no_quotes(tmp_path, written, name):
    messages = [
        f"From: {written} <{user}@example.org>\nSubject: Pears\n\n{WORDS}\n".encode() for user in ("a", "no-reply")
    ]
    assert said(read_file(tmp_path, "a.mbox", mbox(*messages))) == [(name, WORDS)]


def test_a_memo_is_not_mail(tmp_path):
    memo = "From: The keeper\nTo: All hands\n\nThe pears are ripe.\nBring a ladder.\n"
    assert texts(read_file(tmp_path, "a.txt", memo)) == [memo]
