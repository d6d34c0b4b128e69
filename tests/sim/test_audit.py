"""Auditing a study's mixes, in small games whose payoffs are known."""

from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from planner.direction.game_plans import Setting
from planner.sim.study.audit import Audit
from planner.sim.study.audit_budget import AuditBudget
from planner.sim.study.budgets import Budget
from planner.sim.study.double_oracle import DoubleOracle
from planner.sim.study.findings import PlanMix
from planner.sim.study.near_misses import NearMisses
from planner.sim.study.neighbours import directed_plans, plans_with_a_ban, restyled_plans, unsafe_settings
from planner.sim.study.population import Lead
from planner.sim.study.screening import Change, Effect
from tests.support.pennies import HEADS, TAILS, TARGETS, Pennies, tails_in

pytestmark = pytest.mark.usefixtures("screened")


def tossing(tails):
    return PlanMix(((HEADS,), (TAILS,)), (1 - tails, tails), gain=0.0)


def audited(game, mixes, sides=None, fights=1000, most_work=1):
    sides = sides or range(len(mixes))
    return Audit(game, mixes, sides).run(dict.fromkeys(sides, TARGETS), fights, most_work)


@pytest.fixture
def no_closing_check(monkeypatch):
    monkeypatch.setattr(Audit, "_check_the_styles", lambda *_: None)


@pytest.mark.parametrize("sides", [2, 3])
def test_mixes_that_an_order_would_beat_are_mended(sides):
    assert tails_in(audited(Pennies(sides), [PlanMix()] * sides)) == pytest.approx([0.5] * sides, abs=0.06)


def test_a_screening_finds_a_gain_that_no_order_can_say(screened):
    def tails():
        return tails_in(Audit(Pennies(2), [PlanMix(), PlanMix(((TAILS,),))], [0]).run({0: []}, 1000, 1))[0]

    assert tails() == 0
    screened.append(Effect(Change(TAILS), 0.1, 0.03))
    assert tails() > 0.9


def test_a_slight_gain_leaves_the_mixes_alone():
    mixes = [tossing(0.52), tossing(0.5)]
    assert [mix.played for mix in audited(Pennies(2), mixes)] == [mix.played for mix in mixes]


@pytest.mark.usefixtures("no_closing_check")
def test_a_gain_that_is_left_when_the_work_runs_out_is_reported():
    found = audited(Pennies(2), [tossing(0.0), tossing(0.0)], most_work=-1)
    assert [mix.gain for mix in found] == pytest.approx([0, 0.6])


@pytest.mark.parametrize(("sides", "work", "goes_on"), [(2, 1.2, True), (2, 2, False), (3, 2.8, True), (3, 3.2, False)])
@pytest.mark.usefixtures("no_closing_check")
def test_an_audit_goes_on_past_its_work_while_it_finds_gains_and_longest_among_many(sides, work, goes_on):
    (game := Pennies(sides)).work = work
    found = tails_in(audited(game, [tossing(0.0)] * sides, most_work=1))
    assert (found == pytest.approx([0.5] * sides, abs=0.1)) == goes_on


def test_a_small_gain_does_not_stretch_an_audit_among_many():
    (game := Pennies(3)).work = 2
    with patch.object(Audit, "_best_of", autospec=True, side_effect=Audit._best_of) as best_of:
        audited(game, [tossing(0.5), tossing(0.5), tossing(0.43)], most_work=1)
    assert best_of.call_count == 3


@pytest.mark.parametrize(
    ("sides", "work", "tails", "is_mended"),
    [(3, 0, 0.43, True), (3, 1, 0.43, False), (3, 1, 0.4, True), (2, 1, 0.43, True)],
)
def test_late_in_an_audit_among_many_a_small_gain_is_reported_and_not_mended(sides, work, tails, is_mended):
    (game := Pennies(sides)).work = work
    mixes = [*[tossing(0.5)] * (sides - 1), tossing(tails)]
    found = audited(game, mixes, most_work=1)
    assert (tails_in(found) != tails_in(mixes)) == is_mended
    assert is_mended or max(mix.gain for mix in found) == pytest.approx(0.042, abs=0.002)


@pytest.mark.parametrize(("work", "turns"), [(1.2, 4), (1.6, 2)])
def test_an_audit_that_is_a_little_past_its_work_still_checks_its_last_mend(work, turns):
    (game := Pennies(2)).work = work
    with patch.object(Audit, "_best_of", autospec=True, side_effect=Audit._best_of) as best_of:
        audited(game, [tossing(0.43), tossing(0.5)], most_work=1)
    assert best_of.call_count == turns


@pytest.mark.parametrize(("work", "checks_its_mend"), [(2, True), (3, False)])
def test_an_audit_that_has_spent_its_work_still_mends_what_an_order_gains(work, checks_its_mend):
    (game := Pennies(2)).work = work
    with patch.object(Audit, "_best_style", autospec=True, side_effect=Audit._best_style) as best_style:
        found = audited(game, [tossing(0.0)] * 2, most_work=1)
    assert tails_in(found) == pytest.approx([0.5] * 2, abs=0.05)
    assert (best_style.call_count > 2) == checks_its_mend


FAR, PATIENT = Setting("distance", "far"), Setting("patience", "more")


class Ordered(Pennies):
    """The first side gains this much by tails, under each of its two plans."""

    def __init__(self, far, patient):
        super().__init__(2)
        self.gains = {(FAR, TAILS): far, (PATIENT, TAILS): patient}

    def _wins(self, profile):
        return 0.5 + self.gains.get(profile[0], 0) * np.array([1, -1])


@pytest.mark.parametrize(("far", "patient", "gain"), [(0.04, 0.1, 0.052), (0.08, -0.1, 0.044), (0, 0.1, 0), (0, 0, 0)])
def test_the_closing_check_weighs_an_order_by_the_shares_of_the_plans_that_it_changes(far, patient, gain):
    start = PlanMix(((FAR,), (PATIENT,)), (0.8, 0.2))
    audit = Audit(Ordered(far, patient), [start, PlanMix()], [0])
    audit.unit = 800
    audit._check_the_styles({0: TARGETS}, AuditBudget(1, False, [0]))
    mix, _ = audit.mixes
    assert (mix.gain or 0) == pytest.approx(gain)
    assert tails_in([mix])[0] >= 0.7 if gain else mix.played == start.played


def test_plans_that_an_order_makes_the_same_share_their_fights():
    wanted = Counter()

    class Counted(Pennies):
        def scores(self, asked, audited=None):
            wanted.update(Counter(asked) - wanted)
            return super().scores(asked, audited)

    other = Setting("first", "first", (), "edge")
    audit = Audit(Counted(2), [PlanMix(((HEADS,), (other,)), (0.5, 0.5)), PlanMix(((TAILS,),))], [0])
    audit.unit = 100
    assert list(audit._leads_of_styles(0, [TAILS], 100)) == [Lead((TAILS,), 0.6, 0, 100)]
    assert wanted[(TAILS,), (TAILS,)] == 100


def test_a_mend_weighs_all_the_fights_that_showed_a_gain():
    played = Counter()

    class Late(Pennies):
        """Tails gains, but not in its first 600 fights."""

        def scores(self, wanted, audited=None):
            played.update(Counter(wanted) - played)
            wins = {
                each: 0.5 + (TAILS in each[0]) * np.where(np.arange(n) < 600, -0.01, 0.4) for each, n in wanted.items()
            }
            return {each: np.column_stack([own, 1 - own]) for each, own in wins.items()}

        def count(self, profile, audited=None):
            return played[profile]

    (game := Late(2)).scores({((TAILS,), ()): 800})
    (mix, _) = Audit(game, [PlanMix(((), (TAILS,)), (1.0, 0.0)), PlanMix()], [0]).run({}, 1000, 1)
    assert mix.likeliest == (TAILS,)


def test_with_too_few_fights_to_tell_nothing_is_changed():
    assert audited(Pennies(2), [tossing(0.0)] * 2, fights=10) == [tossing(0.0)] * 2


class Streaks(Pennies):
    """For heads and for tails: its wins in ten over the first 40 fights, and after them."""

    def __init__(self, heads, tails):
        super().__init__(2)
        self.rates = {(): (5, 5, 0), (HEADS,): (*heads, 4), (TAILS,): (*tails, 1)}

    def scores(self, wanted, audited=None):
        def own(plan, fights):
            (early, late, shift), numbers = self.rates[plan], np.arange(fights)
            return (numbers + shift) % 10 < np.where(numbers < 40, early, late)

        return {each: np.column_stack([own(each[0], fights) * 1.0] * 2) for each, fights in wanted.items()}


def test_a_plans_early_luck_does_not_hide_one_that_truly_gains():
    mix, _ = audited(Streaks(heads=(6, 3), tails=(5, 7)), [PlanMix()] * 2, sides=[0])
    assert mix.likeliest == (TAILS,)


def test_an_order_that_truly_gains_outlasts_an_unlucky_start():
    mix, _ = audited(Streaks(heads=(4, 7), tails=(1, 1)), [PlanMix()] * 2, sides=[0])
    assert mix.likeliest == (HEADS,)


def test_a_plans_early_luck_is_not_reported_as_a_gain():
    mix, _ = audited(Streaks(heads=(9, 4), tails=(4, 4)), [PlanMix()] * 2, sides=[0], most_work=-1)
    assert (mix.plans, mix.gain) == (((),), 0)


def test_with_no_rounds_a_study_tries_only_the_plans_that_it_was_given():
    def tails(start):
        return tails_in(
            DoubleOracle(Pennies(2), [start] * 2, dict.fromkeys(range(2), TARGETS)).run(Budget(1e4, 1e4, 0))
        )

    assert tails(PlanMix()) == [0, 0]
    assert tails(tossing(0.0)) == pytest.approx([0.5] * 2, abs=0.06)


def test_the_directions_are_what_orders_can_say_and_nothing_else():
    ordered = [Setting("pressing", "on"), Setting("ward", "safe", (), "Ann"), Setting("priority", "last", (), "Bo")]
    others = [Setting("patience", "more"), Setting("priority", "early", (), "Bo")]
    found = {plan for each in (restyled_plans, directed_plans) for plan in each(PlanMix(), ordered + others)}
    assert found == set(zip(ordered))


def test_a_first_or_last_target_is_also_tried_with_each_temperament():
    wary, bold, last = Setting("caution", "wary"), Setting("caution", "bold"), Setting("priority", "last", (), "Bo")
    pairs = {plan for plan in directed_plans(PlanMix(), [*TARGETS, last, wary, bold]) if len(plan) > 1}
    assert pairs == {(HEADS, wary), (TAILS, wary), (last, wary)}


class Tempting(Pennies):
    """The first side loses by a power of its own, and gains only by a plan that has just these settings."""

    def __init__(self, settings):
        super().__init__(2)
        self.best = set(settings)

    def _wins(self, profile):
        return np.array([0.7, 0.3] if set(profile[0]) == self.best else [0.5, 0.5])


@pytest.mark.parametrize(
    "ban", [Setting("action", "unused", ("a",), "Mesmerize"), Setting("boost", "kept", ("a",), "Crinos")]
)
@pytest.mark.parametrize("rest", [(), (HEADS,), (TAILS,), (HEADS, Setting("caution", "wary"))])
def test_a_power_that_does_its_own_side_harm_is_left_unused(ban, rest):
    settings = {0: [ban, Setting("caution", "wary")]}
    mix, _ = Audit(Tempting([*rest, ban]), [tossing(0.4), PlanMix()], [0]).run(settings, 1000, 1)
    assert mix.likeliest == (*rest, ban)


@pytest.mark.parametrize("opens_otherwise", [True, False])
def test_two_settings_that_gain_only_together_are_found_by_their_opening(opens_otherwise):
    pair = [Setting("patience", "more"), Setting("distance", "far")]
    game = Tempting(pair)
    game.opening = lambda side, plan: opens_otherwise and set(plan) == game.best
    mix, _ = Audit(game, [PlanMix()] * 2, [0]).run({0: [*pair, *TARGETS]}, 1000, 1)
    assert set(mix.likeliest) == (game.best if opens_otherwise else set())


def test_near_misses_are_ranked_by_all_their_turns_and_by_how_sure_each_was():
    steady, lucky, faded, unchanged, known = ((Setting("first", "first", (), name),) for name in "abcde")
    misses = NearMisses()
    misses.note([Lead(steady, 0.03, 0.02), Lead(faded, 0.05, 0.02), Lead(known, 0.2, 0.02)])
    misses.note([Lead(steady, 0.02, 0.02), Lead(faded, -0.1, 0.02), Lead(lucky, 0.08, 0.1), Lead(unchanged, 0, 0)])
    assert misses.best_first([known]) == [steady, lucky, faded, unchanged]


def test_a_near_miss_is_tried_again_once_the_enemy_has_changed_its_plan():
    ward = Setting("ward", "safe", (), "Ann")

    class Shifting(Pennies):
        """The ward gains only against tails, which the second side has yet to find."""

        def scores(self, wanted, audited=None):
            def own(first, second, fights):
                mean = 0.5 if TAILS not in second else 0.6 if ward in first else 0.4
                return mean + 0.1 * (ward in first) * (-1) ** np.arange(fights)

            return {each: np.column_stack([own(*each, n), 1 - own(*each, n)]) for each, n in wanted.items()}

    (game := Shifting(2)).work = 1  # too late for a second thorough look
    mix, _ = Audit(game, [PlanMix()] * 2, [0, 1]).run({0: [ward], 1: [TAILS]}, 1000, 1)
    assert (ward,) in mix.played


def test_a_rare_plan_is_not_tried_with_each_ban():
    ban = Setting("boost", "kept", (), "Crinos")
    assert set(plans_with_a_ban(tossing(0.1), [ban, *TARGETS])) == {(HEADS, ban), (ban,)}


def test_endless_wariness_is_left_to_the_audit_where_a_side_can_relent():
    wary, relenting = Setting("caution", "wary"), Setting("outlasting", "on")
    assert (unsafe_settings([wary]), unsafe_settings([wary, relenting])) == (set(), {wary})
    assert set(restyled_plans(PlanMix(), [wary, relenting])) == {(wary,), (relenting,)}


class Hoarding(Pennies):
    """Endless wariness gains for the second side, unless the first keeps its Willpower."""

    wary, hoards = Setting("caution", "wary"), Setting("reserve", "all")

    def _wins(self, profile):
        first = 0.5 if self.wary not in profile[1] else 0.9 if self.hoards in profile[0] else 0.4
        return np.array([first, 1 - first])


def test_an_audit_that_runs_out_of_work_still_answers_endless_wariness():
    settings = {0: [Hoarding.hoards], 1: [Hoarding.wary, Setting("outlasting", "on")]}
    first, second = Audit(Hoarding(2), [PlanMix()] * 2, [0, 1]).run(settings, 1000, most_work=-1)
    assert (Hoarding.hoards,) in first.played
    assert second.played.get((Hoarding.wary,), 0) < 0.3


@pytest.fixture
def starts(monkeypatch):
    """The plans that an audit screens changes to."""
    found = []
    monkeypatch.setattr(
        "planner.sim.study.audit.screen", lambda _, __, ___, plan, *rest, **keys: found.append(plan) or []
    )
    return found


def test_a_plan_is_also_screened_without_its_style(starts):
    plan = (HEADS, Setting("abandon", "on"))
    (game := Pennies(2)).work = 0.6  # none to spare for a second round
    audited(game, [PlanMix((plan,)), PlanMix(((HEADS,),))], sides=[0])
    assert starts == [plan, (HEADS,)]


@pytest.mark.parametrize(("work", "looks_again"), [(0.3, True), (0.6, False)])
def test_an_audit_that_passes_with_work_to_spare_screens_each_main_plan(starts, work, looks_again):
    (game := Pennies(2)).work = work
    audited(game, [tossing(0.4), tossing(0.5)], sides=[0])
    assert starts[:3] == [(HEADS,), *[(HEADS,), (TAILS,)] * looks_again]


class Ambush(Pennies):
    """A wary side loses, unless one member also presses on. That setting alone gains nothing."""

    wary, pressing = Setting("caution", "wary"), Setting("pressing", "on", ("Ann",))

    def _wins(self, profile):
        wins = {False: 0.5, True: 0.7 if self.pressing in profile[0] else 0.4}[self.wary in profile[0]]
        return np.array([wins, 1 - wins])

    def screened(self, mixes, side, plan, priors, *rest, **keys):
        gains = {each: self._wins([each.made_to(plan)])[0] - self._wins([plan])[0] for each in priors}
        return sorted((Effect(each, gain, 0.01) for each, gain in gains.items()), key=lambda each: -each.gain)


@pytest.mark.parametrize(("work", "is_found"), [(0.3, True), (0.6, False)])
def test_with_work_to_spare_an_audit_searches_each_members_settings_from_a_new_start(monkeypatch, work, is_found):
    monkeypatch.setattr("planner.sim.study.audit.screen", Ambush.screened)
    (game := Ambush(2)).work = work
    mix, _ = Audit(game, [PlanMix()] * 2, [0]).run({0: [game.wary, game.pressing]}, 1000, 1)
    assert (set(mix.likeliest) == {game.wary, game.pressing}) == is_found


@pytest.mark.parametrize(("work", "reported"), [(0.3, 0.012), (0.6, 0.08)])
def test_an_earlier_gain_is_reported_unless_the_mixes_have_since_passed_the_widest_search(work, reported):
    (game := Pennies(2)).work = work
    mixes = [replace(tossing(0.5), gain=0.08), tossing(0.52)]
    assert audited(game, mixes)[0].gain == pytest.approx(reported)


@pytest.mark.parametrize(("work", "screens_again"), [(0.1, True), (1.0, False)])
def test_the_last_of_the_work_goes_on_the_commonest_directions(starts, work, screens_again):
    (game := Pennies(2)).work = work
    assert tails_in(audited(game, [PlanMix()] * 2)) == pytest.approx([0.5] * 2, abs=0.06)
    assert (len(starts) > 2) == screens_again


@pytest.mark.parametrize(("tails", "screens_again"), [(0.35, False), (0.2, True)])
def test_after_a_huge_gain_an_audit_stays_thorough_for_longer(starts, tails, screens_again):
    (game := Pennies(2)).work = 0.9
    audited(game, [tossing(tails), tossing(0.5)])
    assert (len(starts) > 2) == screens_again


def test_a_plan_that_has_lately_lost_its_share_is_still_tried_under_each_order():
    far = Setting("distance", "far")
    assert (far, HEADS) in restyled_plans(PlanMix(((), (far,)), (1.0, 0.0)), TARGETS)


def test_a_harmful_power_is_left_unused_among_three_sides_too():
    ban = Setting("boost", "kept", (), "Crinos")

    class Crowded(Pennies):
        def _wins(self, profile):
            return np.array([0.7, 0.15, 0.15] if ban in profile[0] else [0.4, 0.3, 0.3])

    mixes = Audit(Crowded(3), [PlanMix()] * 3, range(3)).run({0: [ban]}, 1000, 1)
    assert mixes[0].likeliest == (ban,)


@pytest.mark.usefixtures("no_closing_check")
def test_a_sure_gain_is_mended_before_the_doubtful_plans_have_had_their_fights():
    doubtful = [Setting("first", "first", (), name) for name in "abcdefgh"]
    fights = Counter()

    class Noisy(Pennies):
        def scores(self, wanted, audited=None):
            for (plan, _), count in wanted.items():
                fights[plan] = max(fights[plan], count)
            return {each: self._run(each[0], count) for each, count in wanted.items()}

        def _run(self, plan, count):
            wins = (np.arange(count) + bool(plan)) % 2 + 0.1 * (plan == (TAILS,))
            return np.column_stack([wins, 1 - wins])

    mix, _ = Audit(Noisy(2), [PlanMix()] * 2, [0]).run({0: [*doubtful, TAILS]}, 1000, -1)
    assert mix.likeliest == (TAILS,)
    assert sorted(fights[each,] for each in doubtful)[3] < 50
