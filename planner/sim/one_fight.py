"""Playing one fight in plain Python."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace

from planner.core.dice import MAX_SEED
from planner.core.events import Event, Start, StudySummary
from planner.core.policy import Advice, Decision, OwnPolicy, find_policy, policy_names
from planner.core.records import copied
from planner.core.state import BaseScene, SideId
from planner.direction.game_plans import GamePlan, as_known_to, in_words, with_plans
from planner.errors import AntagonistError, find_name
from planner.model.scenario import Scenario
from planner.rules.common.fight import AnyFight
from planner.rules.registry import find_rule_set
from planner.sim.study.findings import PlanMix, Study
from planner.sim.suppositions import Supposition, suppose
from planner.version import __version__

PolicyChoice = str | OwnPolicy | Mapping[str, str | OwnPolicy] | None
"""One policy for every side, or one for each side by its name."""


class Agents:
    """Which policy runs each side, and by which game plans. One that is asked for outranks the scenario's."""

    def __init__(self, scenario: Scenario, wanted: PolicyChoice, default: str) -> None:
        self.chosen: dict[str, str | OwnPolicy] = {side.name: side.policy or default for side in scenario.sides}
        by_side = dict.fromkeys(self.chosen, wanted) if isinstance(wanted, str | OwnPolicy) else wanted
        if not isinstance(by_side, Mapping | None):
            raise AntagonistError("A policy is a name, or a function under @planner.policy.")
        for side, each in (by_side or {}).items():
            known = each if isinstance(each, OwnPolicy) else find_name(str(each), policy_names(), "policy")
            self.chosen[find_name(side, self.chosen, "side")] = known
        self.names = {side: each if isinstance(each, str) else each.__name__ for side, each in self.chosen.items()}
        self.policies = [
            find_policy(each, scenario.rules) if isinstance(each, str) else each(scenario.rules)
            for each in self.chosen.values()
        ]
        self._machine, self._teams = find_rule_set(scenario.rules).fight.MACHINE, len(set(scenario.teams()))
        self.study: Study | None = None
        self.plans: Mapping[str, GamePlan] = {}
        """Those that the sides play by in the present fight."""

    def studied(self, study: Study | None) -> "Agents":
        """The same policies, with the findings of this study."""
        agents = copy(self)
        agents.study, agents.plans = study, {}
        return agents

    @property
    def supposed(self) -> list[Supposition]:
        return list(self.study.supposed if self.study else ())

    def draw_plans(self, fight_key: int) -> None:
        """Have each side that plays by a game plan draw one from its mix, for a fight."""
        self.plans = {side: mix.drawn(side, fight_key) for side, mix in self.mixes().items() if mix}

    def mixes(self) -> dict[str, PlanMix | None]:
        """For every side, the mix that it plays by, if any."""
        found = self.study.mixes if self.study else {}
        students = {side for side, each in zip(self.names, self.policies, strict=True) if each.study_model}
        return {side: found.get(side) if side in students else None for side in self.names}

    def summary(self) -> StudySummary | None:
        """With the plans that have been drawn or, if none has, the likeliest."""
        mixes = {side: mix for side, mix in self.mixes().items() if mix}
        if not (self.study and mixes):
            return None
        plans = {side: in_words(self.plans.get(side, mix.likeliest), dict(mix.worth)) for side, mix in mixes.items()}
        gain = max((mix.gain for mix in mixes.values() if mix.gain is not None), default=None)
        return StudySummary(plans, self.study.fights, gain, max(mix.noise for mix in mixes.values()), self._teams)

    def decide(self, decision: Decision[BaseScene]) -> Advice:
        """The asked side knows its own game plan and direction, and of the others only what its study expects."""
        side: SideId = decision.scene.ask.side
        if supposed := copied(self.supposed):
            decision = replace(decision, scene=replace(decision.scene, members=copied(decision.scene.members)))
            suppose(decision.scene, supposed, len(supposed), True, self._machine.wear, self._machine.lengthen)
        if self.policies[side].study_model and (self.study or decision.scene.directed):
            known, sides = as_known_to(decision.scene, [side]), decision.names.sides
            mixes = [(self.study.expected if self.study else {}).get(name, PlanMix()) for name in sides]
            mixes[side] = PlanMix((self.plans.get(sides[side], ()),))
            planned = with_plans(known, decision.names, {n: mix.likeliest for n, mix in enumerate(mixes)})
            decision = replace(decision, scene=planned, unplanned=known, plan_mixes=mixes)
        return replace(self.policies[side].decide(decision), policy=self.names[decision.names.sides[side]])


def check_seed(seed: int) -> int:
    """Give a seed back, or raise AntagonistError if it is out of range."""
    if not 0 <= seed <= MAX_SEED:
        raise AntagonistError(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed}.")
    return seed


def seed_or_new(seed: int | None) -> int:
    """The seed that was given, checked, or else a new one."""
    return secrets.randbelow(1_000_000) if seed is None else check_seed(seed)


def opening(fight: AnyFight, agents: Agents, seed: int) -> Start:
    """Draw each side's game plan for a fight, and give the event that starts it."""
    agents.draw_plans(fight.key)
    scenario, options = fight.scenario, fight.scenario.options.model_dump()
    return Start(
        0,
        scenario.name,
        scenario.rules,
        seed,
        dict(agents.names),
        options,
        __version__,
        fight.members(),
        agents.summary(),
    )


def play_out(
    fight: AnyFight, agents: Agents, explain: bool = True, before_a_roll: Callable[[], None] = lambda: None
) -> Iterator[Event]:
    """Play a fight to its end, from wherever it has got to, giving events as they happen."""
    agents.draw_plans(fight.key)
    if not fight.turn:
        fight.begin()
    yield from fight.take_events()
    while pending := fight.pending:
        if pending.by_dice:
            before_a_roll()
            fight.roll()
        else:
            fight.apply(agents.decide(fight.decision(explain)))
        yield from fight.take_events()
