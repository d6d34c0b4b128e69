"""Fighting the variants of one scenario: with which policies, on which dice, and who is told how it goes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import Any

from planner.analysis.planning.party import party_sides
from planner.analysis.planning.plays import (
    CASUAL,
    EXPERT,
    PLAYS,
    POLICY_FOR,
    USUAL_POLICY,
    read_play,
    skill_in,
    with_skill,
)
from planner.analysis.planning.samples import PartyOdds, Sample
from planner.analysis.results import cut_off_note
from planner.analysis.runner import Runner, Watcher
from planner.analysis.simulation import odds_and_endings
from planner.core.dice import splitmix
from planner.core.policy import OwnPolicy
from planner.errors import AntagonistError
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.arrivals import Arrivals
from planner.sim.kernels import compile_failure, fewer_if_plain
from planner.sim.many_fights import Bulk
from planner.sim.one_fight import Agents, PolicyChoice, check_seed
from planner.sim.study.budgets import FULL, GLANCE, Depth
from planner.sim.study.findings import Study
from planner.version import __version__
from planner.words import listed

MOST_ENDINGS = 200_000


class Trials:
    def __init__(
        self,
        scenario: Scenario,
        *,
        policies: PolicyChoice = None,
        play: str | None = None,
        skill: float | None = None,
        usual_play: str = EXPERT,
        seed: int = 1,
        runner: Runner = Runner(),  # noqa: B008 (it is frozen)
    ) -> None:
        """Without `play`, the party plays as its skill or its policy says, and failing those in the `usual_play`."""
        self.scenario, self.seed = with_skill(scenario, skill), check_seed(seed)
        self.party = [side.name for side in party_sides(scenario)]
        self.interrupted = False
        self.arrivals: Arrivals | None = None
        self.relay = _Relay(runner.watcher)
        self.runner = replace(runner, watcher=self.relay)
        self.latest: dict[bool, Study | None] = {}
        """The studies whose plans a quick trial borrows, by whether they are against casual play."""
        agents = Agents(scenario, policies, USUAL_POLICY)
        self._chosen = agents.chosen
        self._slow = {side for side, policy in zip(agents.chosen, agents.policies, strict=True) if not policy.kernel}
        named = Agents(scenario, policies, POLICY_FOR.get(usual_play, USUAL_POLICY)).names[self.party[0]]
        implied = next((each for each, policy in POLICY_FOR.items() if policy == named), EXPERT)
        self.play = read_play(play, skill) or implied

    def arriving(self, arrivals: Arrivals) -> "Trials":
        """Trials to which the party comes worn. The studies are still of the fight as it is written."""
        return self._copy(arrivals=arrivals, latest=dict(self.latest))

    def with_seed(self, seed: int) -> "Trials":
        """The same trials, on other dice."""
        return self._copy(seed=seed)

    def with_scenario(self, scenario: Scenario) -> "Trials":
        """The same trials, of a variant of the scenario."""
        return self._copy(scenario=scenario)

    def playing(self, play: str) -> "Trials":
        """The same trials, in which the party plays otherwise."""
        return self._copy(play=play)

    def shares_a_study(self, play: str) -> bool:
        """Whether the enemy has the same game plans against this kind of play as against the party's own."""
        return (play == CASUAL) == (self.play == CASUAL)

    def latest_for(self, play: str | None = None) -> Study | None:
        """The latest study that suits a kind of play."""
        return self.latest.get((play or self.play) == CASUAL)

    def agents(self, scenario: Scenario, play: str | None = None, is_quick: bool = True) -> Agents:
        """With `is_quick`, or for a party that arrives worn, `fast` stands in for any policy that is not compiled."""
        is_quick |= self.arrivals is not None
        policies = {side.name: self._policy(side.name, play or self.play, is_quick) for side in scenario.sides}
        return Agents(scenario, policies, "")

    def quick(
        self, scenario: Scenario, fights: int, play: str | None = None, *, dice: int = 0, study: Study | None = None
    ) -> Sample:
        """With the game plans of a `study`, or else of the latest.

        `dice` above 0 are for a search, which must not choose on the dice that will judge its choice.
        """
        agents = self.agents(scenario, play).studied(study or self.latest_for(play))
        return self._fight(scenario, agents, splitmix(self.seed, dice) if dice else self.seed, fights)

    def study(
        self, scenario: Scenario, depth: Depth, play: str | None = None, start: Study | None = None
    ) -> Study | None:
        """It becomes the latest. A full study starts afresh, as `simulate`'s does, and any other from `start`."""
        is_casual = (play or self.play) == CASUAL
        start = None if depth == FULL else start or self.latest_for(play) or self.latest_for()
        agents = self.agents(scenario, CASUAL if is_casual else EXPERT, is_quick=depth != FULL)
        self.latest[is_casual] = self.runner.studied(scenario, agents, depth, start).study
        return self.latest[is_casual]

    def studied(self, scenario: Scenario, fights: int, depth: Depth, play: str | None = None) -> Sample:
        """A quick trial, after a study of its own."""
        self.study(scenario, depth, play)
        return self.quick(scenario, fights, play)

    def final(self, scenario: Scenario, fights: int | None, usual: int, study: Study | None = None) -> Sample:
        """With the policies that were asked for, however slow. Without a `study`, just as `simulate` would fight it."""
        agents = self.agents(scenario, is_quick=False).studied(study or self.study(scenario, FULL))
        return self._fight(scenario, agents, self.seed, fights, usual)

    def again(self, sample: Sample, study: Study) -> Sample:
        """A sample's fights, with other game plans."""
        return self._fight(sample.scenario, sample.agents.studied(study), sample.odds.seed, sample.odds.fights)

    def afford(self, fights: int) -> int:
        """These fights, or far fewer if the rules cannot be compiled."""
        Bulk(lay_out(self.scenario), self.agents(self.scenario), self.relay.compiling)
        return fewer_if_plain(fights)

    def by_play(self, own: Sample, fights: int, depth: Depth | None = GLANCE) -> dict[str, Any]:
        """The party's odds with each kind of play. After an interrupt, all but its own are None.

        A kind that needs other game plans gets a study of this `depth`, or with none it takes the latest.
        """
        found: dict[str, PartyOdds | None] = dict.fromkeys(PLAYS) | {self.play: own.party_odds()}
        needs_a_study = depth
        for play in (each for each in PLAYS if each != self.play and not self.interrupted):
            if needs_a_study and not self.shares_a_study(play):
                self.study(own.scenario, needs_a_study, play)
                needs_a_study = None
            study = own.agents.study if self.shares_a_study(play) else None
            found[play] = self.quick(own.scenario, fights, play, study=study).party_odds()
        return found

    def as_played(self, scenario: Scenario) -> Scenario:
        """With each policy written in that `simulate` would not choose by itself."""
        chosen = self.agents(scenario, is_quick=False).chosen
        sides = []
        for side in scenario.sides:
            policy = chosen[side.name]
            is_new = isinstance(policy, str) and policy != (side.policy or USUAL_POLICY)
            sides.append(replace(side, policy=str(policy)) if is_new else side)
        return replace(scenario, sides=tuple(sides))

    def stage(self, doing: str, done: int, total: int) -> None:
        """Tell the watcher which part of the work is under way."""
        self.relay.now = doing, done, total
        self.relay.progress(0, 0)

    @contextmanager
    def until_interrupted(self) -> Iterator[None]:
        """Ctrl-C ends the block, if the watcher wants what has been found so far."""
        try:
            yield
        except KeyboardInterrupt:
            if not self.relay.watcher.stops_on_interrupt:
                raise
            self.interrupted = True

    def finding(self, sample: Sample, verdict: str) -> dict[str, Any]:
        """The fields that every result has."""
        return {
            "scenario": self.scenario.name,
            "party": listed(side.name for side in party_sides(sample.scenario)),
            "verdict": verdict + cut_off_note(sample.odds.cut_off),
            "play": self.play,
            "skill": skill_in(sample.scenario),
            "odds": sample.odds,
            "study": sample.odds.study,
            "interrupted": self.interrupted,
            "seed": self.seed,
            "policies": sample.agents.names,
            "options": sample.odds.options,
            "version": __version__,
            "_sample": sample,
        }

    def _copy(self, **changes: Any) -> "Trials":
        vars(changed := copy(self)).update(changes)
        return changed

    def _policy(self, side: str, play: str, is_quick: bool) -> str | OwnPolicy:
        chosen = self._chosen[side]
        if side in self.party and play in POLICY_FOR:
            return POLICY_FOR[play]
        is_replaced = (is_quick and side in self._slow) or (side in self.party and chosen in POLICY_FOR.values())
        return USUAL_POLICY if is_replaced else chosen

    def _fight(self, scenario: Scenario, agents: Agents, seed: int, fights: int | None, usual: int = 0) -> Sample:
        fought = odds_and_endings(scenario, agents, seed, fights, None, self.runner, MOST_ENDINGS, self.arrivals, usual)
        self.relay.fought += fought.odds.fights
        return Sample(scenario, agents, *fought, self.arrivals)


def check_fights(fights: int | None) -> None:
    """Raise AntagonistError if a number of fights is out of range."""
    if fights is not None and not 1 <= fights <= MOST_ENDINGS:
        raise AntagonistError(f"The number of fights must be from 1 to {MOST_ENDINGS:,}, not {fights}.")


def affordable(sample: Sample, work: int, least: int, most: int) -> int:
    """How many such fights some work buys. Work is counted in members' turns, so no result depends on the clock."""
    each = len(sample.odds.members) * max(sample.odds.turns.mean, 1)
    return fewer_if_plain(min(max(int(round(work / each, -1)), least), most))


class _Relay(Watcher):
    """Tells a watcher of many short runs as one long one."""

    def __init__(self, watcher: Watcher) -> None:
        self.watcher, self.fought, self.now = watcher, 0, ("Fighting", 0, 1)
        self.part = ("", 0, 1)
        """Of a longer task: its name, how many parts came before it, and how many there are."""

    def compiling(self) -> None:
        self.watcher.compiling()

    def slow_run(self, fights: int, estimate_seconds: Callable[[], float]) -> None:
        if not compile_failure():  # Then every one of a search's many runs is slow.
            self.watcher.slow_run(fights, estimate_seconds)

    def progress(self, done: int, total: int) -> None:
        self._tell(f"{self.fought + done:,} fights")

    def stage(self, doing: str, done: int, total: int) -> None:
        self._tell(f"{doing.lower()}, {done / total:.0%}")

    def _tell(self, detail: str) -> None:
        (name, before, parts), (doing, done, stages) = self.part, self.now
        self.watcher.stage(f"{name}{': ' * bool(name)}{doing} ({detail})", before * stages + done, parts * stages)
