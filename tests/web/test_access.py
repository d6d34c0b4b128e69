"""Nobody else gets in, and bad requests get a reason."""

import base64
import json
import stat

import pytest
from fastapi.testclient import TestClient

import planner
from planner.files.library import data_folder
from planner.table.history import put_on_show
from planner.table.odds import LiveOdds
from planner.web.access import Access, secret_links
from planner.web.app import create_app
from planner.workshop import store
from tests.support.building import document, member
from tests.support.table import Sat

HERE = "http://127.0.0.1:8350"
NOTE = {"do": "note", "text": "x"}


def client(access=None):
    """It calls the application in this process, and opens no socket."""
    return TestClient(create_app(access or Access(8350), LiveOdds(is_on=False)), base_url=HERE)


def upload(written):
    data = written if isinstance(written, bytes) else json.dumps(written).encode()
    return client().post("/upload", json={"files": [{"name": "mine.json", "data": base64.b64encode(data).decode()}]})


@pytest.fixture
def sat():
    return Sat(planner.load("street-brawl"), policy="fast").usual()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:8350", "origin": "http://localhost:8350", "sec-fetch-site": "same-origin"}, 200),
        ({"host": "rebound.example:8350"}, 400),
        ({"host": "127.0.0.1:9"}, 400),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_only_its_own_pages_can_give_commands(sat, headers, status):
    told = {"revision": sat.view.revision, "command": NOTE}
    assert client().post(f"/fights/{sat.table.name}/do", json=told, headers=headers).status_code == status
    assert len(sat.lines("note")) == (status == 200)


def test_on_the_network_each_link_opens_only_what_it_should(sat):
    secrets, name = secret_links(renew=False), sat.table.name
    put_on_show(name)
    web, told = client(Access(8350, secrets, ("192.0.2.1",))), {"revision": sat.view.revision, "command": NOTE}
    private = [
        "/links",
        "/edit",
        "/edit/download?encounter=street-brawl",
        f"/library/fight?name={name}",
        *(
            f"/fights/{name}{end}"
            for end in (
                "",
                "/table",
                "/pulse",
                "/hint",
                "/arrange",
                "/log.md",
                "/survivors.toml",
                "/member?called=Marlo",
            )
        ),
    ]
    for path in [*private, "/watch", "/watch/table", "/static/table.css"]:
        statuses = [
            web.get(f"{start}{path}").status_code
            for start in ("", f"/{'0' * 32}", f"/{secrets.players}", f"/{secrets.storyteller}")
        ]
        assert statuses == [403, 403, 403 if path in private else 200, 200]
    assert [web.post(f"/{each}/fights/{name}/do", json=told).status_code for each in secrets[::-1]] == [403, 200]
    watched = web.get(f"/{secrets.players}/").text
    assert "Marlo" in watched
    assert not [word for word in (secrets.storyteller, "Dog", "why?", "takes cap") if word in watched]
    assert name not in web.get(f"/{secrets.players}/watch?fight=street-brawl").text
    assert web.get(f"/{secrets.storyteller}/links").text.count("data:image/svg+xml") == 2


def test_the_secret_links_last_until_they_are_renewed():
    first = secret_links(renew=False)
    assert secret_links(renew=False) == first != secret_links(renew=True)
    assert stat.S_IMODE((data_folder() / "links.secret").stat().st_mode) == 0o600


def test_an_upload_or_an_edit_cannot_name_a_file(tmp_path):
    (path := tmp_path / "private.json").write_text(json.dumps(member("Private")))
    sides = ([{"file": str(path)}], {"File": str(path)}, [{"file": f"../../..{path}"}])
    answers = [upload(each) for each in (*(document(side, [member("b")]) for side in sides), {"file": str(path)})]
    address = "?encounter=street-brawl"
    revision = client().get(f"/edit/form{address}").json()["revision"]
    for way in (["sides", 0, "members", 0, "file"], ["sides", 0, "file"], ["sides", 0, "members"], ["sides", 0]):
        edit = {"do": "set", "path": way, "text": f'{{ file = "{path}" }}' if way[-1] != "file" else str(path)}
        answers.append(client().post(f"/edit{address}", json={"revision": revision, "edits": [edit]}))
    assert [(answer.status_code, "Private" in answer.text) for answer in answers] == [(400, False)] * 8
    assert "no bundled encounter" in client().get("/edit", params={"encounter": str(path)}).text


def test_requests_have_limits(sat):
    assert "limit of 5 MB" in upload(b" " * 5_000_001).text
    assert upload(b" " * 6_000_000).status_code == 413
    assert "limit is 200" in upload(document(*[[member("m", count=200)] * 200] * 8)).text
    assert (
        client().post(f"/fights/{sat.table.name}/do", json={"revision": 0, "command": "x" * 30_000}).status_code == 413
    )
    chunked = client().post("/upload", content=iter([b"{}"]), headers={"content-type": "application/json"})
    assert chunked.status_code == 411


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[" * 10_000,
        b'{"revision": 1}',
        b'{"revision": 1, "command": {"do": "fly"}}',
        b'{"revision": 1, "command": {"do": "overrule", "member": "Teo", "x": NaN}}',
    ],
)
def test_a_malformed_command_is_refused_with_a_reason(sat, body):
    answer = client().post(f"/fights/{sat.table.name}/do", content=body, headers={"content-type": "application/json"})
    assert (answer.status_code, bool(answer.text)) == (400, True)


@pytest.mark.parametrize(
    "sheet",
    [
        {},
        {"name": 3, "at": "xy", "traits": [1], "wounds": 2, "actions": [3, {"pool": []}], "boosts": "x", "count": "a"},
        {"name": "\ud800", "at": [1e99, "a"], "use": "nobody", "powers": 3, "traits": {"brawl": {"a": 1}}},
    ],
)
def test_the_form_shows_a_broken_file_and_says_what_to_fix(sheet):
    (folder := data_folder() / "encounters").mkdir(parents=True)
    (folder / "mine.json").write_text(json.dumps(document([sheet], [sheet]) | {"rules": "opposed", "options": 3}))
    address = f"?own={store.everything()[0].key}"
    edit = {"do": "add", "path": ["sides", 0, "members"], "text": "gunman"}
    revision = client().get(f"/edit/form{address}").json()["revision"]
    assert "Gunman" in client().post(f"/edit{address}", json={"revision": revision, "edits": [edit]}).text
    assert "fixing" in client().get(f"/edit{address}&member=sides.0.members.0").text
    assert "To fix first" in client().get(f"/edit/verdict{address}").text


def test_a_damaged_fight_is_listed_and_explained(sat):
    sat.table.path.write_bytes(b"junk\n")
    assert "Damaged" in client().get("/").text
    assert "left untouched" in client().get(f"/fights/{sat.table.name}", headers={"accept": "text/html"}).text
