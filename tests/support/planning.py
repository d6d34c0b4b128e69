"""Small fights to plan with, a night played by hand, and stopping a plan part of the way through."""

from collections import deque
from unittest.mock import patch

from planner.analysis.planning.party import party_sides, seated_in
from planner.analysis.planning.series import seed_of_bout
from planner.cli.progress import ProgressBar
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from planner.table.aftermath import left_alive
from tests.support.building import attack, member, scenario

QUICK = {"policies": "weakest"}
"""Its fights are many times quicker, and its odds do not move when the AI is improved."""


def party_and_gang():
    party = [member(name, attack(7)) for name in ("Ada", "Bo", "Cy")]
    return scenario(party, [member("Boss", attack(8), health=8), member("Goon", attack(5), health=6, count=2)])


def reloaded(fight):
    for action in (action for each in fight.state.scene.members for action in each.actions):
        if hasattr(action, "shots"):
            action.loaded = action.shots
    return fight


def one_after_another(scenarios, runs, party_policy, enemy_policy, seed=1):
    """For each fight, the parties that won it in plain Python, as the table would save them once they have reloaded."""
    party, parties = party_sides(scenarios[0])[0].name, [scenarios[0]] * runs
    for number, loaded in enumerate(scenarios, 1):
        policies = {side.name: party_policy if side.name == party else enemy_policy for side in loaded.sides}
        arrivals, parties = parties, []
        for run, arrival in enumerate(arrivals):
            now = seated_in(loaded, arrival)
            played = lay_out(now, seed_of_bout(seed, number), run)
            (end,) = deque(play_out(played, Agents(now, policies, ""), explain=False), maxlen=1)
            parties += [left_alive(reloaded(played))] * (end.winner == party)
        yield parties


def stopping_at(stage):
    """Ctrl-C, once, as the command begins a stage."""
    waiting = [stage]

    def tell(self, doing, done, total):
        if waiting and doing.startswith(stage):
            waiting.clear()
            raise KeyboardInterrupt

    return patch.object(ProgressBar, "stage", tell)
