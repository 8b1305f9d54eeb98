"""The guard and the limits, each against a server of the test's own."""

import asyncio
import gzip
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import httpx
import numpy as np
import pytest

from burble import Model
from burble.corpus.snapshot import Snapshot
from burble.limits import check_time
from burble.model import snapshot_of
from burble.web import store, uploads
from burble.web.app import create_app


def upload(api, content, name="text.txt"):
    return api.post("/api/models", files={"files": (name, content)})


@pytest.fixture
def log(examples):
    return (examples / "lighthouse.txt").read_bytes()


@pytest.mark.parametrize(
    ("host", "at_home", "in_public"),
    [
        ("localhost:8000", 200, 200),
        ("[::1]:8000", 200, 200),
        ("Burble.Example", 200, 200),
        ("with-port.example:8443", 200, 200),
        ("192.0.2.7:8000", 403, 200),
        ("other.example", 403, 403),
        ("localhost.other.example", 403, 403),
        ("127.0.0.1.other.example", 403, 403),
        ("[", 403, 403),
        ("", 403, 403),
    ],
)
def test_a_foreign_host_is_refused(serve, host, at_home, in_public):
    for public, status in ((False, at_home), (True, in_public)):
        api = serve(hosts=["burble.example", "with-port.example:8443"], public=public)
        assert {api.get(path, headers={"host": host}).status_code for path in ("/", "/api/about")} == {status}


def get_as(client, app, path, host="localhost", **headers):
    """Call the application itself, with no socket, as if from this address."""

    async def get():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app, client=(client, 1))) as api:
            return await api.get(f"http://{host}{path}", headers=headers)

    return asyncio.run(get())


@pytest.mark.parametrize(
    ("client", "host", "headers", "is_local"),
    [
        ("127.0.0.1", "localhost", {}, True),
        ("::1", "[::1]:8000", {}, True),
        ("192.0.2.7", "192.0.2.1", {}, False),
        ("192.0.2.7", "localhost", {}, False),
        ("192.0.2.7", "localhost", {"x-forwarded-for": "127.0.0.1"}, False),
        ("127.0.0.1", "burble.example", {}, False),
        ("127.0.0.1", "localhost", {"forwarded": "for=192.0.2.7"}, False),
    ],
)
def test_only_this_machine_gets_the_servers_text_and_paths(client, host, headers, is_local):
    model = Model.from_text("hidden words lie here")
    settings = {"sources": ["diaries/private.txt"], "hosts": ["burble.example"], "public": True}
    app = create_app(model, **settings)
    about = get_as(client, app, "/api/about", host, **headers).json()
    assert about["may_download"] == is_local
    assert is_local or about["command"] == ["burble"]
    for key in ("default", about["fingerprint"]):
        assert get_as(client, app, f"/api/models/{key}/file", host, **headers).status_code == (200 if is_local else 403)
        assert ("diaries" in get_as(client, app, f"/api/models/{key}", host, **headers).text) == is_local
    allowing = create_app(model, **settings, allow_download=True)
    assert get_as(client, allowing, "/api/models/default/file", host, **headers).status_code == 200


def test_the_table_of_counts_is_guarded_as_the_text_is(serve):
    api, remote = serve(Model.from_text("hidden words lie here")), {"x-forwarded-for": "192.0.2.7"}
    assert api.post("/api/counts", json={}).status_code == 200
    assert api.post("/api/counts", json={}, headers=remote).status_code == 403
    assert api.post("/api/counts", json={"text": "my own words"}, headers=remote).status_code == 200


def test_a_visitor_can_download_their_own_upload(serve):
    api = serve(Model.from_text("hidden words lie here"))
    key = upload(api, b"my own words").json()["id"]
    assert get_as("192.0.2.7", api.app, f"/api/models/{key}/file").status_code == 200


def test_a_foreign_origin_is_refused(api):
    own = str(api.base_url).rstrip("/")
    for origin, status in ((own, 200), ("https://other.example", 403), ("null", 403), ("http://127.0.0.1:1", 403)):
        assert api.post("/api/generate", json={}, headers={"origin": origin}).status_code == status


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/about", "/missing"])
def test_every_answer_has_the_policy(api, path):
    policy = api.get(path).headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert not any(word in policy for word in ("unsafe", "*", "http", "data:"))


def test_no_field_is_taken_for_a_path(api, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words lie here")
    Model.from_files(secret).save(saved := tmp_path / "secret.burble")
    for path in (str(secret), secret.as_uri()):
        assert api.post("/api/generate", json={"text": path, "max_copy": 1}).json() == {"texts": [path]}
    for route in ("names", "counts"):  # nor does an answer tell whether the file is there
        there, missing = (api.post(f"/api/{route}", json={"text": str(path)}) for path in (secret, tmp_path / "no.txt"))
        assert there.status_code == missing.status_code
    assert api.post("/api/generate", json={"model": str(saved)}).status_code == 404
    for route in ("/api/models", "/api/tune"):
        assert api.post(route, data={"files": str(secret)}).status_code == 400
    body = {"text": "hidden words lie here", "max_copy": 1, "max_copy_words": 9, "not_copying": str(secret)}
    assert api.post("/api/generate", json=body).status_code == 200
    assert api.get("/static/%2e%2e/app.py").status_code == 404


def test_no_uploaded_model_makes_the_server_run_a_parser(api, tmp_path, monkeypatch):
    (tmp_path / "spacy.py").write_text("open(__file__ + '.imported', 'w').close()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    corpus = snapshot_of(Model.from_text("red cats sat on mats")).corpus
    parsed = replace(corpus, parser="xx_pipeline", labels=np.ones(len(corpus.tokens), np.uint32))
    Model._of(Snapshot(parsed)).save(saved := tmp_path / "parsed.burble")
    files = [("files", (saved.name, saved.read_bytes())), ("files", ("more.txt", b"big dogs sat on logs"))]
    assert api.post("/api/models", files=files[:1]).status_code == 200
    assert "which the server does not run" in api.post("/api/models", files=files).json()["detail"]
    assert not (tmp_path / "spacy.py.imported").exists()


def test_the_name_of_an_upload_is_never_a_path(api, tmp_path):
    (kept := tmp_path / "kept.txt").write_text("as it was")
    for given, name in ((str(kept), "kept.txt"), ("..\\up.txt", "up.txt"), ("..", "_"), ("-", "_-")):
        assert upload(api, b"new words", given).json()["sources"] == [name]
    assert upload(api, b"new words", "é" * 300 + ".txt").json()["sources"][0].endswith("é.txt")
    assert upload(api, b"raise SystemExit", "json.py").json()["tokens"] == 2
    assert kept.read_text() == "as it was"
    assert "Two of the files" in api.post("/api/models", files=[("files", ("a", b"x"))] * 2).json()["detail"]


def test_uploads_are_neither_listed_nor_guessed_nor_left_on_disk(api, log, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first, second = (upload(api, log).json()["id"] for _ in range(2))
    assert len(first) == 32
    assert sum(map(str.__eq__, first, second)) < 10
    assert api.get("/api/models").status_code == 405
    assert api.get(f"/api/models/{first[:-1]}").status_code == 404
    assert api.get(f"/api/models/{first}/file").status_code == 200
    assert list(tmp_path.iterdir()) == []


def test_too_large_an_upload_is_refused_before_it_is_sent(api):
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=30) as connection:
        head = "POST /api/models HTTP/1.1\nHost: localhost\nContent-Type: multipart/form-data; boundary=b\n"
        connection.sendall(f"{head}Content-Length: {2**30}\n\n".replace("\n", "\r\n").encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_of_unstated_length_is_counted(serve):
    api = serve(max_upload=1)
    part = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    for route, kind, words in (
        ("models", "multipart/form-data; boundary=b", "at most 1 MB"),
        ("tune", "multipart/form-data; boundary=b", "at most 1 MB"),
        ("generate", "application/json", "at most 5 MB"),
    ):
        answer = api.post(f"/api/{route}", content=iter([part, *[b"a" * 2**20] * 6]), headers={"content-type": kind})
        assert answer.status_code == 413
        assert words in answer.json()["detail"]


@pytest.mark.parametrize("megabytes", [2, 400])
def test_a_small_archive_of_too_much_text_is_refused(serve, megabytes):
    packed = gzip.compress(b"la la la\n" * (2**20 // 9)) * megabytes
    answer = upload(serve(max_memory=20), packed, "song.txt.gz")
    assert answer.status_code == 413
    assert "20 MB of memory" in answer.json()["detail"]


def test_models_in_use_are_kept_and_idle_ones_give_way(serve, log, monkeypatch):
    api = serve(max_memory=5)
    older, newer = (upload(api, log).json()["id"] for _ in range(2))
    refusal = upload(api, log)
    assert refusal.status_code == 429
    assert "5 MB of memory" in refusal.json()["detail"]
    api.post("/api/generate", json={"model": older})
    monkeypatch.setattr(store, "IDLE_SECONDS", 0)
    assert upload(api, log).status_code == 200
    assert [api.get(f"/api/models/{key}").status_code for key in (older, newer)] == [200, 404]


def test_what_requests_derive_counts_towards_the_memory(serve, log):
    api = serve(max_memory=3)
    key = upload(api, log).json()["id"]
    free = Model.from_text(log.decode())
    for step in range(1, 40):
        options = {"seed": 1, "order": 2, "temperature": 1 + step / 100}
        assert api.post("/api/generate", json={"model": key, **options}).json()["texts"] == [free.sentence(**options)]
        assert api.app.state.store.find(key).model.nbytes <= 3 * 2**20
    assert free.nbytes > 3 * 2**20


def test_what_a_request_brings_counts_towards_the_memory_while_it_runs(serve, log):
    api, text = serve(max_memory=3), log.decode() * 2  # which takes about 1.4 MB

    def status(text):
        return api.post("/api/generate", json={"text": text}).status_code

    assert [status(text), status(text), status(text), status(text * 3)] == [200, 200, 200, 413]
    assert api.post("/api/tune", files={"files": b"MThd" * 50_000}).status_code == 413
    with api.app.state.store.reserving(2 * len(text)):
        assert [status(text), upload(api, log).status_code] == [429, 429]
    assert upload(api, log).status_code == 200
    assert status(text) == 429


def test_work_that_is_refused_for_time_stops(serve):
    api = serve(max_seconds=0.2)
    answer = api.post("/api/generate", json={"n": 1000, "min_words": 5000, "order": 1})
    assert (answer.status_code, answer.json()["error"]) == (422, "OutOfTime")
    used = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - used < 0.1


def test_learning_that_is_refused_for_time_stops(serve, log, monkeypatch):
    learners, start = [], uploads.asyncio.create_subprocess_exec

    async def watched(*arguments, **named):
        learners.append(await start(*arguments, **named))
        return learners[-1]

    monkeypatch.setattr(uploads.asyncio, "create_subprocess_exec", watched)
    answer = upload(serve(max_learning_seconds=0.01), log)
    assert (answer.status_code, answer.json()["error"]) == (422, "OutOfTime")
    assert learners[0].returncode not in (None, 0)


def test_a_slow_request_holds_up_no_other(serve):
    begun, released = Event(), Event()

    class Slow(Model):
        def reply(self, message, **options):
            begun.set()
            while not released.is_set():
                check_time()
            return "at last"

    api = serve(Slow.from_text("red cats sat on mats\nbig dogs sat on logs"), max_seconds=30)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(api.post, "/api/reply", json={"message": "hello"})
        assert begun.wait(30)
        assert [api.post("/api/generate", json={}).status_code for _ in range(3)] == [200] * 3
        released.set()
        assert slow.result().json() == {"text": "at last"}
