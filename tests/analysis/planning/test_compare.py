import json
import random

import pytest

import planner
from benchmarks.strength.planning import coverage, false_alarms
from planner.analysis.intervals import paired
from planner.analysis.planning.ratings import figures_of
from planner.analysis.planning.variants import varied
from tests.support.building import CASES, FIGHTS, antagonist
from tests.support.planning import QUICK, party_and_gang, stopping_at

pytestmark = pytest.mark.xdist_group("collective")


def sheets_of(fight):
    return {sheet.name: sheet for side in fight.sides for sheet in side.members}


def test_identical_builds_cannot_be_told_apart():
    pairs = FIGHTS / "collective-pairs.toml"
    found = planner.compare([pairs, pairs], fights=500, **QUICK)
    (gap,) = found.differences
    assert (gap.change, gap.is_clear) == (0, False)
    assert gap.interval[0] < 0 < gap.interval[1]
    assert gap.reaches_nothing


def test_a_dot_that_no_pool_reads_is_said_to_reach_nothing():
    found = planner.compare(CASES / "boost-noop.toml", vary=["Ann.strength+1", "Ann.pool+1"], fights=5, **QUICK)
    assert [gap.reaches_nothing for gap in found.differences[:2]] == [True, False]
    assert '"Ann.strength+1" reaches nothing' in found.verdict
    assert "cannot tell apart" in found.verdict


def test_a_copy_that_rolls_other_dice_is_seldom_told_apart():
    assert false_alarms("collective-duel", 15, 200)[1] <= 2 / 15


def test_variants_are_ranked_and_shared_dice_narrow_the_difference():
    found = planner.compare(party_and_gang(), vary=["Goon.count+1", "Ada.pool+3"], fights=2000, **QUICK)
    assert [build.name for build in found.builds] == ["Ada.pool+3", "As written", "Goon.count+1"]
    assert found.verdict.startswith('"Ada.pool+3" is best')
    best, written, _ = (build.casual for build in found.builds)
    (gap,) = (each for each in found.differences if (each.build, each.against) == ("Ada.pool+3", "As written"))
    assert gap.change == pytest.approx(best.win - written.win)
    apart = sum((high - low) ** 2 for low, high in (best.interval, written.interval)) ** 0.5
    assert gap.interval[1] - gap.interval[0] < 0.9 * apart
    assert written.win == planner.simulate(party_and_gang(), 2000, **QUICK).sides["A"].win


def test_a_paired_interval_covers_a_known_difference():
    rng, covered = random.Random(1), 0
    for _ in range(1000):
        changes = rng.choices((1, -1, 0), (0.12, 0.07, 0.81), k=200)
        low, high = paired(changes.count(1), changes.count(-1), 200)
        covered += low <= 0.05 <= high
    assert 930 <= covered <= 970


@pytest.mark.parametrize("stop", [{"fights": 300}, {"precision": 0.06}])
def test_intervals_cover_the_exact_value(stop):
    assert 0.91 <= coverage("collective-duel", 200, **stop) <= 0.99


@pytest.mark.parametrize(
    ("written", "name", "figure", "value"),
    [
        ("wren.Composure+1", "Wren", "defense", 4),
        ("Wren.health+2", "Wren", "health", 10),
        ("Wren.willpower-1", "Wren", "willpower", 3),
        ("Wren.armor=2, Wren.armour+1", "Wren", "armor", 3),
        ("Coterie.pool-1", "Brannock", "pool", 8),
        ("Sister Maud.blood potency = 2", "Sister Maud", "defense", 4),
        ("Denny.count=3, Denny 3.defense+1", "Denny 3", "defense", 3),
    ],
)
def test_a_variant_changes_what_it_names(written, name, figure, value):
    fight = varied(planner.load("coterie-vs-hunters"), written)
    assert figures_of(fight, sheets_of(fight)[name])[figure] == value


def test_a_count_can_fall_to_nobody():
    assert list(sheets_of(varied(party_and_gang(), "Goon.count=0"))) == ["Ada", "Bo", "Cy", "Boss"]


def test_an_interrupt_ranks_what_was_finished():
    with stopping_at("Teo.pool+2"):
        asked = ("street-brawl", "--vary", "Teo.pool+1", "--vary", "Teo.pool+2", "--policy", "weakest", "--json")
        found = json.loads(antagonist("compare", *asked).out)
    assert (found["interrupted"], len(found["builds"]), len(found["differences"])) == (True, 2, 1)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "Give from 2"),
        (("gang-up", "--vary", "Teo.pool+1"), "of one scenario"),
        (("--vary", "Teo"), "Write a change like"),
        (("--vary", "Toe.pool+1"), 'Did you mean "Teo"'),
        (("--vary", "Big Oona.stamna+1"), 'Did you mean "stamina"'),
        (("--vary", "Big Oona.stamina-9"), "at least 0"),
        (("--vary", "Teo.kind+1"), "not a number"),
        (("--vary", "Teo.pool=3"), "raised or lowered"),
        (("--vary", "Gang.count=0"), "must leave someone"),
        (("--vary", "Thug.count=199"), "limit of 200"),
    ],
)
def test_bad_input_names_its_cause(arguments, said):
    ran = antagonist("compare", "street-brawl", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
