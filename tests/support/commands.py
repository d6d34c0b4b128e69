"""Random commands at a table."""

from planner import AntagonistError
from planner.table import commands
from planner.table.answering import AnswerError
from tests.support.table import Sat


def any_overruling(rng, sat, name):
    fight = sat.play.fight
    view, who = sat.member(name), fight.member_index(name)
    gauge = rng.choice(list(fight.referee.gauges(who)))
    change = rng.choice(
        [
            {"wounds": dict.fromkeys(view.wounds, 0) | {"aggravated": rng.choice((0, 1, view.health))}},
            {"gauges": {gauge: rng.randint(0, 2)}},
            {"status": rng.choice(("fighting", "down", "fled"))},
            {"x": rng.randint(0, 9), "y": 1},
            {"goes": rng.choice(("next", "last"))},
            {"note": "on fire"},
            {"run_by": rng.choice(("person", "fast"))},
        ]
    )
    return commands.Overrule(member=name, **change)


def any_command(rng, sat, block):
    question, names, luck = sat.question, sat.play.fight.names, rng.random()
    if luck < 0.6 and question:
        values = (question.default or question.low, rng.randint(question.low, min(question.high, question.low + 5)))
        return rng.choice(
            [*(commands.Answer(values=[value]) for value in values * 2), commands.Usual(), commands.Delegate()]
        )
    if luck < 0.6:
        return commands.Next(automatic=rng.random() < 0.5)
    if luck < 0.74:
        return any_overruling(rng, sat, rng.choice(names.members))
    if luck < 0.84 and (moves := [told for told in sat.view.told if told.npc]):
        told = rng.choice(moves[-4:])
        return commands.Veto(member=told.npc, step=told.step, by_hand=rng.random() < 0.4)
    others = [
        commands.Add(what=block, side=rng.choice(names.sides)),
        commands.Arrange(dice=rng.choice(("rolled", "shared", "typed"))),
    ]
    return rng.choice([commands.Undo(), commands.Redo()] * 2 + others)


def take(sat, command):
    """Only the Storyteller's own changes may be refused, and then nothing changes. Returns whether it was taken."""
    before, on_disk = sat.play.history.head, sat.table.path.read_bytes()
    refusal = None
    try:
        sat.table.do(command)
    except AntagonistError as error:
        refusal = error
    if refusal:
        has_no_choice = command.do == "veto" and any(said in str(refusal) for said in ("no other move", "was split"))
        may_be_refused = has_no_choice or command.do in ("overrule", "add", "undo", "redo", "usual", "direct")
        assert may_be_refused or not sat.play.fight.pending, refusal
        assert type(refusal) in (AntagonistError, AnswerError) or not sat.play.fight.pending, refusal
        assert (sat.play.position, sat.table.path.read_bytes()) == (before.position, on_disk)
    assert sat.play.fight.snapshot() == sat.play.position.fight or sat.play.fight.pending.by_dice
    return not refusal


def any_table(rng, loaded, policy, seed):
    people = [sheet.name for side in loaded.sides for sheet in side.members if rng.random() < 0.4]
    return Sat(loaded, people, policy, rng.choice(("rolled", "shared", "typed")), seed)
