"""A scenario that is being put together in the form. The page holds it, and it need not be valid yet."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from planner.errors import AntagonistError, ScenarioError
from planner.files.members import read_entries, with_free_names
from planner.files.parties import load_party
from planner.files.scenarios import scenario_from
from planner.rules import limits
from planner.rules.rule_set import find_rule_set
from planner.rules.scenario import Scenario, Side
from planner.table.position import PERSON, Dice
from planner.table.shelf import Seating

Text = Annotated[str, Field(max_length=200)]
_SIDES_APART = 10
_MEMBERS_APART = 2


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DraftMember(_Part):
    sheet: dict[str, Any]
    run_by: Literal["side", "person", "ai"] = "side"


class DraftSide(_Part):
    name: Text
    run_by: Text = "solver"
    players: bool = False
    team: Text | None = None
    goal: int | None = None
    survive: int | None = None
    members: list[DraftMember] = Field(default_factory=list, max_length=limits.MAX_MEMBERS)

    @classmethod
    def of(cls, side: Side, is_persons: bool) -> "DraftSide":
        members = [DraftMember(sheet=sheet.given()) for sheet in side.members]
        run_by = PERSON if is_persons else side.policy or "solver"
        return cls(
            name=side.name,
            run_by=run_by,
            players=side.players,
            team=side.team,
            goal=side.goal,
            survive=side.survive,
            members=members,
        )

    def written(self) -> dict[str, Any]:
        keys = {
            key: value
            for key, value in self.model_dump(exclude={"run_by", "members"}).items()
            if value or key == "name"
        }
        policy = {} if self.run_by == PERSON else {"policy": self.run_by}
        return keys | policy | {"members": [member.sheet for member in self.members]}


class Edit(_Part):
    do: Literal["add_side", "remove_side", "add", "remove", "party", "positions"]
    side: int = Field(0, ge=0)
    member: int = Field(0, ge=0)
    name: Text = ""
    count: int = 1


class Draft(_Part):
    name: Text
    rules: Text
    description: str = ""
    options: dict[str, Any] = Field(default_factory=dict)
    sides: list[DraftSide] = Field(max_length=limits.MAX_SIDES)
    dice: Dice = "rolled"
    seed: int | None = None

    @classmethod
    def of(cls, scenario: Scenario) -> "Draft":
        has_players = any(side.players for side in scenario.sides)
        sides = [DraftSide.of(side, side.players or not (has_players or n)) for n, side in enumerate(scenario.sides)]
        options = scenario.options.given()
        return cls(
            name=scenario.name, rules=scenario.rules, description=scenario.description, options=options, sides=sides
        )

    @classmethod
    def blank(cls, rules: str) -> "Draft":
        sides = [DraftSide(name="Party", run_by=PERSON, players=True), DraftSide(name="Enemies")]
        return cls(name="New fight", rules=find_rule_set(rules).name, sides=sides)

    @property
    def can_be_mapped(self) -> bool:
        return "at" in find_rule_set(self.rules).sheet.model_fields

    @property
    def is_mapped(self) -> bool:
        return any("at" in member.sheet for side in self.sides for member in side.members)

    def scenario(self) -> Scenario:
        if empty := [f"{side.name} has nobody yet. Add a member." for side in self.sides if not side.members]:
            raise ScenarioError(empty)
        head = self.model_dump(include={"name", "rules", "description", "options"})
        return scenario_from(head | {"sides": [side.written() for side in self.sides]}, "")

    def side(self, index: int) -> Side:
        """One side by itself, which can be whole while the rest is not."""
        own = self._side_at(index)
        if not own.members:
            raise ScenarioError([f"{own.name} has nobody yet."])
        sheets = read_entries((member.sheet for member in own.members), self.rules)
        return Side(own.name.strip() or "Party", tuple(sheets))

    def seating(self, scenario: Scenario) -> Seating:
        people = [
            sheet.name
            for draft, side in zip(self.sides, scenario.sides, strict=True)
            for member, sheet in zip(draft.members, side.members, strict=False)
            if member.run_by == PERSON or (member.run_by == "side" and draft.run_by == PERSON)
        ]
        return Seating(people, {}, self.dice)

    def apply(self, edit: Edit) -> None:
        is_mapped = self.is_mapped
        match edit.do:
            case "add_side" if len(self.sides) >= limits.MAX_SIDES:
                raise AntagonistError(f"A fight has at most {limits.MAX_SIDES} sides.")
            case "add_side":
                self.sides.append(DraftSide(name=f"Side {len(self.sides) + 1}"))
            case "remove_side":
                self.sides.remove(self._side_at(edit.side))
            case "remove":
                self._remove(self._side_at(edit.side), edit.member)
            case "add":
                self._add(self._side_at(edit.side), edit.name, edit.count)
            case "party":
                side, party = self._side_at(edit.side), load_party(self.rules, edit.name)
                side.name, side.members = party.name, DraftSide.of(replace(party, policy=None), False).members
                for member in side.members:
                    member.sheet.pop("at", None)
            case "positions":
                is_mapped = self.can_be_mapped and not is_mapped
        self._set_positions(is_mapped)

    def _side_at(self, index: int) -> DraftSide:
        if index >= len(self.sides):
            raise AntagonistError("There is no such side.")
        return self.sides[index]

    def _add(self, side: DraftSide, block: str, count: int) -> None:
        names = [str(member.sheet.get("name")) for each in self.sides for member in each.members]
        sheets = read_entries([{"use": block, "count": count}], self.rules)
        if len(names) + len(sheets) > limits.MAX_MEMBERS:
            raise AntagonistError(f"A fight holds at most {limits.MAX_MEMBERS} members.")
        side.members += [DraftMember(sheet=sheet.given()) for sheet in with_free_names(sheets, names)]

    @staticmethod
    def _remove(side: DraftSide, index: int) -> None:
        gone = [member.sheet.get("name") for member in side.members[index : index + 1]]
        del side.members[index : index + 1]
        for member in (member for member in side.members if member.sheet.get("guards", "") in gone):
            member.sheet.pop("guards", None)

    def _set_positions(self, is_mapped: bool) -> None:
        """Those who have none line up behind the rest of their side."""
        for index, side in enumerate(self.sides):
            x, y = _SIDES_APART * index, -_MEMBERS_APART
            for sheet in (member.sheet for member in side.members):
                if not is_mapped:
                    sheet.pop("at", None)
                    continue
                match sheet.setdefault("at", [x, y + _MEMBERS_APART]):
                    case [int() | float() as across, int() | float() as along]:
                        x, y = round(across), round(along)
