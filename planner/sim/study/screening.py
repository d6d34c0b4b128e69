"""Finding which changes to a game plan look worth a closer look, by a screening experiment.

Every trial fight makes a few changes at random, and a ridge regression tells their effects apart. Each fight then says
something about several changes, where a trial of each alone would say it about one. The other sides play their mixes
unchanged, because the largest gains exploit just how they play.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.core.dice import MAX_SEED, splitmix
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting, with_settings
from planner.jit.layout import Words
from planner.sim.fight_queue import FightQueue, fight_keys
from planner.sim.matrix_games import Floats
from planner.sim.study.findings import PlanMix
from planner.sim.study.self_play import SelfPlay

Flags = NDArray[np.bool_]

# This many fights meet the same dice, so that their luck can be taken out.
_REPEATS = 8
_CHANGES_AT_ONCE, _MOST_OFTEN = 2.5, 0.3
# At least as many fights keep the plan's own target as try this many others.
_UNTARGETED = 2
# Successive halving: the share of the fights in each stage, and the share of the changes that are still in it.
_STAGES = ((0.45, 1.0), (0.3, 0.4), (0.25, 0.18))
_FEWEST_KEPT = 6
# A fight's variance over that of a typical effect.
_RIDGE = 50.0
# A change that is expected to gain less is not tried.
_HOPELESS = -0.03
# How a fight was won or lost says more about a change than who won it, so here it counts for more.
_MARGIN = 0.3
_MOST_WORDS_AT_ONCE = 2_000_000


class Change(NamedTuple):
    """Adding a setting to a plan, or taking one out."""

    setting: Setting
    adds: bool = True

    def made_to(self, plan: GamePlan) -> GamePlan:
        """A plan with this change in it."""
        if self.adds:
            return with_settings(plan, [self.setting])
        return tuple(each for each in plan if each != self.setting)


class Effect(NamedTuple):
    change: Change
    gain: float
    error: float


def screen(
    self_play: SelfPlay,
    mixes: Sequence[PlanMix],
    side: SideId,
    plan: GamePlan,
    priors: Mapping[Change, float],
    dice: int,
    fights: int,
    is_audited: bool = False,
) -> list[Effect]:
    """The effects of some changes to a side's plan in so many fights, from the best.

    `priors` has the changes, with the gain to expect of each.
    """
    experiment, first = _Experiment(self_play, mixes, side, plan, priors), 0
    step = max(_MOST_WORDS_AT_ONCE // (_REPEATS * len(self_play.briefings.part(0, ()))), 1)
    for share, kept in _STAGES:
        count = max(round(fights * share / _REPEATS), 1)
        experiment.keep_the_best(kept)
        for start in range(first, first + count, step):
            trials = experiment.trials(dice, start, min(step, first + count - start))
            experiment.scores.append(self_play.play(trials, is_audited, _MARGIN)[:, side])
        first += count
        experiment.regress()
    return sorted(experiment.effects, key=lambda effect: -effect.gain)


class _Experiment:
    """The changes that are on trial, and those that each fight so far has made."""

    def __init__(
        self,
        self_play: SelfPlay,
        mixes: Sequence[PlanMix],
        side: SideId,
        plan: GamePlan,
        priors: Mapping[Change, float],
    ) -> None:
        self.side, self.plan, self.prior = side, plan, np.array(list(priors.values()))
        self.effects = [Effect(change, gain, 0.0) for change, gain in priors.items()]
        self.made: list[Flags] = []
        self.scores: list[Floats] = []
        self._kept = np.flatnonzero(self.prior >= min(_HOPELESS, self.prior.max())).tolist()
        self._briefings, self._mixes = self_play.briefings, [*mixes[:side], PlanMix((plan,)), *mixes[side + 1 :]]
        self._plan_keys = self._briefings.plan_keys[side]

    def keep_the_best(self, share: float) -> None:
        count = max(round(share * len(self.effects)), _FEWEST_KEPT)
        promise = [each.gain + each.error for each in self.effects]
        self._kept = sorted(sorted(self._kept, key=lambda place: -promise[place])[:count])

    def trials(self, dice: int, first: int, count: int) -> FightQueue:
        """Fights on so many of these dice, each with some changes made."""
        keys = fight_keys(dice, np.arange(first, first + count).repeat(_REPEATS))
        parts = [self._briefings.drawn_part(n, each, keys) for n, each in enumerate(self._mixes)]
        self._vary(parts[self.side], splitmix(dice, first))
        return FightQueue.of(keys, self._briefings.whole(parts))

    def _vary(self, rows: Words, dice: int) -> None:
        """Make some of the changes in each row of the side's briefings."""
        made, keys = np.zeros((len(rows), len(self.effects)), bool), rows[:, self._plan_keys[0]].copy()
        for place, is_made in self._drawn(dice, len(rows)):
            made[:, place] = is_made
            after = self._briefings.part(self.side, self.effects[place].change.made_to(self.plan))
            words = np.flatnonzero(after != self._briefings.part(self.side, self.plan))
            fights = is_made.nonzero()[0]
            rows[fights[:, None], words] = after[words]
            keys[fights] ^= splitmix(dice, place)
        # Briefs that differ must not share a key, or `fast` would reuse another plan's choices.
        rows[:, self._plan_keys], rows[:, 0] = keys[:, None], 1 << self.side
        self.made.append(made)

    def _drawn(self, dice: int, fights: int) -> Iterator[tuple[int, Flags]]:
        """Which fights make each change. A side, or a member, has only one target, so those changes share one draw."""
        draws: dict[object, list[int]] = defaultdict(list)
        for place in self._kept:
            setting = self.effects[place].change.setting
            draws[(setting.knob, setting.members) if setting.is_a_target else place].append(place)
        for draw, places in draws.items():
            luck = splitmix(splitmix(dice, places[0]), np.arange(fights, dtype=np.uint64)) / MAX_SEED  # type: ignore[arg-type]
            # Most fights try a first target.
            often = 1.0 if draw == ("first", ()) else min(_CHANGES_AT_ONCE / len(self._kept), _MOST_OFTEN)
            picked = np.floor(luck / min(often, 1 / (len(places) + _UNTARGETED)))
            yield from ((place, picked == number) for number, place in enumerate(places))

    def regress(self) -> None:
        made = _less_their_luck(np.concatenate(self.made).astype(float))
        spread = np.linalg.inv(made.T @ made + _RIDGE * np.eye(made.shape[1]))
        unexplained = _less_their_luck(np.concatenate(self.scores)) - made @ self.prior
        gains, errors = self.prior + spread @ (made.T @ unexplained), np.sqrt(spread.diagonal() * unexplained.var())
        figures = zip(self.effects, gains.round(6).tolist(), errors.round(6).tolist(), strict=True)
        self.effects = [Effect(effect.change, gain, error) for effect, gain, error in figures]


def _less_their_luck(rows: Floats) -> Floats:
    """Each row, less the mean of those that met the same dice."""
    grouped = rows.reshape(len(rows) // _REPEATS, _REPEATS, -1)
    centred: Floats = (grouped - grouped.mean(axis=1, keepdims=True)).reshape(rows.shape)
    return centred
