"""Events and plans, as lines for a person."""

from collections.abc import Iterable

from planner.cli.output import provenance, say, table
from planner.rules import events, words
from planner.rules.events import Event, MemberView
from planner.rules.plans import Plan
from planner.rules.rule_set import find_rule_set


def narrate(event: Event) -> None:
    match event:
        case events.Start():
            say(str(event), "bold")
            provenance(event.seed, event.policies, event.options, event.version)
            say()
            show_members(event.members)
            marks = find_rule_set(event.rules).fight.MARKS
            say("  ".join(f"[{mark}] {kind}" for kind, mark in marks.items()), "dim", indent=2)
        case events.TurnBegins():
            say()
            say(f"== {event} ==", "bold")
        case events.Decided():
            say(f"{event}:", "cyan")
        case events.End():
            say()
            show_members(event.members)
            say()
            say(str(event), "bold")
        case _:
            is_heading = event.type in _STYLES and not str(event).startswith(" ")
            say(str(event), _STYLES.get(event.type, ""), indent=0 if is_heading else 2)
            if reason := getattr(event, "reason", ""):
                say(reason, "dim", indent=6)


_STYLES = {"round": "cyan", "slot": "cyan", "roll": "yellow", "out": "bold red", "arrive": "bold", "overrule": "bold"}


def show_members(members: Iterable[MemberView]) -> None:
    rows, last_side = [], ""
    for member in members:
        notes = member.notes if member.status in ("fighting", "waiting") else (member.status,)
        rows.append((member.side if member.side != last_side else "", member.name, member.track, ", ".join(notes)))
        last_side = member.side
    table(("Side", "Member", "Health", "Notes"), rows, show_header=False)


def show_plan(plan: Plan, successes: int | None) -> None:
    say(plan.scenario, "bold")
    for event in plan.events:
        narrate(event)
    left = (successes or 0) - sum(spend.successes for spend in plan.spend or ())
    if left:
        say(f"{words.successes(left)} left over: no open action gains anything from more.")
    say()
    provenance(plan.seed, plan.policies, plan.options, plan.version)
