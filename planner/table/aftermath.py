"""What is taken away from a fight: its members as they now stand, and its log."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from planner.analysis.carrying import carried_keys
from planner.rules import machine, words
from planner.rules.bounds import Corners
from planner.rules.fight import Fight
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario, Side
from planner.rules.sheets import Sheet
from planner.table.odds import Chances
from planner.table.play import Play


def survivors(fight: Fight[Any]) -> Scenario:
    """Everyone who lived, with their wounds and what they have left. A side with none is as it began."""
    scene = fight.state.scene
    sides = _sides_of(
        fight, lambda who: scene.members[who].body.status != machine.DEAD and not machine.is_as_good_as_dead(scene, who)
    )
    lost = words.listed(side.name for side in sides if not side.members)
    said = (
        f"The survivors of {fight.scenario.name}."
        + f" Nobody survived from {lost}, which is here at full strength." * bool(lost)
    )
    whole = (now if now.members else then for now, then in zip(sides, fight.scenario.sides, strict=True))
    return replace(fight.scenario, sides=tuple(whole), description=said, bounds=_bounds_now(fight))


def still_fighting(fight: Fight[Any]) -> Scenario:
    """What is left of a fight that is going on, with its aims and arrivals counted from now."""
    fight.expect_going_on()
    scene, gone = fight.state.scene, max(fight.turn - 1, 0)
    sides = _sides_of(fight, lambda who: machine.is_in_the_fight(scene.members[who].body.status), gone)
    aims = (
        replace(
            side,
            goal=side.goal and max(side.goal - now.progress, 1),
            survive=side.survive and max(side.survive - gone, 1),
        )
        for side, now in zip(sides, scene.sides, strict=True)
    )
    return replace(fight.scenario, sides=tuple(side for side in aims if side.members), bounds=_bounds_now(fight))


def _bounds_now(fight: Fight[Any]) -> Corners | None:
    """Those that were given may have grown, by the Storyteller's rulings."""
    return fight.scenario.bounds and fight.bounds


def _sides_of(fight: Fight[Any], is_kept: Callable[[int], bool], turns_gone: int | None = None) -> list[Side]:
    kept = [who for who in range(len(fight.sheets)) if is_kept(who)]
    names, fresh = {fight.names.members[who].casefold() for who in kept}, lay_out(fight.scenario)
    for who in range(len(fresh.sheets), len(fight.sheets)):
        fresh.enlist(fight.sheets[who], fight.state.scene.members[who].side)
    sheets = {who: _sheet_now(fight, who, fresh.view(who).health, turns_gone) for who in kept}
    for who, sheet in sheets.items():
        if sheet.guards and sheet.guards.casefold() not in names:
            sheets[who] = sheet.model_copy(update={"guards": None})
    return [
        replace(
            side,
            members=tuple(sheets[who] for who in kept if fight.state.scene.members[who].side == index),
            direction=fight.directions[index],
        )
        for index, side in enumerate(fight.scenario.sides)
    ]


def _sheet_now(fight: Fight[Any], who: int, health: int, turns_gone: int | None) -> Sheet:
    sheet, view, keys = fight.sheets[who], fight.view(who), carried_keys(fight, who, health)
    if sheet.arrives > 1:
        keys["arrives"] = 1 if turns_gone is None else max(fight.state.scene.members[who].arrives - turns_gone, 1)
    if sheet.surprised and turns_gone != 0 and view.status != "waiting":
        keys["surprised"] = False
    if view.at or sheet.position:
        keys["at"] = view.at
    changed: Sheet = sheet.model_copy(update=keys)
    return changed


def markdown_log(play: Play, odds: Mapping[int, Chances | None]) -> str:
    """`odds` has those at the start of each turn, as far as they are known."""
    scenario, parts = play.history.scenario, []
    parts += [f"# {_escaped(scenario.name)}", "", f"{scenario.rules.title()} rules, seed {play.history.seed}."]
    for line in (line for step in play.history.head.timeline() for line in step.lines):
        if line.type == "turn":
            chances = odds.get(line.turn)
            parts += ["", f"## {line.text}", "", *([f"Odds: {_escaped(str(chances))}", ""] if chances else [])]
        else:
            reason = f" *{_escaped(line.reason)}*" if line.reason else ""
            parts.append(f"- {_escaped(line.text.strip())}{reason}")
    rows = [(view.side, view.name, view.status, view.track) for view in play.fight.members()]
    return "\n".join(
        [*parts, "", "## Where everyone stands", "", *_table(("Side", "Member", "Status", "Health"), rows), ""]
    )


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [" | ".join(map(_escaped, row)) for row in (headers, *rows)]
    return [f"| {lines[0]} |", "|---" * len(headers) + "|", *(f"| {line} |" for line in lines[1:])]


def _escaped(text: str) -> str:
    """A name stays text, and is never read as Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|#~&]|^[-+=])", r"\\\1", text)
