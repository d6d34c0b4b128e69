"""All that a round's plan is chosen from: each member's options and helpers, and the enemy's guards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from planner.core.state import FIGHTING, NOBODY, MemberId, has
from planner.direction.briefs import brief_of, may_harm
from planner.rules.mass import ground, legality, stats
from planner.rules.mass.state import ACT, ASSIST_ATTACKER, MANEUVER_COUNT, MOST_TARGETS, PHYSICAL, Scene
from policies.common.camps import THEM
from policies.mass import orders
from policies.mass.fast import attacks
from policies.mass.fast.reactions import option_in_play
from policies.mass.objective import evaluation, options
from policies.mass.objective.appraisal import Appraisal
from policies.mass.objective.evaluation import Blow
from policies.mass.objective.options import STOCK_HELP, Option, Scratch

Slot = tuple[int, int]
"""A target, and a category of challenge."""

BlowKey = tuple[float, ...]

# Each enemy who goes first makes a planned attack this much less likely to be made as planned.
_DOUBT, _MOST_DOUBT = 0.08, 0.35

# The actions on targets that one plan looks at. Past that, those who go later look only at the nearest enemies.
_MOST_AIMS = 900

# More than any other use of the slot or the action could gain, and less than breaking an order costs.
_BOUND = evaluation.DISOBEYING // 2

# The study fitted a game plan to the choices of `fast`, so another must gain this share of one's worth to displace it.
_CLEAR_GAIN = 0.5

HELP_PRICE = 1
"""Only a tie-break: nobody assists for nothing."""


class RoundOption(NamedTuple):
    """An option, with what the plan needs to know of it."""

    option: Option
    blows: dict[Slot, BlowKey]
    own_worth: int
    """Its worth apart from its blows, which is mostly a price."""
    helpers: tuple[int, ...]
    """Any one of these can give the help that it needs."""


class Guard(NamedTuple):
    """An enemy that is expected to step in for its ally, and what that would cost an attack."""

    guard: MemberId
    loss: int


class RoundTables:
    def __init__(self, scene: Scene, appraisal: Appraisal) -> None:
        self.scene, self.appraisal, self.scratch = scene, appraisal, Scratch()
        order = scene.order[: scene.order_count]
        self.place = {who: place for place, who in enumerate(order)}
        own = [
            who
            for who in order
            if scene.members[who].side == scene.ask.side and legality.is_able(scene, scene.members[who])
        ]
        self.ready = [who for who in own if scene.members[who].now.standard]
        """Those with a standard action. One that has had its go can only assist."""
        foes = appraisal.camps[THEM].members
        self.foes = [who for who in foes.members[: foes.count] if scene.members[who].body.status == FIGHTING]
        self._blows: dict[BlowKey, Blow] = {}
        self._worths: dict[tuple[int, tuple[BlowKey, ...]], int] = {}
        self._prices = {who: evaluation.willpower_price(scene, appraisal, who) for who in self.ready}
        self._focused: dict[MemberId, Slot] = {}
        waiting = [self.place[who] for who in self.foes if not scene.members[who].now.has_gone]
        # The lesser doubt about any later attack lets the member who is up keep a slot that an ally would use as well.
        goes_before = {who: sum(place < self.place[who] for place in waiting) for who in self.ready}
        self._doubt = {who: min(_DOUBT * (count + 0.6), _MOST_DOUBT) for who, count in goes_before.items()}
        self._doubt[scene.ask.member] = 0.0
        self._studied = attacks.Search()
        """Under a game plan, its `best` is what `fast` would have the member who is up do."""
        if scene.ask.step == ACT and brief_of(scene, scene.ask.member).plan_key:
            attacks.find_best_option(scene, appraisal, self.scratch, self._studied, scene.ask.member)
        self._under_way: dict[Slot, BlowKey] = {}
        if scene.ask.step == ASSIST_ATTACKER:
            option_in_play(scene, in_play := Option())
            self._prices[in_play.member] = 0
            self._under_way = self.move_for(in_play, ()).blows
        actions = sum(scene.members[who].action_count for who in self.ready if not scene.members[who].now.has_gone)
        self.breadth = max(_MOST_AIMS // max(actions, 1), 2)
        self.plain = [move for who in self.ready for move in self._moves_in_order(who)]
        """Each action on each target, with no maneuver that it does not need."""
        self.guards = {} if self._under_way else self._expected_guards()

    def free(self, slot: Slot) -> int:
        """How many more blows a slot can take in this round."""
        return legality.free_slots(self.scene.members[slot[0]], slot[1]) - (slot in self._under_way)

    def blow(self, key: BlowKey) -> Blow:
        """The blow that a key stands for."""
        return self._blows[key]

    def worth_of_blows(self, target: MemberId, keys: Sequence[BlowKey]) -> int:
        """What one or two blows on a target are worth together."""
        entry = (target, tuple(sorted(keys)))
        if entry not in self._worths:
            blows = [self._blows[key] for key in entry[1]]
            if len(blows) == 2:
                self._worths[entry] = evaluation.worth_of_pair(self.scene, self.appraisal, target, blows[0], blows[1])
            else:
                self._worths[entry] = sum(
                    evaluation.worth_of_blow(self.scene, self.appraisal, target, b) for b in blows
                )
        return self._worths[entry]

    def alone(self, move: RoundOption) -> int:
        """What an option is worth if nobody else attacks its targets."""
        return move.own_worth + sum(self.worth_of_blows(target, [key]) for (target, _), key in move.blows.items())

    def added_by(self, move: RoundOption) -> int:
        """What it is worth after the attack in play, if there is one."""
        worth = move.own_worth
        for slot, key in move.blows.items():
            before = [self._under_way[slot]] if slot in self._under_way else []
            worth += self.worth_of_blows(slot[0], [*before, key]) - self.worth_of_blows(slot[0], before)
        return worth

    def is_physical(self, move: RoundOption) -> bool:
        """Whether an option is a Physical attack, which is the only kind that can be assisted or intercepted."""
        return self.scene.members[move.option.member].actions[move.option.action].category == PHYSICAL

    def relief(self, move: RoundOption, ward: MemberId) -> int:
        """What a move wins back by flooring the ward's guard, if it comes before every attack on the ward."""
        guard, loss = self.guards[ward]
        blows = [self._blows[key] for (target, _), key in move.blows.items() if target == guard]
        return int(loss * blows[0].hit) if blows and blows[0].grounds else 0

    def worth_of(self, moves: Sequence[RoundOption]) -> int:
        """The objective: what a round of these moves is worth."""
        by_slot: dict[Slot, list[BlowKey]] = defaultdict(list)
        for move in moves:
            for slot, key in move.blows.items():
                by_slot[slot].append(key)
        worth = sum(move.own_worth for move in moves) + sum(
            self.worth_of_blows(slot[0], keys) for slot, keys in by_slot.items()
        )
        for ward, (_, loss) in self.guards.items():
            if places := [self.place[move.option.member] for move in moves if self.strikes_at(move, ward)]:
                earlier = [self.relief(move, ward) for move in moves if self.place[move.option.member] < min(places)]
                worth += max(earlier, default=0) - loss
        return worth

    def strikes_at(self, move: RoundOption, ward: MemberId) -> bool:
        """Whether an option is a Physical attack on this member."""
        return self.is_physical(move) and any(target == ward for target, _ in move.blows)

    def variants(self, plain: RoundOption) -> Iterator[RoundOption]:
        """The same action on the same targets, with each help and own maneuver that adds something."""
        base, scene = plain.option, self.scene
        member = scene.members[base.member]
        if not plain.blows or not self.is_physical(plain):
            yield plain
            return
        needs = options.needs_of(scene, base.member, base.action, base.target)
        bits = [
            1 << bit
            for bit in range(MANEUVER_COUNT)
            if (options.maneuvers_for(scene, member, base.action, base.target) | needs) >> bit & 1
        ]
        action = member.actions[base.action]
        able = [
            who
            for who in self.ready
            if not legality.bar_on_assisting_attacker(scene, who, base.member, action, base.target)
            and all(orders.may_help(scene, self.appraisal, who, target) for target, _ in plain.blows)
        ]
        stock, sheeted = (
            tuple(who for who in able if bool(scene.members[who].stock) == kind) for kind in (True, False)
        )
        helps = [(0, ()), *([(STOCK_HELP, stock)] if stock else []), *((bit, sheeted) for bit in bits if sheeted)]
        set_aside = options.willpower_for(member, base.action, 0)
        owns = [0, *(bit for bit in bits if legality.can_pay_for_maneuver(member, bit, set_aside))]
        seen: set[tuple[tuple[BlowKey, ...], tuple[int, ...], int]] = set()
        for given, helpers in helps:
            for own in owns:
                if own & max(given, 0) or needs & ~(own | max(given, 0)):
                    continue
                move = self.move_for(replace(base, help=given, own=own), helpers)
                outcome = tuple(move.blows.values())
                if not {(outcome, ()), (outcome, helpers)} & {
                    (each, by) for each, by, worth in seen if worth >= move.own_worth
                }:
                    seen.add((outcome, helpers, move.own_worth))
                    yield move

    def _moves_in_order(self, who: MemberId) -> list[RoundOption]:
        """Those who are to focus on an enemy have no other moves, as far down the order as its slots will last."""
        if self.scene.members[who].now.has_gone or not orders.may_fight(self.scene, self.appraisal, who):
            return []
        moves = [move for move in self._plain_moves(who) if move.own_worth > -evaluation.DISOBEYING]
        aimed = [move for move in moves if has(brief_of(self.scene, who).focus, move.option.target)]
        slots = [next(iter(move.blows)) for move in sorted(aimed, key=self.alone, reverse=True) if self.alone(move) > 0]
        taken = Counter(self._focused.values())
        if (slot := next((slot for slot in slots if taken[slot] < self.free(slot)), None)) is None:
            return moves
        self._focused[who] = slot
        return [self.move_for(move.option, ()) for move in aimed]

    def _preference_for(self, option: Option) -> int:
        """One who has a slot on its set target takes it, unless it assists an attack that comes first."""
        studied, is_bound = self._studied.best, option.member in self._focused and not self._under_way
        is_as_studied = (option.member, option.action, option.target) == (
            studied.member,
            studied.action,
            studied.target,
        )
        return _BOUND * is_bound + int(_CLEAR_GAIN * studied.worth) * is_as_studied

    def _targets_for(self, who: MemberId) -> list[int]:
        """Among equals each starts from a different enemy, so that between them they look at all."""
        scene, member = self.scene, self.scene.members[who]
        breadth = max(self.breadth, _MOST_AIMS // (3 * member.action_count) * (who == scene.ask.member))
        if len(self.foes) <= breadth:
            return self.foes
        start, focus = self.place[who] * breadth % len(self.foes), brief_of(scene, who).focus
        allowed = [foe for foe in self.foes[start:] + self.foes[:start] if may_harm(scene, who, foe)]
        return sorted(allowed, key=lambda foe: (not has(focus, foe), ground.distance(member, scene.members[foe])))[
            :breadth
        ]

    def _plain_moves(self, who: MemberId) -> Iterator[RoundOption]:
        scene, member, targets = self.scene, self.scene.members[who], self._targets_for(who)
        for index in range(member.action_count):
            if legality.bar_on_action(scene, member, index):
                continue
            if not stats.is_hostile(action := member.actions[index]):
                ally = NOBODY if stats.has_no_target(action) else options.most_hurt_ally(scene, who, index)
                if stats.has_no_target(action) or ally != NOBODY:
                    yield self.move_for(Option(who, index, ally), ())
                continue
            for target in targets:
                if options.needs_of(scene, who, index, target) != NOBODY:
                    single, wide = Option(who, index, target), Option(who, index, target)
                    options.spread_out(scene, self.appraisal, self.scratch, wide)
                    yield from (self.move_for(each, ()) for each in ([single] if wide == single else [single, wide]))

    def move_for(self, option: Option, helpers: tuple[int, ...]) -> RoundOption:
        """Weigh an option's blows and its price, with these as the members who could help it."""
        scene, category = self.scene, self.scene.members[option.member].actions[option.action].resist
        self.scratch.willpower_price = self._prices[option.member]
        own_worth = -options.price_of(scene, self.appraisal, self.scratch, option) - HELP_PRICE * bool(helpers)
        if not (is_hostile := stats.is_hostile(scene.members[option.member].actions[option.action])):
            own_worth += evaluation.worth_to_its_own_side(
                scene, self.appraisal, option.member, option.action, option.target
            )
        blows: dict[Slot, BlowKey] = {}
        for target in (options.target_of(option, place) for place in range(MOST_TARGETS * is_hostile)):
            if target != NOBODY:
                options.weigh_blow(scene, self.appraisal, self.scratch, option, target)
                blow = self.scratch.blow
                key = (
                    blow.hit,
                    blow.exceptional,
                    blow.damage,
                    blow.exceptional_damage,
                    blow.fells,
                    blow.lost_turns,
                    blow.grounds,
                )
                if key not in self._blows:
                    self._blows[key] = copy(blow)
                blows[target, category] = key
        move = RoundOption(option, blows, own_worth, helpers)
        move = move._replace(own_worth=own_worth - int(self._doubt.get(option.member, 0) * max(self.alone(move), 0)))
        option.worth = self.alone(move)
        return move._replace(own_worth=move.own_worth + self._preference_for(option))

    def _expected_guards(self) -> dict[int, Guard]:
        """Each sheeted enemy is expected to shield the one ally for whom that saves most, whoever attacks."""
        scene, losses = self.scene, []
        aimed: dict[int, list[RoundOption]] = defaultdict(list)
        for move in self.plain:
            if self.is_physical(move) and len(move.blows) == 1:
                aimed[move.option.target].append(move)
        for ward, moves in aimed.items():
            best = max(moves, key=self.alone)
            attacker = scene.members[best.option.member]
            # The loss is one figure for all attackers, so it must not swamp the weakest of them.
            least = min((move.option.worth for move in moves if move.option.worth > 0), default=0)
            for guard in self.foes:
                if not (
                    scene.members[guard].stock
                    or legality.bar_on_guarding(scene, guard, ward, PHYSICAL)
                    or legality.bar_on_harming(scene, attacker, guard)
                ):
                    loss = best.option.worth - self.move_for(replace(best.option, target=guard), ()).option.worth
                    losses.append((min(loss, least // 2), ward, guard))
        guards: dict[int, Guard] = {}
        for loss, ward, guard in sorted(losses, key=lambda each: -each[0]):
            if loss > 0 and ward not in guards and all(guard != each.guard for each in guards.values()):
                guards[ward] = Guard(guard, loss)
        return guards
