import copy
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from reference import BARN, TINY

from burble import BadModelFile, CannotWrite, Document, Model
from burble.corpus import snapshot
from burble.model import snapshot_of


@pytest.fixture
def path(tmp_path):
    Model.from_text(BARN).save(tmp_path / "barn.burble")
    return tmp_path / "barn.burble"


def rewrite(path, name, change):
    with ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for each, data in members.items():
            archive.writestr(each, change(data) if each == name else data)


def test_a_file_of_format_2_opens_whole():
    model = Model.load(Path(__file__).with_name("format-2.burble"))
    first, second = TINY.splitlines()
    assert list(model.passages()) == [Document(first, "cats.txt", "Zoë"), Document(second, "dogs.txt")]
    assert dict(model.suggest("sat on")) == pytest.approx({"warm": 0.75, "cold": 0.25})
    assert model.sentence(start="red") == "red cats sat on cold logs"


def test_a_file_of_format_3_opens_whole():
    model = Model.load(Path(__file__).with_name("format-3.burble"))
    assert [(each.source, each.author) for each in model.passages()] == [
        ("katze.txt", "Zoë"),
        *[("onkel.txt", None)] * 2,
    ]
    # Only the saved labels keep "auf dem Berg stand" from being spliced in.
    texts = set(model.sentences(200, start="Am", order=2, max_copy=1, grammar=True, seed=0))
    assert texts == {f"Am Morgen schlief die Katze auf dem {word}." for word in ("Tisch", "Stuhl")}


def test_every_truncation_is_called_one(path):
    data = path.read_bytes()
    for length in range(2, len(data), 7):
        path.write_bytes(data[:length])
        with pytest.raises(BadModelFile, match=r"barn\.burble: the model is truncated"):
            Model.load(path)


def test_no_damaged_byte_changes_the_model_unnoticed(path):
    data, whole = path.read_bytes(), Model.load(path).sentences(20, seed=0)
    refused = 0
    for place in range(len(data)):
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :])
        try:
            model = Model.load(path)
        except BadModelFile:
            refused += 1
        else:  # some fields of a zip mean nothing
            assert model.sentences(20, seed=0) == whole
    assert refused > len(data) / 2


@pytest.mark.parametrize(
    "name",
    ["tokens", "places", "shared", "origins", "spellings", "spelling_edges", "origins.json"],
)
@pytest.mark.parametrize("change", [lambda data: data[:-4], lambda data: data[::-1].replace(b"\0", b"\1")])
def test_an_edited_file_is_damaged_even_with_good_checksums(path, name, change):
    rewrite(path, name, change)
    with pytest.raises(BadModelFile, match="damaged"):
        Model.load(path)


def test_a_newer_file_says_to_upgrade(path):
    rewrite(path, "burble.json", lambda data: json.dumps({"version": 99}))
    with pytest.raises(BadModelFile, match=r"newer burble.*Upgrade"):
        Model.load(path)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"\x80\x04pickle", "not a burble model"), (None, "No such file")]
)
def test_other_files_say_what_they_are(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "x.burble").write_bytes(data)
    with pytest.raises(BadModelFile, match=cause):
        Model.load(tmp_path / "x.burble")


def test_a_full_disk_leaves_the_old_model_and_no_litter(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CannotWrite, match=r"barn\.burble.*No space"):
        Model.from_text(TINY).save(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_save_leaves_the_old_model_whole(path):
    before = path.read_bytes()
    script = (
        "import burble, os, sys, zipfile;"
        "zipfile.ZipFile.close = lambda archive: os.kill(os.getpid(), 9);"
        "burble.Model.from_text('a b c ' * 9999).save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
def test_saving_keeps_a_private_mode_and_follows_a_link(path):
    path.chmod(0o600)
    link = path.with_name("link.burble")
    link.symlink_to(path)
    Model.from_text(TINY).save(link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, Model.load(path).info().passages) == (True, 0o600, 2)


def test_an_older_file_says_to_train_again(path):
    rewrite(path, "burble.json", lambda data: json.dumps({"version": 1}))
    with pytest.raises(BadModelFile, match=r"format 1.*Train it again"):
        Model.load(path)


@pytest.fixture
def huge(path, monkeypatch):
    monkeypatch.setattr(snapshot, "_HUGE", 10)
    Model.from_text(BARN).save(path)
    return path


def test_a_huge_model_is_read_in_place_and_behaves_as_any_other(huge, tmp_path):
    model, fresh = Model.load(huge), Model.from_text(BARN)
    index = snapshot_of(model).index
    assert not any(array.flags.owndata or array.flags.writeable for array in (index.tokens, *index.look_ups))
    assert model.sentences(50, seed=0) == fresh.sentences(50, seed=0) == copy.deepcopy(model).sentences(50, seed=0)
    for each, path in ((model, huge), (fresh, tmp_path / "fresh.burble")):
        each.learn("old owls sat on hay")
        each.save(path)
    assert huge.read_bytes() == (tmp_path / "fresh.burble").read_bytes()


def test_damage_to_any_member_of_a_huge_model_is_refused_at_load(huge):
    data = huge.read_bytes()
    with ZipFile(huge) as archive:
        ends = [*(member.header_offset for member in archive.infolist()[1:]), archive.start_dir]
        names = archive.namelist()
    assert "keys" in names
    for name, end in zip(names, ends, strict=True):
        huge.write_bytes(data[: end - 1] + bytes([data[end - 1] ^ 1]) + data[end:])
        with pytest.raises(BadModelFile, match=f"{name} fails its checksum"):
            Model.load(huge)


@pytest.mark.parametrize("name", ["tokens", "places", "next_rows", "keys", "token_rows"])
@pytest.mark.parametrize("change", [lambda data: data[:-8], lambda data: data[:-1] + b"\xff", lambda data: data[::-1]])
def test_an_edited_huge_model_cannot_point_out_of_bounds(huge, name, change):
    rewrite(huge, name, change)
    with pytest.raises(BadModelFile, match="damaged"):
        Model.load(huge)


def test_a_small_model_is_checked_at_once_even_with_the_members_of_a_huge_one(huge, monkeypatch):
    monkeypatch.undo()
    rewrite(huge, "keys", lambda data: data[::-1])
    with pytest.raises(BadModelFile, match="bad index"):
        Model.load(huge)


def test_a_model_can_be_saved_to_a_name_for_an_open_file(tmp_path):
    model = Model.from_text(BARN)
    with (tmp_path / "redirected.burble").open("wb") as file:
        model.save(f"/dev/fd/{file.fileno()}")
    assert list(Model.load(file.name).passages()) == list(model.passages())


def test_a_file_that_lists_what_it_never_uses_is_damaged(path):
    saved = path.read_bytes()
    rewrite(path, "origins.json", lambda data: json.dumps([*json.loads(data), ["other.txt", None]]))
    with pytest.raises(BadModelFile, match="an origin is never used"):
        Model.load(path)
    path.write_bytes(saved)
    rewrite(path, "spellings", lambda data: data[:-16] + b" hay" + data[-16:])
    rewrite(path, "spelling_edges", lambda data: data + (int.from_bytes(data[-8:], "little") + 4).to_bytes(8, "little"))
    with pytest.raises(BadModelFile, match="a token is never used"):
        Model.load(path)
