"""Events and plans, as lines for a person."""

from collections.abc import Iterable, Mapping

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
            show_marks(find_rule_set(event.rules).fight.MARKS)
        case events.End():
            say()
            show_members(event.members)
            say_line(event.type, str(event))
        case _:
            say_line(event.type, f"{event}:" if event.type == "decision" else str(event), getattr(event, "reason", ""))


_HEADINGS = dict.fromkeys(("decision", "round", "slot"), "cyan") | {"roll": "yellow", "out": "bold red"}
_HEADINGS |= dict.fromkeys(("turn", "end", "arrive", "overrule"), "bold")


def say_line(kind: str, text: str, reason: str = "") -> None:
    if kind in ("turn", "end"):
        say()
    is_heading = kind in _HEADINGS and not text.startswith(" ")
    say(f"== {text} ==" if kind == "turn" else text, _HEADINGS.get(kind, ""), indent=0 if is_heading else 2)
    if reason:
        say(reason, "dim", indent=6)


def show_marks(marks: Mapping[str, str]) -> None:
    say("  ".join(f"[{mark}] {kind}" for kind, mark in marks.items()), "dim", indent=2)


def show_members(members: Iterable[MemberView], more: Mapping[str, Iterable[str]] | None = None) -> None:
    """`more` has further notes, by name."""
    rows, last_side = [], ""
    for member in members:
        notes = member.notes if member.status in ("fighting", "waiting") else (member.status,)
        notes += tuple(note for note in (more or {}).get(member.name, ()) if note)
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
