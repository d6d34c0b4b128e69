"""The kinds of play, which say how well a party plays, and the policy that stands for each."""

from dataclasses import replace

from planner.analysis.planning.party import party_sides
from planner.core.state import USUAL_SKILL
from planner.errors import find_name
from planner.model.scenario import Scenario, direct_side

EXPERT, TYPICAL, CASUAL = PLAYS = ("expert", "typical", "casual")
POLICY_FOR = {TYPICAL: "typical", CASUAL: "weakest"}
"""Any other policy is expert play."""
USUAL_POLICY = "fast"


def read_play(play: str | None, skill: float | None) -> str | None:
    """The kind of play that was asked for, if any. A skill asks for typical play."""
    return find_name(play, PLAYS, "kind of play") if play else None if skill is None else TYPICAL


def played_as(scenario: Scenario, play: str | None, skill: float | None) -> Scenario:
    """With the party's policy and skill set, if those are asked for."""
    if not (play := read_play(play, skill)):
        return scenario
    party, policy = party_sides(scenario), POLICY_FOR.get(play, USUAL_POLICY)
    sides = (replace(side, policy=policy) if side in party else side for side in scenario.sides)
    return with_skill(replace(scenario, sides=tuple(sides)), skill)


def with_skill(scenario: Scenario, skill: float | None) -> Scenario:
    """With the party's skill set, if one is given. Raises AntagonistError if it is out of range."""
    for side in party_sides(scenario) if skill is not None else ():
        scenario = direct_side(scenario, scenario.side_index(side.name), skill=skill)
    return scenario


def skill_in(scenario: Scenario) -> float:
    """The party's, for typical play."""
    skill = party_sides(scenario)[0].direction.skill
    return USUAL_SKILL if skill is None else skill
