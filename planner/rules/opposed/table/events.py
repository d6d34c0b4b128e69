"""The events of opposed combat, each with its line of narration, and reading them from the log."""

from typing import Any

from planner import words
from planner.core.events import BoostEnds, Cue, Decided, Event, Link
from planner.core.state import ActionId, Entry, MemberId, Names
from planner.rules.common.conditions import in_words
from planner.rules.common.fight import Fight
from planner.rules.common.table.events import RollAgainstFrenzy
from planner.rules.opposed import entries, intents, state
from planner.rules.opposed.attacking import RESISTED
from planner.rules.opposed.beast import FRENZY_DIFFICULTY
from planner.rules.opposed.conditions import INFLICTED
from planner.rules.opposed.state import Body, Deed, Scene, State
from planner.rules.opposed.stats import GUARD_BONUS
from planner.rules.opposed.table.views import in_metres, track_of, weapon_name

Point = tuple[float, float]

CAUSES = {
    "target_out": "the target is out",
    "out_of_range": "the target is out of range",
    "tackled": "tackled",
    "cannot_use": "the weapon cannot be used",
    "broken_off": "the first half was lost",
    "storyteller": "the Storyteller says so",
}


class Intent(Event):
    member: str
    do: str
    action: str | None
    targets: tuple[str, ...]
    way: str | None
    """Of a move: "toward" or "away" from the target, or "to" the point."""
    point: Point | None

    @property
    def words(self) -> str:
        """What follows "will"."""
        weapon, target = self.action, words.listed(self.targets)
        spot = words.point(self.point) if self.point else "the enemy"
        going = {"toward": f"toward {target}", "away": f"away from {target}"}.get(self.way or "", f"to {spot}")
        return {
            "hold": "do nothing",
            "move": f"move {going}",
            "draw": f"draw {weapon}",
            "command": f"give {target} a command",
            "throw": f"throw {weapon} at {spot}",
            "arc": f"fire {weapon} across {target}",
            "attack": f"attack {target} with {weapon}",
            "move_and_shoot": f"move {going}, firing {weapon}" + (f" at {target}" if self.way == "to" else ""),
            "draw_and_attack": f"draw {weapon} and attack {target}",
            "move_and_strike": f"close on {target} and strike with {weapon}",
            "tackle": f"tackle {target}",
            "power": f"use {weapon}" + f" on {target}" * (target != self.member),
            "reload": f"reload {weapon}",
            "ready": f"ready {weapon}",
            "complex_command": "give a complex command",
        }.get(self.do, self.do)

    def links(self) -> list[Link]:
        kind = "assist" if self.do == "command" else "attack"
        return [] if self.do == "move" else [Link(self.member, target, kind) for target in self.targets]


class Declares(Intent, type="declare", is_open=True):
    slots: tuple[int, ...]
    """1, 2 or both."""
    twice: bool
    """The same one-action intent in each slot."""
    reason: str

    def __str__(self) -> str:
        return f"{self.member} will {'then ' * (self.slots == (2,))}{self.words}{', twice' * self.twice}."


class Reacts(Intent, type="reaction", is_open=True):
    slot: int
    cause: str
    reason: str

    def __str__(self) -> str:
        return f"{self.member} is cut short ({CAUSES[self.cause]}), and will {self.words}."


class Does(Intent, type="act", is_open=True):
    slot: int

    def __str__(self) -> str:
        said = {
            "guard": f"guards: +{GUARD_BONUS} Dodge",
            "command": f"calls to {words.listed(self.targets)}: +1 die on the next roll",
            "throw": f"throws {self.action}" + (f" at {words.point(self.point)}" if self.point else ""),
            "arc": f"fires {self.action} across an arc",
            "reload": f"reloads {self.action}",
            "ready": f"readies {self.action}",
            "complex_command": "gives a complex command: +1 die for every ally next turn",
            "withdraw": "gets clear",
            "power": f"uses {self.action}",
        }
        return f"{self.member} {said.get(self.do, f'draws {self.action}')}."

    def cue(self) -> Cue:
        kinds = {"guard": "defend", "power": "use", "ready": "draw", "draw_and_attack": "draw"}
        return Cue(kinds.get(self.do, self.do), self.member, words.listed(self.targets), self.action)


class Boosts(Event, type="boost", is_open=True):
    member: str
    boosts: tuple[str, ...]
    reason: str

    def __str__(self) -> str:
        return f"{self.member} takes on {words.listed(self.boosts)}."

    def cue(self) -> Cue:
        return Cue("boost", self.member, action=words.listed(self.boosts))


class SlotBegins(Event, type="slot", is_open=True):
    slot: int

    def __str__(self) -> str:
        return f"{'First' if self.slot == 1 else 'Second'} actions:"


class Moves(Event, type="move", is_open=True):
    member: str
    to: Point

    def __str__(self) -> str:
        return f"{self.member} moves to {words.point(self.to)}."

    def cue(self) -> Cue:
        return Cue("move", self.member)


class Attacks(Event, type="attack", is_open=True):
    slot: int
    attacker: str
    do: str
    action: str
    target: str
    merged: bool
    answer: str | None
    """What the target attacks back with, in a merged roll."""

    def __str__(self) -> str:
        if self.do in ("throw", "arc"):
            return f"  {self.target} must dodge."
        if self.do == "power":
            return f"{self.attacker} uses {self.action} on {self.target}."
        blow = f"tackles {self.target}" if self.do == "tackle" else f"attacks {self.target} with {self.action}"
        return f"{self.attacker} {blow}" + (f", and is answered with {self.answer}." if self.merged else ".")

    def links(self) -> list[Link]:
        answer = [Link(self.target, self.attacker, "attack")] * self.merged
        return [Link(self.attacker, self.target, "attack"), *answer]

    def cue(self) -> Cue | None:
        kind = "tackle" if self.do == "tackle" else "use"
        return None if self.do in ("throw", "arc") else Cue(kind, self.attacker, self.target, self.action)


class Rolls(Event, type="roll"):
    member: str
    action: str
    """Or "Dodge" or "Resistance"."""
    dice: int
    successes: int

    def __str__(self) -> str:
        return f"  {self.member} rolls {self.action}, {words.dice(self.dice)}: {words.successes(self.successes)}."

    def for_players(self) -> str:
        return f"  {self.member} rolls {self.action}: {words.successes(self.successes)}."


class Rerolls(Rolls, type="reroll"):
    reason: str

    def __str__(self) -> str:
        return f"  {self.member} rolls {words.dice(self.dice)} again for 1 Willpower: {self.successes} in all."

    def for_players(self) -> str:
        return f"  {self.member} rolls again: {self.successes} in all."


class Settled(Event, type="result", is_open=True):
    winner: str | None
    loser: str | None
    margin: int
    effect: str
    """One of tie, dodged, resisted, tackled, immune and hit."""
    damage: dict[str, int]
    injury: bool

    def __str__(self) -> str:
        harm = [f"{points} {severity}" for severity, points in self.damage.items()] + ["an Injury"] * self.injury
        return {
            "tie": "  A tie: nothing happens.",
            "dodged": f"  {self.winner} dodges.",
            "resisted": f"  {self.winner} resists.",
            "tackled": f"  {self.loser} is tackled{' and injured' * self.injury}, and loses the next action.",
            "immune": f"  {self.loser} is immune.",
        }.get(
            self.effect, f"  {self.winner} wins by {self.margin}: {words.listed(harm) or 'no damage'} to {self.loser}."
        )


class Affected(Event, type="condition", is_open=True):
    member: str
    effect: str
    turns: int

    def __str__(self) -> str:
        return f"  {self.member} {in_words(INFLICTED[state.EFFECT_NAMES.index(self.effect)].onset, self.turns)}."


class Drains(Event, type="drain"):
    member: str
    target: str
    raised: int
    slaked: int

    def __str__(self) -> str:
        return f"  {self.member} drains {self.target}" + (
            f", whose Hunger rises by {self.raised}." if self.raised else f", and slakes {self.slaked} Hunger."
        )


class Rouses(Event, type="rouse"):
    member: str
    checks: int
    passed: int
    hunger: int

    def __str__(self) -> str:
        return (
            f"{self.member} passes {self.passed} of {words.counted(self.checks, 'Rouse check')}: Hunger {self.hunger}."
        )


class FrenzyRoll(RollAgainstFrenzy, type="frenzy_roll"):
    def for_players(self) -> str:
        failed = "will run from the fire" if self.cause == "fire" else "goes into a rage"
        return f"{self.member} {'holds the Beast back' if self.successes >= FRENZY_DIFFICULTY else failed}."


class Wounded(Event, type="damage"):
    target: str
    track: str
    injuries: int

    def __str__(self) -> str:
        injuries = f", with {words.counted(self.injuries, 'Injury', 'Injuries')}" * bool(self.injuries)
        return f"{self.target} now has {self.track}{injuries}"


def read_entry(fight: Fight[Any, State], entry: Entry) -> Event:
    """The event for one of this rule set's own log entries."""
    turn, slot, who, names, scene = entry.turn, entry.phase + 1, entry.who, fight.names, fight.state.scene
    if entry.kind == entries.SLOT_BEGINS:
        return SlotBegins(turn, slot)
    if entry.kind == entries.DECIDED:
        advice = fight.advice_for(who, state.DECLARE)
        return Decided(turn, names.sides[who], "declare", advice.policy, advice.status)
    name, extra = names.members[who], entry.a >> 16

    def reason(step: int, part: str = "") -> str:
        return fight.advice_for(scene.members[who].side, step).reason(part or state.STEP_NAMES[step], who)

    match entry.kind:
        case entries.BOOSTED:
            return Boosts(turn, name, words.flagged(names.boosts[who], entry.a), reason(state.DECLARE, "boost"))
        case entries.BOOST_ENDS:
            health = scene.members[who].boosts[entry.a].adds[state.HEALTH]
            return BoostEnds(turn, name, names.boosts[who][entry.a], _track(entry), health != 0)
        case entries.DECLARED:
            why = reason(state.DECLARE, "second" if extra == state.SECOND else "declare")
            return _declared(turn, scene, names, who, _deed(entry), extra, why)
        case entries.REACTED:
            intent = _intent_of(turn, scene, names, who, _deed(entry))
            return Reacts(*intent, slot, state.CAUSE_NAMES[extra] or "", reason(state.REACT))
        case entries.DID:
            return Does(*_intent_of(turn, scene, names, who, _deed(entry)), slot)
        case entries.MOVED:
            return Moves(turn, name, in_metres(entry.a, entry.b))
        case entries.ATTACKED:
            do, action, merged = state.INTENT_NAMES[entry.a], weapon_name(names, who, entry.b), entry.d != state.DODGING
            answer = "a tackle" if entry.e else weapon_name(names, entry.c, entry.d) if merged else None
            return Attacks(turn, slot, name, do, action, names.members[entry.c], merged, answer)
        case entries.ROLLED:
            roll = (turn, name, _roll_name(names, who, entry.a, entry.e), entry.b, entry.c)
            return Rerolls(*roll, reason(state.SPEND_WILLPOWER)) if entry.d else Rolls(*roll)
        case entries.SETTLED:
            return _settled(entry, names)
        case entries.AFFECTED:
            return Affected(turn, name, state.EFFECT_NAMES[entry.a] or "", entry.b)
        case entries.DRAINED:
            return Drains(turn, name, names.members[entry.a], entry.b, entry.c)
        case entries.ROUSED:
            return Rouses(turn, name, entry.a, entry.b, entry.c)
        case entries.FRENZY_ROLLED:
            return FrenzyRoll(turn, name, state.PROVOCATION_NAMES[entry.c] or "", entry.a, entry.b)
        case entries.WOUNDED:
            return Wounded(turn, name, _track(entry), entry.f)
    raise AssertionError(entry)


def _roll_name(names: Names, who: MemberId, action: ActionId, is_resisting: int) -> str:
    return ("Resistance" if is_resisting else "Dodge") if action == state.DODGING else weapon_name(names, who, action)


def _intent_of(
    turn: int, scene: Scene, names: Names, who: MemberId, deed: Deed
) -> tuple[int, str, str, str | None, tuple[str, ...], str | None, Point | None]:
    """The fields of an Intent."""
    moves = deed.do in (state.MOVE, state.MOVE_AND_SHOOT)
    has_point = scene.mapped and (deed.do == state.THROW or (moves and deed.way == state.TO_POINT))
    return (
        turn,
        names.members[who],
        state.INTENT_NAMES[deed.do],
        weapon_name(names, who, deed.action) if intents.has_weapon(deed.do) else None,
        tuple(names.members[target] for target in intents.targets_of(deed)),
        state.WAY_NAMES[deed.way] if moves else None,
        in_metres(deed.x, deed.y) if has_point else None,
    )


def _declared(turn: int, scene: Scene, names: Names, who: MemberId, deed: Deed, slot: int, reason: str) -> Declares:
    is_both = slot == entries.TWICE
    twice = is_both and deed.do != state.HOLD and not intents.takes_both(deed.do)
    slots = (1, 2) if is_both else (slot + 1,)
    return Declares(*_intent_of(turn, scene, names, who, deed), slots, twice, reason)


def _deed(entry: Entry) -> Deed:
    return Deed(entry.a & 255, entry.b, entry.c, entry.d, entry.a >> 8 & 255, entry.e, entry.f)


def _track(entry: Entry) -> str:
    return track_of(Body(0, entry.b, entry.c, entry.d, entry.e))


def _settled(entry: Entry, names: Names) -> Settled:
    if not entry.b:
        return Settled(entry.turn, None, None, 0, "tie", {}, False)
    effect = {RESISTED: "resisted", -2: "tackled", -1: "dodged", state.NO_HARM: "immune"}.get(entry.c, "hit")
    points = ((entry.c, entry.d), (entry.c - 1, entry.e))
    damage = {state.SEVERITY_NAMES[severity]: count for severity, count in points if count}
    return Settled(entry.turn, names.members[entry.who], names.members[entry.a], entry.b, effect, damage, bool(entry.f))
