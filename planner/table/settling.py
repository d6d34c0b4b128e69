"""Playing on with nobody asked, and saying what it cost."""

from collections.abc import Iterator

from planner import words
from planner.rules.common.fight import AnyFight
from planner.table import commands
from planner.table.background import stand_ins, with_people
from planner.table.play import Play
from planner.table.position import Line


def settle(play: Play, command: commands.Settle) -> None:
    """Answers that have been given stand, and `typical` makes the rest of people's choices."""
    play.fight.expect_going_on()
    before, turn = play.fight.branched(), max(play.fight.turn, 1)
    said = f"The Storyteller settles the rest of the {command.until}."
    play.record({"command": command.model_dump()}, [Line("overrule", turn, said, said)])
    play_on(play, turn + 1 if command.until == "turn" else None)
    costs = dict(_costs(before, play.fight, play.position.people))
    shown = [cost for name, cost in costs.items() if name in play.position.shown]
    text, for_players = (" ".join(["The cost:", *each]) if each else "" for each in (costs.values(), shown))
    text = text or "It cost nothing." * bool(play.position.people)
    if text:
        play.record({}, [Line("cost", play.fight.turn, text, for_players)])


def play_on(play: Play, turn: int | None) -> None:
    """Until a turn begins, or to the end. A turn is saved as one step, which is many times quicker."""
    fight, position = play.fight, play.position

    def goes_on() -> bool:
        return fight.pending is not None and (turn is None or fight.turn < turn)

    play.reset_agents(stand_ins(with_people(play.history.scenario, position.policies, position.people)))
    while goes_on() and (play.position.committed is not None or play.is_answered_in_part):
        play.delegate() if play.question else play.take_a_step()
    while goes_on():
        began = fight.turn
        while fight.pending and fight.turn == began:
            fight.roll() if fight.pending.by_dice else fight.apply(play.decide(fight.decision()))
        play.record_fight({"command": commands.Settle().model_dump()})
    play.reset_agents()


def _costs(before: AnyFight, after: AnyFight, people: list[str]) -> Iterator[tuple[str, str]]:
    for who in sorted(map(after.member_index, people)):
        then, now = before.view(who), after.view(who)
        had, has = (fight.referee.gauges(who) for fight in (before, after))
        parts = [f"took {more} {kind}" for kind in now.wounds if (more := now.wounds[kind] - then.wounds[kind]) > 0]
        purses = (fight.state.scene.members[who].purse for fight in (before, after))
        spent = {name: was - left for name, was, left in zip(after.sheets[who].purse, *purses, strict=False)}
        spent = {name: count for name, count in spent.items() if name in has}
        parts += [f"spent {count} {words.title(name)}" for name, count in spent.items() if count > 0]
        if "hunger" in had and "hunger" in has and has["hunger"].value > had["hunger"].value:
            parts.append(f"is at Hunger {has['hunger'].value}")
        if now.status not in (then.status, "fighting"):
            parts.append(f"{'has' if now.status == 'fled' else 'is'} {now.status}")
        if parts:
            yield now.name, f"{now.name} {words.listed(parts)}."
