"""The study: what it finds, what it may know, and that it repeats."""

import json
from dataclasses import replace
from itertools import takewhile
from unittest.mock import patch

import pytest

import planner
from planner.analysis.planning.trials import Trials
from planner.cli.progress import ProgressBar
from planner.core.events import StudySummary, how_settled
from planner.direction.game_plans import Setting, as_if_directed, in_words, planned_briefs
from planner.files.writing import as_toml, scenario_document
from planner.rules.registry import lay_out
from planner.sim.many_fights import Bulk
from planner.sim.one_fight import Agents, play_out
from planner.sim.pools import Threads
from planner.sim.study.budgets import SECOND_LOOK, Budget, Depth
from planner.sim.study.double_oracle import DoubleOracle
from planner.sim.study.findings import PlanMix, Study
from planner.sim.study.runner import StudyRunner, settings_open_to
from planner.sim.study.scoring import values_of
from planner.sim.study.self_play import SelfPlay
from planner.sim.tally import OUTCOME, TURNS
from tests.support.building import CASES, antagonist, attack, member, scenario
from tests.support.compiling import every_compiled_rule_set
from tests.support.encounters import any_encounter, solvable_fight

pytestmark = pytest.mark.studied

SMALL = Depth(0.08, 2)
on_collective = pytest.mark.xdist_group("collective")


@pytest.fixture(autouse=True)
def no_earlier_studies(tmp_path, monkeypatch):
    monkeypatch.setattr("planner.sim.study.runner.cache_folder", lambda: tmp_path)


def study_of(loaded, policies=None, jobs=2, depth=SMALL):
    return StudyRunner(jobs).study(lay_out(loaded), Agents(loaded, policies, "fast"), depth)


def case(rules):
    return planner.load(CASES / "encounters" / f"{rules}-1.toml")


def duel():
    return scenario([member("a", attack(7), willpower=2)], [member("b", attack(7), willpower=2)])


@every_compiled_rule_set
def test_it_is_the_same_on_any_cores_from_the_cache_and_with_the_sides_swapped(rules, tmp_path):
    loaded = case(rules)
    found = study_of(loaded, jobs=1)
    assert any(mix.likeliest for mix in found.mixes.values())
    with patch("planner.sim.study.self_play.SelfPlay", side_effect=AssertionError):
        assert study_of(loaded) == found
    for path in (tmp_path / "studies").iterdir():
        path.write_text('{"mixes": ')
    assert study_of(loaded, jobs=3) == found
    assert study_of(replace(loaded, sides=loaded.sides[::-1])).played == found.played


@every_compiled_rule_set
def test_a_fight_under_mixed_game_plans_is_the_same_plain_and_compiled(rules):
    loaded = any_encounter(rules, (2, 3), 4)
    plans = (
        (Setting("caution", "wary"), Setting("first", "first", (), "b1")),
        (Setting("willpower", "free", ("a0",)),),
    )
    mixes = {"A": PlanMix(plans, (0.5, 0.5)), "B": PlanMix(((Setting("caution", "bold"),),))}
    agents = Agents(loaded, "fast", "").studied(Study(mixes, mixes))
    compiled, drawn = Bulk(lay_out(loaded), agents).endings(5, 8), set()
    for number, ending in enumerate(compiled):
        fight = lay_out(loaded, 5, number)
        *_, end = play_out(fight, agents, explain=False)
        drawn.add(agents.plans["A"])
        assert (fight.state.scene.outcome, end.turn) == (ending[OUTCOME], ending[TURNS])
    assert drawn == set(plans)


@every_compiled_rule_set
def test_a_side_does_not_know_how_another_is_directed(rules):
    loaded = case(rules)
    directed = planner.direct(loaded, "B", temperament="berserk", morale=True)
    assert study_of(directed).mixes["A"] == study_of(loaded).mixes["A"]


@pytest.mark.parametrize(
    ("keys", "fixed"),
    [
        ({"temperament": "cautious"}, {"caution", "pressing"}),
        ({"temperament": "berserk"}, {"caution", "willpower"}),
        ({"temperament": "dramatic"}, {"first", "priority"}),
        ({"orders": ["focus on b0"]}, {"first", "priority"}),
    ],
)
def test_direction_takes_knobs_out_of_its_hands(keys, fixed):
    def knobs(loaded):
        fight = lay_out(loaded)
        fight.begin()
        study_model = Agents(loaded, "fast", "").policies[0].study_model
        return {each.knob for each in settings_open_to(fight.state.scene, fight.names, 0, study_model)}

    loaded = any_encounter("collective", (2, 2), 3)
    assert fixed <= knobs(loaded) - knobs(planner.direct(loaded, "A", **keys))


@pytest.mark.parametrize("rules", ["mass", "opposed"])
@pytest.mark.parametrize(
    ("setting", "keys"),
    [
        (Setting("ward", "safe", (), "a1"), {"orders": ["protect a1"]}),
        (Setting("loyalty", "high"), {"temperament": "protective"}),
    ],
    ids=["ward", "loyalty"],
)
def test_a_plan_can_protect_an_ally_just_as_direction_would(rules, setting, keys):
    def first_turns(loaded, plan):
        mixes = {"A": PlanMix((plan,))}
        events = play_out(lay_out(loaded, 2), Agents(loaded, "fast", "").studied(Study(mixes, mixes)), explain=False)
        return [str(each) for each in takewhile(lambda each: each.turn < 3, events) if each.turn]

    (fight := lay_out(loaded := any_encounter(rules, (3, 3), 1))).begin()
    study_model = Agents(loaded, "fast", "").policies[0].study_model
    assert setting in settings_open_to(fight.state.scene, fight.names, 0, study_model)
    assert (
        first_turns(loaded, ())
        != first_turns(loaded, (setting,))
        == first_turns(planner.direct(loaded, "A", **keys), ())
    )


def test_a_plan_that_is_carried_over_gives_way_to_a_temperament():
    fight = lay_out(planner.direct(duel(), "A", temperament="cautious"))
    assert planned_briefs((Setting("abandon", "on"),), fight.state.scene, fight.names, 0)[0].caution == 3


def test_a_plan_can_be_what_an_order_would_leave_of_another():
    target, pressing = Setting("first", "first", (), "Fen"), Setting("pressing", "on")
    assert as_if_directed((Setting("caution", "wary"), target, Setting("distance", "far")), pressing) == (
        target,
        pressing,
    )


def test_a_plan_reads_as_a_sentence_or_two():
    plan = (Setting("caution", "wary", ("Ash", "Rook")), Setting("aim", "more"), Setting("first", "first", (), "Fen"))
    assert in_words(plan, {}) == "Bring Fen down first. Have Ash and Rook fight warily."


def test_the_settings_that_matter_most_are_told_and_not_one_that_changes_nothing():
    plan = bold, dear, far = Setting("caution", "bold"), Setting("willpower", "dear"), Setting("distance", "far")
    assert in_words(plan, {bold: 0.01, dear: 0.02, far: 0.15}) == f"{far} {dear}"
    assert in_words(plan, {bold: 0.0, dear: -0.01, far: 0.0}) == str(dear)
    assert in_words((bold,), {bold: 0.0}) == str(bold)
    own = Setting("caution", "wary", ("Ash",))
    assert in_words((own, bold), {own: 0.1, bold: 0.05}) == "Fight boldly. Have Ash fight warily."


@pytest.mark.xdist_group("opposed")
def test_the_order_that_once_gained_most_now_gains_nothing():
    def value(loaded):
        return planner.simulate(loaded, 3000).sides["Club"].value

    loaded = planner.load("front-and-back")
    assert value(planner.direct(loaded, "Club", orders=["focus on Fen"])) < value(loaded) + 0.05


@pytest.mark.xdist_group("opposed")
def test_a_plans_opening_is_what_the_side_first_declares_under_it():
    loaded, plans = (
        planner.load("front-and-back"),
        [(), *((Setting("first", "first", (), x),) for x in ("Fen", "Nico"))],
    )
    plans += [(Setting("willpower", "dear"),), (Setting("caution", "wary"), Setting("distance", "far"))]
    fight, side = lay_out(loaded), [each.name for each in loaded.sides].index("Club")
    fight.begin()

    def declared(plan):
        mixes = {"Club": PlanMix((plan,))}
        events = play_out(lay_out(loaded), Agents(loaded, "fast", "").studied(Study(mixes, mixes)), explain=False)
        return [str(each) for each in takewhile(lambda each: each.turn < 2, events) if each.type == "declare"]

    with Threads(1) as pool:
        kernels = [policy.kernel for policy in Agents(loaded, "fast", "").policies]
        self_play = SelfPlay(fight, fight.state.scene, kernels, pool, lambda _: None, lambda: None)
        openings = [self_play.opening(side, plan) for plan in plans]
    declarations = list(map(declared, plans))
    assert list(map(openings.index, openings)) == list(map(declarations.index, declarations))
    assert 1 < len(set(openings)) < len(plans)


@on_collective
@pytest.mark.parametrize("waiting", [Setting("attrition", "more"), Setting("outlasting", "on")], ids=str)
def test_a_side_that_waits_for_the_enemys_willpower_to_run_out_is_not_beaten_by_hoarding(waiting):
    hoarding = planner.direct(case("collective"), "B", orders=[{"keep_willpower": "all"}])
    mixes = {"A": PlanMix(((waiting,),))}
    endings = Bulk(lay_out(hoarding), Agents(hoarding, "fast", "").studied(Study(mixes, mixes))).endings(1, 100)
    assert values_of(endings, 0).mean() > 0.8


@on_collective
def test_against_weakest_it_takes_the_best_reply():
    """An enemy who never dodges should not be played as one who might."""
    loaded = solvable_fight(3)
    best = planner.solve(loaded, policies={"A": "weakest"}).value["B"]
    studied, unstudied = (
        planner.solve(loaded, policies={"A": "weakest", "B": "fast"}, study=each).value["B"] for each in (True, False)
    )
    assert unstudied + 0.1 < best - 0.03 < studied


@on_collective
def test_it_studies_for_three_sides():
    found = study_of(planner.load("three-way-fight"), depth=Depth(0.3, 1))
    assert [mix.gain is not None for mix in found.mixes.values()] == [True] * 3


@on_collective
def test_every_command_studies_unless_it_is_told_not_to(tmp_path):
    (path := tmp_path / "duel.toml").write_text(as_toml(scenario_document(duel())))
    found = {
        "simulate": lambda out: json.loads(out)["study"],
        "plan": lambda out: json.loads(out).get("study"),
        "run": lambda out: json.loads(out.splitlines()[0])["study"],
        "split": lambda out: json.loads(out)["skirmishes"][0]["odds"]["study"],
    }
    for command, study_in in found.items():
        asked = (command, path, *("--side", "B") * (command == "plan"), "--json")
        study = study_in(antagonist(*asked).out)
        assert (set(study["plans"]), study["fights"] > 1000, 0 <= study["gain"] < 0.03) == ({"A", "B"}, True, True)
        assert study_in(antagonist(*asked, "--no-study").out) is None
    assert "Game plan for B: " in antagonist("plan", path, "--side", "B").out
    assert "The odds are settled" in antagonist("simulate", path).out
    assert "was not studied" in antagonist("simulate", path, "--no-study").out


@on_collective
def test_it_shows_progress_and_stops_for_ctrl_c_with_nothing_kept(tmp_path):
    shares = []

    def stop_part_way(self, doing, done, total):
        shares.append(done / total)
        if doing == "Studying the fight" and done > 5:
            raise KeyboardInterrupt

    with patch.object(ProgressBar, "stage", stop_part_way):
        assert antagonist("simulate", "street-brawl").code == 130
    assert (shares == sorted(shares), len(set(shares)) > 2, list(tmp_path.glob("studies/*"))) == (True, True, [])


@pytest.mark.xdist_group("mass")
def test_a_better_sheet_does_no_worse():
    found = planner.compare("celerity-duel", vary=["Ysolde.dodge+1"], fights=2000)
    assert min(gap.change for gap in found.differences if gap.against == "As written") > -0.03


@on_collective
def test_only_a_build_that_is_worse_with_a_higher_figure_and_no_lower_one_is_studied_again():
    def build(name, own):
        return replace(scenario([own], [member("b", attack(7))]), name=name)

    builds = {"first": member("a", attack(7)), "frail": member("a", attack(7), health=4)}
    builds |= {
        "blunt": member("a", attack(7, "bashing")),
        "blunt, but wise": member("a", attack(7, "bashing"), traits={"occult": 1}),
    }
    with patch.object(Trials, "study", autospec=True, side_effect=Trials.study) as study:
        found = planner.compare([build(*each) for each in builds.items()], fights=2000)
    assert found.builds[0].name == "first"
    assert {call.args[1].name for call in study.call_args_list if call.args[2] == SECOND_LOOK} == {"blunt, but wise"}


@on_collective
def test_an_audited_sides_plans_share_their_dice_and_each_plan_of_the_enemys_has_its_own():
    (fight := lay_out(loaded := duel())).begin()
    idle = (Setting("aim", "more"),)
    profiles = [((), ()), (idle, ()), ((), idle)]
    with Threads(1) as pool:
        kernels = [policy.kernel for policy in Agents(loaded, "fast", "").policies]
        self_play = SelfPlay(fight, fight.state.scene, kernels, pool, lambda _: None, lambda: None)
        usual, audited = (
            [each.tolist() for each in self_play.scores(dict.fromkeys(profiles, 30), side).values()]
            for side in (None, 0)
        )
    assert usual[0] == usual[1] == usual[2] != audited[0] == audited[1] != audited[2]


@pytest.mark.xdist_group("opposed")
def test_a_balanced_encounter_has_its_odds_against_the_opponent_that_will_run_it():
    found = planner.balance(CASES / "kite.toml", win=0.5, shape="original", fights=400)
    assert found.study == (odds := planner.simulate(found.offers[0].scenario, 400)).study
    assert found.win == odds.sides["Me"].win


@pytest.mark.parametrize(
    ("gain", "noise", "said"),
    [
        (0.01, 0.01, "are settled"),
        (0.0, 0.06, "6 could have been missed"),
        (0.1, 0.01, "not fully"),
        (None, 0, "too large"),
    ],
)
def test_odds_are_called_settled_only_if_the_search_could_tell(gain, noise, said):
    assert said in how_settled(StudySummary({}, 5000, gain, noise))


@pytest.mark.parametrize(("team", "is_warned"), [(None, True), ("Crooks", False)])
def test_settled_odds_among_three_teams_still_say_that_they_hang_on_who_gangs_up(team, is_warned):
    loaded = planner.load("three-way-fight")
    loaded = replace(loaded, sides=(*(replace(side, team=team) for side in loaded.sides[:2]), loaded.sides[2]))
    study = Study({side.name: PlanMix(gain=0.0) for side in loaded.sides}, {})
    said = how_settled(Agents(loaded, None, "fast").studied(study).summary())
    assert ("are settled" in said, "gangs up" in said) == (True, is_warned)


@on_collective
def test_a_side_that_is_left_only_settings_for_single_members_is_studied():
    pair = [member(name, attack(6), attack(5, "bashing", "Club"), willpower=3) for name in ("a1", "a2")]
    fight = lay_out(loaded := scenario(pair, [member("b", attack(12), health=12)]))
    fight.begin()
    with Threads(1) as pool:
        kernels = [policy.kernel for policy in Agents(loaded, "fast", "").policies]
        self_play = SelfPlay(fight, fight.state.scene, kernels, pool, lambda _: None, lambda: None)
        mixes = DoubleOracle(
            self_play, [PlanMix(), PlanMix()], {0: [Setting("action", "unused", ("a1",), "Club")]}
        ).run(Budget(20_000, 20_000, 1))
    assert mixes[0].gain is not None
