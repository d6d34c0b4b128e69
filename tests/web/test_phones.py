"""Players who answer from their own phones: what a link can do, and a whole fight in real Chromium."""

import json
import re
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

import planner
from planner.table import answering, claims, commands
from planner.table.history import put_on_show
from planner.table.odds import LiveOdds
from planner.web.access import Access, secret_links
from planner.web.app import create_app
from tests.support.table import Sat
from tests.web.pages import PHONE, fall_behind, fits


class Phone:
    """It calls the application in this process, by the players' link."""

    def __init__(self, sat, character, is_approved=True):
        put_on_show(sat.table.name)
        self.sat, secrets = sat, secret_links(renew=False)
        app = create_app(Access(8350, secrets, ("192.0.2.1",)), LiveOdds(is_on=False))
        self.web = TestClient(app, base_url=f"http://127.0.0.1:8350/{secrets.players}")
        self.address = self.web.post("/watch/claim", json={"character": character}).json()["address"]
        self.digest = claims.claim_of(self.address.rpartition("/")[2]).digest
        if is_approved:
            claims.decide(self.digest, is_approved=True)

    @property
    def page(self):
        return self.web.get(self.address).text

    def do(self, **command):
        body = {"revision": self.sat.play.history.revision, "fight": self.sat.table.name, "command": command}
        return self.web.post(f"{self.address}/do", json=body)


def gunfight(**keys):
    return Sat(planner.load("car-park-gunfight"), policy="fast", **keys)


@pytest.mark.parametrize(
    "command",
    [
        {"do": "answer", "values": [0]},
        {"do": "answer", "values": [0], "member": "Okafor"},
        {"do": "answer", "values": [0] * 8, "expects": ["0"] * 8, "member": "Reyes"},
        {"do": "usual"},
        {"do": "usual", "members": ["Reyes", "Okafor"]},
        {"do": "draft", "member": "Okafor", "key": "action Okafor 0", "value": 1},
        {"do": "draft", "member": "Reyes", "key": "action Okafor 0", "value": 1},
        {"do": "point", "member": "Reyes", "others": ["Okafor"], "target": "Pim"},
        {"do": "standing", "answers": {"willpower": "never"}},
        {"do": "overrule", "member": "Reyes", "gauges": {"willpower": 9}},
        {"do": "arrange", "dice": "typed"},
        {"do": "veto", "member": "Dutch"},
        *({"do": verb} for verb in ("undo", "redo", "delegate", "settle", "finish", "join", "next")),
    ],
    ids=json.dumps,
)
def test_a_link_acts_only_for_its_own_character(command):
    sat = gunfight().do(commands.Usual(members=["Baptiste"]))
    phone, before = Phone(sat, "Reyes"), sat.play.history.revision
    assert (phone.do(**command).status_code, sat.play.history.revision) == (400, before)
    assert phone.do(do="usual", members=["Reyes"]).status_code == 200
    assert answering.awaited(sat.play) == ["Okafor", "Lindqvist"]


def test_answers_cannot_run_on_into_anothers_question():
    phone = Phone(sat := gunfight(), "Okafor")
    assert phone.do(do="answer", member="Okafor", values=[0] * 5).status_code == 400
    assert len(answering.awaited(sat.play)) == 4


def test_a_link_works_only_between_its_approval_and_its_revocation():
    phone, own = Phone(sat := gunfight(), "Reyes", is_approved=False), {"do": "point", "member": "Reyes", "x": 1}
    assert (phone.do(**own).status_code, "First action" in phone.page) == (403, False)
    assert phone.web.post(
        f"/fights/{sat.table.name}/claim", json={"digest": phone.digest, "is_approved": True}
    ).is_error
    assert phone.web.post("/watch/claim", json={"character": "Dutch"}).status_code == 403
    claims.decide(phone.digest, is_approved=True)
    assert phone.do(**own).status_code == 200
    other = Phone(sat, "Reyes")
    assert (phone.do(**own).status_code, other.do(**own).status_code) == (403, 200)
    claims.decide(other.digest, is_approved=False)
    assert (other.do(**own).status_code, "no longer plays" in other.page) == (403, True)


def test_new_links_end_every_claim():
    Phone(gunfight(), "Reyes")
    secret_links(renew=True)
    assert claims.claims() == []


def test_a_phone_reads_no_sealed_choice():
    pages = []
    for target in ("Pim", "Dutch"):
        phone = Phone(sat := gunfight(seed=len(pages)), "Reyes")
        sat.do(commands.Point(member="Okafor", target=target)).do(commands.Usual(members=["Okafor"]))
        pages.append(phone.page.replace(phone.address, "").replace(sat.table.name, ""))
    assert pages[0] == pages[1]


@pytest.mark.parametrize("name", ["street-brawl", "elder-and-bodyguards", "car-park-gunfight"])
def test_a_phone_shows_no_figure_from_an_npcs_sheet(name):
    sat = Sat(planner.load(name), policy="fast", dice="shared")
    phones, asked = {each: Phone(sat, each) for each in sat.play.position.people[:3]}, 0
    while sat.question and sat.play.fight.turn < 2:
        for member in set(answering.awaited(sat.play)) & phones.keys():
            card, asked = phones[member].page.partition('id="ask"')[2].partition("</section>")[0], asked + 1
            assert "Waiting for the table" not in card
            assert "boxes left" not in card
            assert name != "elder-and-bodyguards" or not re.search(r"\d against \d|\(\d+\)", card)
        sat.do(commands.Answer(values=[sat.question.default or sat.question.low]))
    assert asked > 5


@pytest.mark.parametrize("name", ["elder-and-bodyguards", "car-park-gunfight"])
def test_players_are_not_told_where_a_hidden_npc_is_or_goes(name):
    loaded = planner.load(name)
    npc = loaded.sides[1].members[0].name
    sat = Sat(loaded, people=[npc], policy="weakest").overrule(npc, gauges={"hidden": 3})
    while sat.question.topic != "action":
        sat.usual()
    x, y = sat.member(npc).at
    sat.do(commands.Point(member=npc, x=x + 1, y=y + 2))
    while sat.member(npc).at == (x, y):
        sat.do(commands.Answer(values=[sat.question.default]))
    seen = sat.table.for_players()
    assert [seat.name for side in seen.sides for seat in side.seats if not seat.at] == [npc]
    place = f"to ({x + 1:g}, {y + 2:g})"
    assert [any(place in told.text for told in view.told) for view in (sat.view, seen)] == [True, False]


def test_an_offer_is_open_until_each_player_has_passed():
    sat = Sat(planner.load("elder-and-bodyguards"), people=["Dace", "Colt"], policy="fast").usual()
    dace, colt = Phone(sat, "Dace"), Phone(sat, "Colt")
    assert (sat.question.topic, "<strong>Colt</strong>" in dace.page) == ("burst", False)
    dace.do(do="pass", member="Dace")
    assert answering.awaited(sat.play) == ["Colt"]
    colt.do(do="answer", member="Colt", values=[0])
    assert (sat.question.topic, sat.question.member) == ("action", "Colt")


# Whatever a page would do on Enter, or with a throw. It gives back whether there was anything.
TAP = """() => {
  const ask = document.querySelector("#table:not([aria-busy]) #ask");
  const waits = ask?.querySelector("#awaited") && !ask.querySelector("#parts");
  const wanted = "#pass, button[data-focus], .option, .numbers :nth-child(2)";
  const button = waits && ask.querySelector("#settle") ? null : ask?.querySelector(wanted);
  button?.click();
  return Boolean(button);
}"""


@pytest.mark.xdist_group("browser")
@pytest.mark.parametrize("name", ["street-brawl", "elder-and-bodyguards", "car-park-gunfight"])
def test_three_phones_and_a_storyteller_finish_a_fight(open_page, name):
    sat = Sat(
        planner.load(name, options={"max_turns": 2}), policy="fast", dice="rolled" if "gunfight" in name else "shared"
    )
    put_on_show(sat.table.name)
    players, storyteller, phones = sat.play.position.people[:3], open_page(f"/fights/{sat.table.name}"), []
    for character in players:
        phones.append(phone := open_page("/watch", PHONE))
        phone.press("#claim summary", "Enter")
        phone.press(f'[data-claim="{character}"]', "Enter")
        storyteller.locator(".claim", has_text=phone.inner_text("#code")).get_by_text("Approve").press("Enter")
        expect(phone.locator("#usual")).to_be_visible()
    expect(storyteller.locator("#awaited")).to_contain_text(players[2])
    # The first phone's answer arrives, but the reply never does. It taps again once it is back.
    with ExitStack() as offline:
        fall_behind(phones[0])
        phones[0].route("**/do", lambda route: (route.fetch(), route.abort()))
        offline.callback(phones[0].unroute, "**/do")
        for page in (*phones, storyteller):
            page.evaluate(TAP)
        expect(phones[0].locator("#notice")).to_contain_text("cannot be reached")
        expect(storyteller.locator("#usual", has_text="Go ahead for")).to_have_count(0)
    phones[0].evaluate(TAP)
    expect(phones[0].locator("#notice")).to_contain_text("already moved on")
    phones[0].unroute("**/pulse")
    phones[0].reload()
    for _ in range(3000):
        if sat.play.fight.pending is None:
            break
        if not [page for page in (*phones, storyteller) if page.evaluate(TAP)]:
            storyteller.wait_for_timeout(40)
    for phone in phones:
        expect(phone.locator("#asked")).to_have_text("The fight is over")
        assert fits(phone)
    steps = sat.play.history.head.timeline()
    assert len(steps) == len(sat.play.history.steps)
    sealed = [step.move["entered"] for step in steps if step.move.get("entered", {}).get("is_sealed")]
    occasions = [(each["turn"], each["occasion"]) for each in sealed]
    assert len(occasions) == len(set(occasions)) >= sat.play.fight.turn
    assert set(players) <= {member for _, member, _ in sealed[0]["answers"]}
    given = [
        tuple(step.move["for"]) for step in steps if step.turn == 1 and "answers" in step.move and "for" in step.move
    ]
    assert len(given) == len(set(given))
