import json
import re

import pytest

import planner
from benchmarks.strength.planning import fresh_odds
from planner.analysis.planning.targets import DIFFICULTIES, first_too_hard
from tests.support.building import antagonist, attack, member, scenario
from tests.support.planning import QUICK, party_and_gang, stopping_at

pytestmark = pytest.mark.xdist_group("collective")


def enemies_of(offer):
    return {sheet.name: sheet for side in offer.scenario.sides[1:] for sheet in side.members}


def changes_in(offer):
    return re.findall(r"(\w+) (\d+) to (\d+)", " ".join(offer.roster))


@pytest.mark.parametrize("rungs", [1, 2, 7, 30])
def test_a_ladder_is_crossed_where_it_gets_too_hard_from_any_start(rungs):
    for hard in range(rungs + 1):
        for start in range(-1, rungs + 1):
            assert first_too_hard(rungs, lambda rung, hard=hard: rung >= hard, start, 2) == hard


@pytest.mark.parametrize("win", [0.75, 0.9])
def test_the_file_has_the_odds_that_were_asked_for_on_other_dice(win):
    found, fresh = fresh_odds("street-brawl", win, 20_000, **QUICK)
    assert (found.reached, found.play) == (True, "casual")
    assert fresh == pytest.approx(win, abs=0.03)


def test_the_figures_are_those_of_simulate_on_the_written_file(tmp_path):
    out = tmp_path / "fight.toml"
    asked = ("balance", "street-brawl", "--win", "70%", "--policy", "weakest", "--seed", 5, "--out", out, "--json")
    found = json.loads(antagonist(*asked).out)
    again = planner.simulate(out, found["odds"]["fights"], seed=5)
    assert (found["win"], tuple(found["interval"])) == (again.sides["Regulars"].win, again.sides["Regulars"].interval)
    assert again.policies == found["policies"] == {"Regulars": "weakest", "Gang": "weakest"}
    assert found["offers"][0]["expert"]["policies"] == {"Regulars": "fast", "Gang": "weakest"}
    assert {offer["shape"] for offer in found["offers"]} >= {"boss", "equals", "mob"}
    before = out.read_text()
    assert (antagonist(*asked).code, out.read_text()) == (2, before)


def test_pinned_members_and_the_party_stay_as_they_are():
    fight = party_and_gang()
    for offer in planner.balance(fight, win=0.6, pin=["boss"], **QUICK).offers:
        assert enemies_of(offer)["Boss"] == fight.sides[1].members[0]
        assert offer.scenario.sides[0].members == fight.sides[0].members


def test_only_what_may_vary_does():
    fight = party_and_gang()
    (offer,) = planner.balance(fight, win=0.3, vary="health", max_change=3, **QUICK).offers
    assert list(enemies_of(offer)) == [sheet.name for sheet in fight.sides[1].members]
    assert {name for name, *_ in changes_in(offer)} == {"Health"}
    assert max(abs(int(new) - int(old)) for _, old, new in changes_in(offer)) <= 3
    counted = planner.balance(fight, win=0.3, vary="counts", max_enemies=5, **QUICK).offers
    assert not any(map(changes_in, counted))
    assert max(len(enemies_of(offer)) for offer in counted) == 5


def test_stat_blocks_come_from_the_named_set():
    (offer,) = planner.balance(party_and_gang(), win=0.7, blocks=["hunter-*"], shape="equals", **QUICK).offers
    assert all(name.startswith("Hunter") for name in enemies_of(offer))
    assert 2 <= len(enemies_of(offer)) <= 4


def test_a_target_that_is_out_of_reach_gives_the_nearest():
    fight = scenario([member("Hero", attack(14), health=12)], [member("Rat", attack(3), health=3)])
    found = planner.balance(fight, win=0.5, vary="pools", max_change=2, **QUICK)
    assert (found.reached, found.offers[0].misses, found.loosened) == (False, ("win",), False)
    assert found.verdict.startswith("The target is out of reach")
    assert found.win > 0.9


def test_health_is_let_in_only_when_counts_and_pools_fall_short():
    assert not planner.balance(party_and_gang(), win=0.75, **QUICK).loosened
    fight = scenario([member("Hero", attack(9), health=9)], [member("Ogre", attack(9), health=24)])
    found = planner.balance(fight, win=0.75, **QUICK)
    assert found.loosened
    assert found.win > planner.balance(fight, win=0.75, vary=["counts", "pools"], **QUICK).win + 0.1


def test_a_risk_that_the_odds_rule_out_gets_a_safer_offer():
    found = planner.balance(party_and_gang(), win=0.8, max_death=0.05, shape="original", **QUICK)
    first, safer = found.offers[:2]
    assert (first.misses, found.win) == (("max_death",), pytest.approx(0.8, abs=0.03))
    assert found.death >= 0.15
    assert (safer.shape, safer.misses) == ("safer", ("win",))
    assert safer.casual.death <= 0.05


def test_a_risk_alone_gives_the_hardest_fight_under_it():
    assert 0.14 < planner.balance(party_and_gang(), max_death=0.2, shape="original", **QUICK).death <= 0.2


def test_the_length_moves_toward_its_target():
    short, long = (planner.balance(party_and_gang(), win=0.7, turns=turns, **QUICK) for turns in (3, 7))
    assert (short.turns, long.turns) == (pytest.approx(3, abs=1), pytest.approx(7, abs=1.4))


def test_help_states_each_difficulty_and_a_figure_outranks_it():
    shown = " ".join(antagonist("balance", "--help").out.split())
    for name, target in DIFFICULTIES.items():
        figures = shown.partition(f"{name} (")[2].partition(")")[0]
        assert all(f"{chance:.0%}" in figures for chance in filter(None, (target.win, target.max_death)))
    target = planner.balance(party_and_gang(), difficulty="Hard", win=0.5, shape="original", **QUICK).target
    assert (target.win, target.max_death) == (0.5, DIFFICULTIES["hard"].max_death)


def test_the_count_of_jobs_changes_nothing():
    one, two = (planner.balance(party_and_gang(), win=0.6, shape="original", jobs=jobs, **QUICK) for jobs in (1, 2))
    assert one.offers == two.offers


def test_a_slow_policy_confirms_what_fast_has_found():
    @planner.policy
    def meek(question, view):
        return question.default

    found = planner.balance(party_and_gang(), win=0.9, shape="boss", vary="counts", fights=5, policies={"B": meek})
    assert (found.policies, found.odds.fights) == ({"A": "typical", "B": "meek"}, 5)


def test_an_interrupt_gives_the_nearest_so_far(tmp_path):
    with stopping_at("Closing in"):
        ran = antagonist("balance", "street-brawl", "--policy", "weakest", "--out", tmp_path / "fight.toml", "--json")
    found = json.loads(ran.out)
    assert (ran.code, found["interrupted"], found["verdict"][:13]) == (0, True, "Stopped early")
    assert planner.load(tmp_path / "fight.toml").sides[0].name == "Regulars"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("--win", "80"), "between 0 and 1"),
        (("--win", "often"), "--win takes a chance"),
        (("--win", "nan"), "between 0 and 1"),
        (("--max-death", "0"), "max_death"),
        (("--turns", "0"), "turns"),
        (("--difficulty", "hrad"), 'Did you mean "hard"'),
        (("--pin", "Teo"), 'no enemy "Teo"'),
        (("--vary", "luck"), "counts, pools, health"),
        (("--blocks", "dragon*"), 'no collective stat block "dragon*"'),
        (("--shape", "mob", "--vary", "pools"), "No roster of the shape"),
        (("--max-enemies", "999"), "most enemies"),
        (("--side", "Regulars"), "no enemy side"),
        (("--play", "well"), "expert, typical, casual"),
        (("--fights", "0"), "number of fights"),
        (("--out", "no/such/folder.toml"), "no folder"),
    ],
)
def test_bad_input_names_its_cause(arguments, said):
    ran = antagonist("balance", "street-brawl", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
