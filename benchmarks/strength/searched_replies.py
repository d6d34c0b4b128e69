"""What a long search for a reply gains against the studied AI, when the searcher knows the enemy's mix."""

from statistics import mean

from benchmarks.strength.study import CONFIRM, SETTINGS, fresh, study_of, value_with
from planner.core.events import SETTLED
from planner.core.policy import find_policy
from planner.rules.registry import lay_out
from planner.sim.pools import Threads, all_cores
from planner.sim.study.findings import PlanMix, Study
from planner.sim.study.neighbours import changes_from, new_starts, promising_plans
from planner.sim.study.runner import settings_open_to
from planner.sim.study.screening import screen
from planner.sim.study.self_play import SelfPlay

STEPS, TO_SCREEN, TO_STEP, TO_CHOOSE = 2, 2000, 200, 600


def _gain(loaded, side, study):
    """It climbs from several starts with every setting. The best plan is measured on dice that did not choose it."""
    (fight := lay_out(loaded)).begin()
    scene, name, study_model = fight.state.scene, fight.names.sides[side], find_policy("fast", loaded.rules).study_model
    mixes = [study.mixes[each] for each in fight.names.sides]
    settings, found = settings_open_to(scene, fight.names, side, study_model), []

    def value(plan, fights, seed):
        return value_with(loaded, name, Study(study.mixes | {name: PlanMix((plan,))}, {}), fights, seed)

    with Threads(all_cores()) as pool:
        self_play = SelfPlay(fight, scene, [study_model.kernel] * len(mixes), pool, lambda _: None, lambda: None)
        for plan in dict.fromkeys(new_starts(mixes[side], settings)):
            for _ in range(STEPS):
                priors, seed = dict.fromkeys(changes_from(plan, settings, is_broad=False), 0.0), 10 + len(found)
                effects = screen(self_play, mixes, side, plan, priors, seed, TO_SCREEN)
                found.append(plan := max(promising_plans(plan, effects), key=lambda each: value(each, TO_STEP, seed)))
    best = max(dict.fromkeys(found), key=lambda each: value(each, TO_CHOOSE, 1))
    return 100 * max(value(best, CONFIRM, 2) - value_with(loaded, name, study, CONFIRM, 2), 0)


def report():
    print("| Rules | Odds | Sides | Mean gain | Over 5 | Worst |\n|---|---|---|---|---|---|")
    for setting in SETTINGS:
        gains = {"called settled": [], "not settled": []}
        for loaded in fresh(setting):
            study = study_of(loaded)
            is_settled = max(mix.gain or 0 for mix in study.mixes.values()) <= SETTLED
            gains["called settled" if is_settled else "not settled"] += [_gain(loaded, side, study) for side in (0, 1)]
        for odds, found in (each for each in gains.items() if each[1]):
            cells = (
                setting,
                odds,
                len(found),
                f"{mean(found):.1f}",
                sum(each > 5 for each in found),
                f"{max(found):.1f}",
            )
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
