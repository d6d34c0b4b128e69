"""The events of collective combat, each with its line of narration, and reading them from the log."""

from collections import Counter
from dataclasses import replace
from typing import Any

from planner import words
from planner.core.events import BoostEnds, Cue, Decided, Event, Link
from planner.core.state import NOBODY, Entry, MemberId
from planner.rules.collective import declaring, entries, state
from planner.rules.collective.conditions import INFLICTED
from planner.rules.collective.rolls import dice_and_chance_dice, pool_left
from planner.rules.collective.state import Body, State
from planner.rules.collective.table.views import track_of
from planner.rules.common.conditions import in_words
from planner.rules.common.fight import Fight
from planner.rules.common.table.events import RollAgainstFrenzy

_WILLPOWER = {
    "dice": f"Willpower for +{declaring.WILLPOWER_DICE} dice",
    "defense": f"Willpower for +{declaring.WILLPOWER_DEFENSE} Defense",
}
_VITAE = {
    "dice": f"Vitae for +{declaring.VITAE_DICE} dice",
    "heal bashing": f"Vitae to heal {declaring.VITAE_HEALS_BASHING} bashing",
    "heal lethal": "Vitae to heal 1 lethal",
}


def willpower_words(use: str | None) -> str:
    """What a use of Willpower buys, or "" if it is kept."""
    return _WILLPOWER.get(use or "", "")


def vitae_words(use: str | None) -> str:
    """What a use of Vitae buys, or "" if it is kept."""
    return _VITAE.get(use or "", "")


class KnockOutRoll(Event, type="knock_out_roll"):
    member: str
    dice: int
    successes: int

    def __str__(self) -> str:
        return f"{self.member} rolls Stamina ({words.dice(self.dice)}) to stay up: {words.successes(self.successes)}."


class FrenzyRoll(RollAgainstFrenzy, type="frenzy_roll"):
    def for_players(self) -> str:
        failed = "runs from the fire" if self.cause == "fire" else "goes into a rage"
        return f"{self.member} {'holds the Beast back' if self.successes else failed}."


class Resists(Event, type="resist"):
    member: str
    user: str
    action: str
    dice: int
    successes: int

    def __str__(self) -> str:
        return f"{self.member} resists {self.action} with {words.dice(self.dice)}: {words.successes(self.successes)}."

    def for_players(self) -> str:
        return f"{self.member} resists {self.action}: {words.successes(self.successes)}."


class Drains(Event, type="drain", is_open=True, says="{member} drains {amount} Vitae from {target}."):
    member: str
    target: str
    amount: int


class Declares(Event, type="declare"):
    member: str
    cap: int
    open: tuple[str, ...]
    """The actions that it may spend on at this cap."""
    dodge: bool
    withdraw: bool
    willpower: str | None
    vitae: str | None
    boosts: tuple[str, ...]
    defense: int
    """What the member adds to its side's Defense."""
    reason: str
    further_vitae: tuple[str, ...] = ()
    """The use of each point after the first."""

    def __str__(self) -> str:
        if self.open:
            stance = f"takes cap {self.cap} ({words.listed(self.open, 'or')})"
        else:
            stance = "withdraws" if self.withdraw else "dodges" if self.dodge else "cannot act"
        counts = Counter(filter(None, (self.vitae, *self.further_vitae)))
        vitae = (vitae_words(use) + f" (×{count})" * (count > 1) for use, count in counts.items())
        extras = [extra for extra in (*self.boosts, willpower_words(self.willpower), *vitae) if extra]
        return f"{self.member} {stance}" + (f", with {words.listed(extras)}." if extras else ".")

    def for_players(self) -> str:
        if not self.open:
            return str(replace(self, willpower=None, vitae=None, further_vitae=()))
        return f"{self.member} means to act" + (f", with {words.listed(self.boosts)}." if self.boosts else ".")

    def cue(self) -> Cue | None:
        if self.boosts:
            return Cue("boost", self.member, action=words.listed(self.boosts))
        return Cue("withdraw" if self.withdraw else "defend", self.member) if self.dodge else None


class Rolls(Event, type="roll"):
    side: str
    caps: int
    members: int
    bonus: int
    defense: int
    pool: int
    dice: int
    chance_dice: int
    successes: int
    dramatic_failures: int

    def __str__(self) -> str:
        bonus = f" + {self.bonus} bonus" if self.bonus > 0 else f" - {-self.bonus} by command" * (self.bonus < 0)
        sums = f"{words.dice(self.caps)} + {self.members}{bonus} - {self.defense} Defense = {self.pool}"
        if self.chance_dice:
            chance = words.counted(self.chance_dice, "chance die", "chance dice")
            sums += f", so {words.dice(self.dice)} and {chance}" if self.dice else f", so {chance}"
        failures = words.counted(self.dramatic_failures, "dramatic failure")
        result = words.successes(self.successes) + (f" and {failures}" if self.dramatic_failures else "")
        return f"Roll for {self.side}: {sums}: {result}."

    def for_players(self) -> str:
        return f"Roll for {self.side}: {words.successes(self.successes)}."


class InitiativeRoll(Event, type="initiative"):
    member: str
    roll: int
    modifier: int

    def __str__(self) -> str:
        return f"Initiative for {self.member}: {self.roll} + {self.modifier} = {self.roll + self.modifier}."


class Spends(Event, type="spend", is_open=True):
    member: str
    action: str
    target: str | None
    successes: int
    reason: str

    def __str__(self) -> str:
        return f"{self.member} spends {self.successes}: {self.action}" + (f" on {self.target}." if self.target else ".")

    def links(self) -> list[Link]:
        return [Link(self.member, self.target, "attack")] if self.target and self.target != self.member else []

    def cue(self) -> Cue:
        return Cue("use", self.member, self.target, self.action)


class Lands(Event, type="effect", is_open=True):
    target: str
    effect: str
    """What it is to this target: a damage type, an effect, or "nothing" if the target is immune."""
    amount: int
    track: str

    def __str__(self) -> str:
        if self.effect == "nothing":
            return f"{self.target} is immune."
        if not self.amount:
            return f"{self.target} shrugs it off."
        if row := INFLICTED.get(state.EFFECT_NAMES.index(self.effect)):
            return f"{self.target} {in_words(row.onset, self.amount)}."
        change = f"heals up to {self.amount}" if self.effect == "heal" else f"takes {self.amount} {self.effect}"
        return f"{self.target} {change}: {self.track}"


class Progresses(Event, type="progress"):
    side: str
    amount: int
    progress: int
    goal: int | None

    def __str__(self) -> str:
        return f"Progress for {self.side}: {self.progress}" + (f" of {self.goal}." if self.goal else ", with no goal.")

    def for_players(self) -> str:
        return f"{self.side} makes progress."


class Mishap(Event, type="mishap", is_open=True):
    member: str
    effect: str
    track: str
    reason: str

    def __str__(self) -> str:
        result = {
            "none": ", for the Storyteller to judge.",
            "bashing": f" and takes 1 bashing: {self.track}",
            "exposed": ", and is exposed next turn.",
        }[self.effect]
        return f"{self.member} suffers a dramatic failure{result}"


class Recovers(Event, type="recover", is_open=True):
    member: str
    by: str
    track: str

    def __str__(self) -> str:
        return f"{self.member} {'regenerates' if self.by == 'regeneration' else 'heals'}: {self.track}"


def read_entry(fight: Fight[Any, State], entry: Entry) -> Event:
    """The event for one of this rule set's own log entries."""
    turn, who, names = entry.turn, entry.who, fight.names
    match entry.kind:
        case entries.KNOCK_OUT_ROLLED:
            return KnockOutRoll(turn, names.members[who], dice=entry.a, successes=entry.b)
        case entries.FRENZY_ROLLED:
            return FrenzyRoll(turn, names.members[who], state.PROVOCATION_NAMES[entry.c] or "", entry.a, entry.b)
        case entries.RESISTED:
            action = names.actions[entry.a][entry.b]
            return Resists(turn, names.members[who], names.members[entry.a], action, entry.c, entry.d)
        case entries.DRAINED:
            return Drains(turn, names.members[who], names.members[entry.a], entry.b)
        case entries.DECIDED:
            advice = fight.advice_for(who, entry.a)
            step = "take_mishaps" if entry.b else state.STEP_NAMES[entry.a]
            return Decided(turn, names.sides[who], step, advice.policy, advice.status)
        case entries.DECLARED:
            return _declared(fight, entry)
        case entries.BOOST_ENDS:
            health = fight.state.scene.members[who].boosts[entry.a].adds[state.HEALTH]
            return BoostEnds(turn, names.members[who], names.boosts[who][entry.a], _track(entry), health != 0)
        case entries.ROLLED:
            return _rolled(fight, entry)
        case entries.INITIATIVE_ROLLED:
            return InitiativeRoll(turn, names.members[who], roll=entry.a, modifier=entry.b)
        case entries.SPENT:
            target = None if entry.b == NOBODY else names.members[entry.b]
            reason = _reason(fight, who, state.SPEND, ("spend", entry.d))
            return Spends(turn, names.members[who], names.actions[who][entry.a], target, entry.c, reason)
        case entries.LANDED if entry.a == state.PROGRESS:
            return Progresses(turn, names.sides[who], entry.b, entry.c, fight.scenario.sides[who].goal)
        case entries.LANDED:
            return Lands(turn, names.members[who], state.EFFECT_NAMES[entry.a], entry.b, _track(entry))
        case entries.MISHAP:
            reason = _reason(fight, who, state.SPEND, ("mishap", who))
            return Mishap(turn, names.members[who], state.MISHAP_NAMES[entry.a], _track(entry), reason)
        case entries.RECOVERED:
            by = "vitae" if entry.a == entries.BY_VITAE else "regeneration"
            return Recovers(turn, names.members[who], by, _track(entry))
    raise AssertionError(entry)


def _track(entry: Entry) -> str:
    return track_of(Body(health=entry.c, bashing=entry.d, lethal=entry.e, aggravated=entry.f))


def _reason(fight: Fight[Any, State], who: MemberId, step: int, part: tuple[str, int]) -> str:
    return fight.advice_for(fight.state.scene.members[who].side, step).reason(*part)


def _declared(fight: Fight[Any, State], entry: Entry) -> Event:
    who, stance, names = entry.who, entry.a, fight.names
    further = state.Declaration(further=entry.c // 8)
    return Declares(
        entry.turn,
        member=names.members[who],
        cap=entry.e,
        open=words.flagged(names.actions[who], max(stance, 0)),
        dodge=stance in (state.DODGE, state.WITHDRAW),
        withdraw=stance == state.WITHDRAW,
        willpower=state.USE_NAMES[entry.b],
        vitae=state.USE_NAMES[entry.c % 8],
        further_vitae=tuple(
            state.USE_NAMES[use] or "" for use in state.VITAE_USES for _ in range(declaring.vitae_on(further, use))
        ),
        boosts=words.flagged(names.boosts[who], entry.d),
        defense=entry.f,
        reason=_reason(fight, who, state.DECLARE, ("declare", who)),
    )


def _rolled(fight: Fight[Any, State], entry: Entry) -> Event:
    caps, members, bonus, defense = entry.a, entry.b, entry.c, entry.d
    pool = pool_left(caps + bonus, members, defense)
    dice, chance_dice = dice_and_chance_dice(pool, members)
    side = fight.names.sides[entry.who]
    return Rolls(entry.turn, side, caps, members, bonus, defense, pool, dice, chance_dice, entry.e, entry.f)
