"""Studying one fight: what each side may know and may change, and keeping the result."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from planner.core.events import SETTLED
from planner.core.machine import Machine, are_enemies, is_in_the_fight
from planner.core.policy import Kernel, StudyModel
from planner.core.records import copied, to_document
from planner.core.state import GOING_ON, BaseScene, Log, Names, SideId
from planner.direction import game_plans
from planner.direction.game_plans import GamePlan, Setting, as_known_to, members_under
from planner.direction.knobs import KNOBS, About
from planner.errors import CompileError
from planner.jit.fingerprint import cache_folder, fingerprint
from planner.rules.common.fight import AnyFight
from planner.sim.one_fight import Agents
from planner.sim.pools import Threads
from planner.sim.study.budgets import FULL, Budget, Depth, budget_for
from planner.sim.study.findings import PlanMix, Study, pooled
from planner.words import stem_of

# On a larger side, Thug 1 to Thug 9 are treated as one.
_TOLD_APART = 6
# With more pairs than this, a search could not tell which of them gain.
_MOST_MATCH_UPS = 25


def settings_open_to(scene: BaseScene, names: Names, side: SideId, study_model: StudyModel) -> list[Setting]:
    """Every level of every knob that the side's direction leaves free, for the whole side and for each member."""
    present = [who for who, member in enumerate(scene.members) if is_in_the_fight(member.body.status)]
    own = [who for who in present if scene.members[who].side == side]
    enemies = [who for who in present if are_enemies(scene, side, scene.members[who].side)]
    enemies.sort(key=lambda who: scene.sides[scene.members[who].side].key)
    groups, knobs = _groups(names, own), {who: set(study_model.knobs(scene, who)) for who in own}
    allies, foes = ([names.members[group[0]] for group in each] for each in (groups, _groups(names, enemies)))
    opponents = foes if len(foes) > 1 and len(groups) * len(foes) <= _MOST_MATCH_UPS else []

    def targets(knob: str) -> Iterator[tuple[tuple[str, ...], str]]:
        """The members and the subject of each setting of a knob."""
        about, able = KNOBS[knob].about, [group for group in groups if knob in knobs[group[0]]]
        if able and len({About.ALLY: own, About.ENEMY: enemies}.get(about, [])) > 1:
            yield from (((), subject) for subject in (allies if about is About.ALLY else foes))
        if able and about in (About.SIDE, About.MEMBER) and (about is About.SIDE or len(able) > 1 or len(groups) == 1):
            yield (), ""
        for group in able:
            members = tuple(names.members[who] for who in group) if len(groups) > 1 else ()
            if about is About.MEMBER and members:
                yield members, ""
            elif about is About.OPPONENT and members:
                yield from ((members, foe) for foe in opponents)
            elif about is About.BOOST:
                yield from ((members, boost) for boost in names.boosts[group[0]])
            elif about is About.ACTION and len(names.actions[group[0]]) > 1:
                yield from ((members, action) for action in names.actions[group[0]])

    in_time = [knob for knob in KNOBS if scene.turn <= 1 or not KNOBS[knob].is_an_opening]
    found = (Setting(knob, level, *each) for knob in in_time for each in targets(knob) for level in KNOBS[knob].levels)
    return [each for each in found if members_under(each, scene, names, side)]


def _groups(names: Names, members: list[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for who in members:
        stem = stem_of(names.members[who]) if len(members) > _TOLD_APART else who
        groups[stem, names.actions[who], names.boosts[who]].append(who)
    return list(groups.values())


# A directed side starts from what it found undirected, so it needs less.
_DIRECTED = Depth(0.15, 1)
_AS_GOOD = 0.05
# The progress bar slows down from here, to leave room for a stretch and an audit.
_NEARLY_DONE = 0.8
_MOST_KEPT = 3000


def _quiet(*_: Any) -> None: ...


@dataclass(frozen=True)
class StudyRunner:
    """Studies fights from wherever they have got to. Its result depends on no seed, clock or count of cores."""

    jobs: int = 1
    progress: Callable[[float], None] = _quiet
    """Told the share of the work that is done."""
    announce: Callable[[], None] = _quiet
    """Called if the rules must first be compiled."""

    def study(self, fight: AnyFight, agents: Agents, depth: Depth = FULL, start: Study | None = None) -> Study | None:
        """None if no side plays by a game plan, or the rules cannot be compiled.

        `start` is a study of a like fight, whose plans are tried first.
        """
        with suppress(CompileError):
            return _Study(self, fight, agents, depth, start).run(may_work=True)
        return None

    def recall(self, fight: AnyFight, agents: Agents) -> Study | None:
        """The full study of a fight, if it has been made before."""
        return _Study(self, fight, agents, FULL, None).run(may_work=False)


class _Study:
    def __init__(
        self, study_runner: StudyRunner, fight: AnyFight, agents: Agents, depth: Depth, start: Study | None
    ) -> None:
        self.study_runner, self.agents, self.depth, self.start = study_runner, agents, depth, start or Study({}, {})
        self.fight, self.scene = fight, fight.state.scene
        if self.scene.turn == 0 and not self.scene.ask.by_dice:
            self.fight = copy(fight)
            self.fight.state = copied(fight.state)
            self.fight.begin()
            self.scene = self.fight.state.scene
        self.size = sum(is_in_the_fight(member.body.status) for member in self.scene.members)
        self.spent = self.planned = 0.0

    def run(self, may_work: bool) -> Study | None:
        """No side knows how another is directed. So all study the fight undirected, and each directed one goes on.

        In its own practice fights the others adapt to it, as people would. It would be easy to beat if they did not.
        """
        policies, sides = self.agents.policies, self.fight.names.sides
        study_model = next((policy.study_model for policy in policies if policy.study_model), None)
        if study_model is None or self.scene.outcome != GOING_ON:
            return None
        # People, and a user's own policy, are taken for experts, so that no plan counts on their mistakes.
        experts = [side for side, each in enumerate(policies) if each.study_model or each.judge or not each.kernel]
        directed = [side for side in experts if policies[side].study_model and self.scene.directed >> side & 1]
        kernels = [
            study_model.kernel if side in experts else each.kernel or study_model.kernel
            for side, each in enumerate(policies)
        ]
        further = Depth(self.depth.work * _DIRECTED.work, min(self.depth.rounds, _DIRECTED.rounds))
        self.planned = sum(self._budget(study_model, each).work for each in (self.depth, *[further] * len(directed)))

        def search(knowing: list[int], mixes: Mapping[str, PlanMix], depth: Depth) -> Study | None:
            scene = as_known_to(self.scene, knowing)
            starts = [
                self._fitted(mixes.get(name, PlanMix()), scene, n) if n in experts else PlanMix()
                for n, name in enumerate(sides)
            ]
            # Direction only narrows a side's play, so one that is back at its undirected score has no more to find.
            score = mixes[sides[knowing[0]]].score if knowing else None
            budget = self._budget(study_model, depth)._replace(enough=None if score is None else score - _AS_GOOD)
            settings = {side: settings_open_to(scene, self.fight.names, side, study_model) for side in experts}
            asked = settings, starts, budget, not knowing and study_model.is_plain(scene)
            path = self._path(scene, kernels, asked)
            if (found := _read(path)) or not may_work:
                return found
            return _write(path, self._search(scene, kernels, *asked))

        if not (shared := search([], self.start.expected, self.depth)):
            return None
        mixes, fights = dict(shared.mixes), shared.fights + self.start.fights * (self.depth.rounds == 0)
        for side, name in ((side, sides[side]) for side in directed):
            start = replace(pooled(self.start.mixes.get(name, mixes[name]), mixes[name]), score=mixes[name].score)
            if not (own := search([side], {**shared.mixes, name: start}, further)):
                return None
            mixes[name], fights = own.mixes[name], fights + own.fights
        return Study(
            {name: mixes[name] for name, each in zip(sides, policies, strict=True) if each.study_model},
            shared.mixes,
            fights,
        )

    def _budget(self, study_model: StudyModel, depth: Depth) -> Budget:
        return budget_for(study_model, depth, self.size, self.scene.side_count)

    def _search(
        self,
        scene: BaseScene,
        kernels: list[Kernel],
        settings: Mapping[int, list[Setting]],
        starts: list[PlanMix],
        budget: Budget,
        is_plain: bool,
    ) -> Study:
        from threadpoolctl import threadpool_limits

        from planner.sim.study.double_oracle import DoubleOracle  # OR-Tools is slow to load
        from planner.sim.study.self_play import SelfPlay

        names, free = self.fight.names, {side: own for side, own in settings.items() if own}
        # After each small regression, NumPy's own threads would spin on the cores that the fights need.
        with threadpool_limits(1), Threads(self.study_runner.jobs) as pool:
            self_play = SelfPlay(self.fight, scene, kernels, pool, self._note_work, self.study_runner.announce)
            mixes = DoubleOracle(self_play, starts, free).run(budget, is_plain) if free else starts
        return Study({names.sides[side]: mixes[side] for side in settings}, {}, self_play.fights)

    def _note_work(self, work: float) -> None:
        self.spent += work
        share = self.spent / max(self.planned, 1)
        slowed = 1 - (1 - _NEARLY_DONE) * _NEARLY_DONE / max(share, _NEARLY_DONE)
        self.study_runner.progress(min(share, slowed))

    def _fitted(self, mix: PlanMix, scene: BaseScene, side: SideId) -> PlanMix:
        """Without the settings that mean nothing in this fight, or that the side's direction rules out."""
        shares: dict[GamePlan, float] = {(): 0.0}
        for plan, share in zip(mix.plans, mix.shares, strict=True):
            kept = tuple(each for each in plan if members_under(each, scene, self.fight.names, side))
            shares[kept] = shares.get(kept, 0.0) + share
        return replace(mix, plans=tuple(shares), shares=tuple(shares.values()))

    def _path(self, scene: BaseScene, kernels: list[Kernel], asked: object) -> Path:
        state = to_document(replace(self.fight.state, scene=scene, log=Log()))
        code = [_fingerprint_of(self.fight.MACHINE, kernel) for kernel in kernels]
        return cache_folder() / "studies" / f"{fingerprint(json.dumps(state), self.fight.names, code, asked)}.json"


@cache
def _fingerprint_of(machine: Machine, kernel: Kernel) -> str:
    """Of all the code that a study's result hangs on."""
    here = Path(__file__).parent
    beside = map(here.with_name, ("matrix_games.py", "ledger.py"))
    sources = [*sorted(here.glob("*.py")), *beside, Path(game_plans.__file__)]
    rules = (machine.begin, machine.throw, machine.advance, machine.wear, machine.count_luck)
    written = (path.read_bytes() for path in sources)
    return fingerprint(*rules, kernel.choose, kernel.workspace(), KNOBS, SETTLED, *written)


def _read(path: Path) -> Study | None:
    """A file that is damaged, or still being written, counts as missing."""
    try:
        return Study.from_document(json.loads(path.read_bytes()))
    except (OSError, LookupError, TypeError, ValueError, AttributeError):
        return None


def _write(path: Path, study: Study) -> Study:
    """A study that cannot be kept is only made again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(study.to_document()))
        if len(kept := list(path.parent.iterdir())) > _MOST_KEPT:
            for old in sorted(kept, key=lambda each: each.stat().st_mtime)[: _MOST_KEPT // 4]:
                old.unlink()
    return study
