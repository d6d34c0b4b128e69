"""`master`, for any rule set. It asks the solver for a plan under each of several trial orders, and plays them out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from planner.core.dice import splitmix
from planner.core.machine import Machine, are_enemies
from planner.core.policy import PLAYED_OUT, Advice, Alternative, Decide, Decision, Policy
from planner.core.records import copied
from planner.core.state import GOING_ON, AnyScene, BaseScene, BaseState
from planner.diagnostics import announce_compiling
from planner.errors import CompileError
from planner.rules.common.table.refusals import by_member
from planner.sim.compiled import compiled_choice, heft_of, work_of_a_turn
from planner.sim.fight_queue import NO_ROWS
from planner.sim.packed_plans import PackedPlans
from planner.sim.rollouts import Contender, RolloutResult, Rollouts
from policies.common.matrix_games import drawn
from policies.common.trial_orders import TrialOrder, in_turn

# Past this many members the solver is too slow to ask for every trial.
_SMALL_FIGHT = 6
# The trials, times the members in the fight, that one decision may take at the usual effort.
_TRIAL_WORK, _TRIAL_WORK_IF_LARGE = 48, 72
_FEWEST_TRIALS, _MOST_TRIALS = 4, 40
_ENEMY_TRIALS_IF_LARGE = 1
_KEYS_TRIED, _PLANS_DRAWN = 100, 200
# In turns. Rollouts that favour waiting once more would do so in every turn of a standoff, until it was a stalemate.
_LONGEST_STANDOFF = 4


@dataclass(frozen=True)
class RuleSetHooks:
    """What `master` needs to know of a rule set."""

    trials: Callable[[Any], Sequence[TrialOrder]]
    """For a scene's pending choice. With none, the solver makes it."""
    declares: int
    """The step whose hidden choices it mixes."""
    describe: Callable[[Decision[Any], Any], str]
    """Choices that read the same are the same."""
    work: int
    """The members' turns that a decision plays out at the usual effort."""
    breadth: int = 1
    """It tries this many times the usual trial orders. Past 1, `fast` searches its share of them compiled."""


class Candidate(NamedTuple):
    decide: Decide
    asked: Decision[BaseScene]
    choice: Any
    """What the search gave for that decision."""


def in_words(
    decision: Decision[AnyScene], parts: Sequence[Any], describe: Callable[[Decision[AnyScene], int, Any], str]
) -> str:
    """Describe a choice that has a part for each place in the asked side's roster."""
    return "; ".join(describe(decision, *each) for each in by_member(decision.scene, parts))


def _size(scene: BaseScene) -> int:
    return sum(side.count for side in scene.sides)


class Master:
    def __init__(self, hooks: RuleSetHooks, solver: Policy, fast: Policy) -> None:
        self.hooks, self.solver, self.fast = hooks, solver, fast

    @property
    def policy(self) -> Policy:
        return Policy(self.decide, study_model=self.fast.study_model)

    def decide(self, decision: Decision[BaseScene]) -> Advice:
        """Draw a candidate from the equilibrium of the rollouts. With only one, or no compiler, the solver decides."""
        scene = decision.scene
        is_open = self.hooks.trials(scene) and scene.turn - scene.headway_on <= _LONGEST_STANDOFF
        try:
            own = self._candidates(decision, self.solver.decide) if is_open else {}
            if len(own) < 2:
                return self.solver.decide(decision)
            results = self._play_out(decision, [each.choice for each in own.values()])
        except CompileError:
            return self.solver.decide(decision)
        taken = drawn([each.share for each in results], len(results), splitmix(decision.random_key, 1))
        decide, asked, choice = list(own.values())[taken]
        # Asked again, the search gives its reasons, and follows this plan through the choices that hang on it.
        advice = decide(replace(asked, explain=decision.explain, wants_orders=decision.wants_orders))
        return replace(advice, choice=choice, status=PLAYED_OUT, mix=(), alternatives=_ranked(own, results, taken))

    def _candidates(
        self, decision: Decision[BaseScene], decide: Decide, is_enemy: bool = False
    ) -> dict[str, Candidate]:
        """By description. The search's own choice is first."""
        scene, quiet = decision.scene, replace(decision, explain=False, wants_orders=False)
        size, first = _size(scene), decide(quiet)
        found = [Candidate(decide, *each) for each in ((quiet, first.choice), *_rest_of_the_mix(quiet, first))]
        is_small, quick_search = size <= _SMALL_FIGHT, self._quick_search(decision)
        usual = (_TRIAL_WORK if is_small else _TRIAL_WORK_IF_LARGE) * scene.sides[scene.ask.side].effort
        usual /= size * heft_of(scene)
        most = round(min(max(usual * (1 if is_enemy else self.hooks.breadth), _FEWEST_TRIALS), _MOST_TRIALS))
        most = _ENEMY_TRIALS_IF_LARGE if is_enemy and not is_small else most
        for number, trial in enumerate(islice(in_turn(decision, self.hooks.trials(scene)), most)):
            asked = replace(quiet, scene=trial)
            if is_small and not is_enemy and number < max(round(usual), _FEWEST_TRIALS):
                found.append(Candidate(decide, asked, decide(asked).choice))
            else:
                found.append(Candidate(self.fast.decide, asked, quick_search(asked)))
        distinct: dict[str, Candidate] = {}
        for each in found:
            distinct.setdefault(self.hooks.describe(decision, each.choice), each)
        return distinct

    def _quick_search(self, decision: Decision[BaseScene]) -> Callable[[Decision[BaseScene]], Any]:
        """What gives the choice of `fast` under a trial order."""
        if self.hooks.breadth == 1 or not (kernel := self.fast.kernel):
            return lambda asked: self.fast.decide(asked).choice
        machine, _ = decision.imagine(decision.scene)
        return lambda asked: compiled_choice(machine, kernel, asked.scene, asked.random_key, announce_compiling)

    def _play_out(self, decision: Decision[BaseScene], choices: Sequence[Any]) -> list[RolloutResult]:
        scene, (machine, state) = decision.scene, decision.imagine(decision.scene)
        # What the table has pinned holds for this turn's choice alone.
        for member in (member for member in state.scene.members if hasattr(member, "pinned")):
            member.pinned = 0
        enemy = self._enemy(decision, machine, state, choices[0]) if scene.ask.step == self.hooks.declares else None
        assert self.fast.kernel
        own, seed, briefings = Contender(scene.ask.side, choices), decision.random_key, NO_ROWS
        if decision.unplanned:
            briefings = PackedPlans(decision.unplanned, decision.names).drawn(
                decision.plan_mixes, seed, 0, _PLANS_DRAWN
            )
        rollouts = Rollouts(machine, state, self.fast.kernel, seed, own, enemy, briefings)
        work = self.hooks.work * scene.sides[scene.ask.side].effort / heft_of(scene)
        return rollouts.results(work / work_of_a_turn(max(_size(scene), _SMALL_FIGHT)))

    def _enemy(
        self, decision: Decision[BaseScene], machine: Machine, state: BaseState, own_choice: Any
    ) -> Contender | None:
        """The largest enemy side that has this choice to make, if it might make it in more than one way."""
        scene, walked, asked = decision.scene, copied(state), dict[int, Decision[BaseScene]]()
        while (walked.scene.outcome, walked.scene.turn, walked.scene.ask.step) == (
            GOING_ON,
            scene.turn,
            scene.ask.step,
        ):
            side = walked.scene.ask.side
            ask, unplanned = replace(scene.ask, side=side), decision.unplanned
            theirs = replace(
                decision,
                scene=replace(scene, ask=ask),
                unplanned=unplanned and replace(unplanned, ask=ask),
                explain=False,
            )
            asked |= {side: theirs} if are_enemies(scene, scene.ask.side, side) else {}
            if side == max(index for index, each in enumerate(scene.sides) if each.count):
                break  # nobody is left to ask
            walked.sealed[side] = own_choice if side == scene.ask.side else self.fast.decide(theirs).choice
            machine.advance(walked)
        if not asked:
            return None
        side = max(asked, key=lambda side: (scene.sides[side].count, scene.sides[side].key))
        choices = [each.choice for each in self._candidates(asked[side], self.fast.decide, True).values()]
        return Contender(side, choices) if len(choices) > 1 else None


def _rest_of_the_mix(decision: Decision[BaseScene], advice: Advice) -> Iterator[tuple[Decision[BaseScene], Any]]:
    """Each choice that the search might have drawn, with a random key that draws it."""
    chances = [each.chance for each in advice.mix]
    keys = {
        drawn(chances, len(chances), random_key): random_key
        for random_key in range(_KEYS_TRIED if len(chances) > 1 else 0)
    }
    return (
        (replace(decision, random_key=random_key), advice.mix[place].choice)
        for place, random_key in sorted(keys.items())
    )


def _ranked(said: Mapping[str, Any], results: Sequence[RolloutResult], taken: int) -> tuple[Alternative, ...]:
    found = [
        Alternative(says, *each, place == taken) for place, (says, each) in enumerate(zip(said, results, strict=True))
    ]
    return tuple(sorted(found, key=lambda each: (not each.chosen, -each.share, -each.value)))
