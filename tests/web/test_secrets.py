"""Players see only what the Storyteller has put on show."""

import random
import re
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import planner
from planner.rules.registry import rule_set_names
from planner.table import commands
from planner.table.history import put_on_show
from planner.table.odds import LiveOdds
from planner.table.shelf import Shelf
from planner.web.access import Access, secret_links
from planner.web.app import create_app
from planner.workshop.edits import Edit, apply
from planner.workshop.opening import Address, open_draft
from tests.conformance.cases import CASES
from tests.support.building import antagonist
from tests.support.commands import any_command, take
from tests.support.encounters import any_encounter
from tests.support.table import Sat


class Network:
    """It calls the application in this process, and opens no socket."""

    def __init__(self):
        self.secrets = secret_links(renew=False)
        app = create_app(Access(8350, self.secrets, ("192.0.2.1",)), LiveOdds(is_on=False))
        self.web = TestClient(app, base_url="http://127.0.0.1:8350")

    def storyteller(self, path):
        return self.web.get(f"/{self.secrets.storyteller}{path}")

    def players(self, path="/watch", **query):
        return self.web.get(f"/{self.secrets.players}{path}", params=query)

    def with_sheets(self):
        return re.findall(r'class="who">(?:▶ )?([^<]*)</span>\s*<span class="track"', self.players().text)


@pytest.fixture
def network():
    return Network()


def shown(loaded, people=None):
    sat = Sat(loaded, people, "weakest")
    put_on_show(sat.table.name)
    return sat


def test_no_way_to_the_players_view_holds_the_storytellers_secret(network):
    name = shown(planner.load("street-brawl")).table.name
    (link,) = re.findall(r'href="([^"]*)"[^>]*>Players\' view', network.storyteller(f"/fights/{name}/arrange").text)
    assert link == f"/{network.secrets.players}/watch"
    followed = network.storyteller("/watch")
    assert network.secrets.storyteller not in str(followed.url) + followed.text


def test_only_the_fight_on_show_can_be_watched(network):
    tonight = Sat(planner.load("street-brawl"), policy="weakest")
    assert "Marlo" not in network.players().text
    assert "on show" in antagonist("play", "--resume", tonight.table.name, "--no-odds", typed="show\n").out
    next_week = Sat(planner.load("coterie-vs-hunters"), policy="weakest").usual().table.name
    for query in ({}, {"fight": next_week}, {"follow": next_week}):
        seen = network.players(**query).text
        assert ("Marlo" in seen, "Pike" in seen) == (True, False)
    tonight.table.path.unlink()
    assert Sat(planner.load("street-brawl"), policy="weakest").table.name == tonight.table.name
    assert "Marlo" not in Network().players().text


def test_whether_a_sheet_is_public_belongs_to_the_member(network):
    sat = shown(planner.load("street-brawl"))
    party = network.with_sheets()
    sat.do(commands.Add(what="thug", side="Regulars")).do(commands.Arrange(sides={"Gang": "person"}))
    assert sat.overrule("Teo", run_by="fast").play.position.shown == party == network.with_sheets()
    sat.overrule("Teo", public=False).overrule("Marlo", public=True)
    assert set(network.with_sheets()) ^ set(party) == {"Teo", "Marlo"}


def test_a_side_that_is_run_by_hand_is_not_the_players_for_that(network):
    loaded = planner.load("street-brawl")
    loaded = replace(loaded, sides=tuple(replace(side, players=False) for side in loaded.sides))
    shown(loaded, [sheet.name for sheet in loaded.sides[1].members])
    assert ("Marlo" in network.players().text, network.with_sheets()) == (True, [])


def test_a_stat_block_added_to_the_party_in_the_form_is_an_npc(network):
    draft = open_draft(Address(encounter="street-brawl"), Shelf())
    apply(draft, Edit(do="add", path=["sides", 0, "members"], text="guard-dog"))
    sat = shown(draft.scenario(), draft.seating().people)
    assert set(sat.play.position.people) - set(network.with_sheets()) == {"Guard dog"}


def test_after_a_split_a_player_follows_their_own_character(network):
    sat = shown(planner.load("warehouse-brawl")).do(commands.Split(size=8))
    assert "Whom do you follow?" in network.players().text
    for number, skirmish in enumerate(sat.skirmishes(), 1):
        own, npc = (side.seats[0].name for side in skirmish.view.sides)
        assert f"skirmish {number}" in network.players(follow=own).text
        assert "Whom do you follow?" in network.players(follow=npc).text
    sat.do(commands.Join())
    assert "<h1>Warehouse brawl</h1>" in network.players(follow=own).text


def with_secrets(loaded):
    """Every NPC has figures and words that nothing else has, and one of them never arrives."""
    party, enemy = loaded.sides
    marks = {"description": "SECRET description", "note": "SECRET note", "health": 73}
    npcs = [
        each.model_copy(update=marks | {"resources": each.resources | {"secretstuff": 777}}) for each in enemy.members
    ]
    npcs.append(npcs[0].model_copy(update={"name": "SECRET ambusher", "arrives": 900}))
    sides = (replace(party, players=True), replace(enemy, members=tuple(npcs)))
    return replace(loaded, sides=sides, description="SECRET plot")


def everything_for_players(network, sat, other):
    paths = [
        "/",
        "/watch",
        "/watch/table",
        "/watch/pulse",
        "/links",
        "/edit",
        "/library/roster?rules=mass",
        "/plan",
        "/static/../links",
        "/watch/x",
    ]
    paths += [f"/fights/{name}{end}" for name in (sat.table.name, other) for end in ("", "/log.md", "/pulse")]
    queries = [{"follow": name} for name in ("a0", "b0", "SECRET ambusher")] + [{"fight": other}]
    answers = [network.players(path) for path in paths] + [network.players("/watch/table", **each) for each in queries]
    return "\n".join(f"{dict(each.headers)}\n{each.text}" for each in answers)


@pytest.mark.parametrize("rules", rule_set_names())
def test_nothing_that_the_players_link_can_get_holds_a_hidden_figure_name_or_secret(network, rules):
    rng, seen = random.Random(16), ""
    other = Sat(replace(planner.load("street-brawl"), name="SECRET fight"), policy="weakest").table.name
    for seed in range(3):
        sat = Sat(with_secrets(any_encounter(rules, (3, 3), seed)), policy="fast", seed=seed)
        put_on_show(sat.table.name)
        script = {
            4: commands.Direct(side="B", order="take a0 alive"),
            6: commands.Note(text="SECRET aside"),
            8: commands.Arrange(sides={"B": rng.choice(("person", "fast"))}),
            10: commands.Overrule(member="SECRET ambusher", status="down"),
            20: commands.Split(size=4) if seed else commands.Finish(winner="A"),
        }
        for step in range(21):
            command = script.get(step) or any_command(rng, sat, CASES[rules].block)
            if step in script and command.do == "split":
                try:
                    sat.table.do(command)
                except planner.AntagonistError:
                    break
            elif step in script or getattr(command, "member", "") != "SECRET ambusher":
                take(sat, command)
            if step % 2:
                continue
            got = everything_for_players(network, sat, other)
            words = re.sub(r"<svg.*?</svg>|content-length': '\d+|[0-9a-f]{8,}", "", got, flags=re.DOTALL)
            reasons = [told.reason for told in sat.view.told if told.reason]
            secrets = ["secret", "777", "alive", network.secrets.storyteller, sat.table.name, *reasons]
            assert not [each for each in secrets if each.casefold() in (got if len(each) > 9 else words).casefold()]
            assert not re.findall(
                r"\b73\b|\bcap \d|\d dice\b(?! by command)|Defense|\(\d+\) against|pool \d|\]x\d", words
            )
            assert set(re.findall(r'class="who">(?:▶ )?([^<]*)</span>\s*<span class="track"', got)) <= {
                "a0",
                "a1",
                "a2",
            }
            seen += got
    assert all(said in seen for said in ("b0", "hurt", "boxes unmarked", "Whom do you follow?", "Victory for"))
