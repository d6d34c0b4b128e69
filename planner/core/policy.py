"""What a policy is asked and what it answers, how policies are found, and a user's own policy."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, update_wrapper
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Generic, NamedTuple

from planner.core.events import MemberView
from planner.core.machine import Machine
from planner.core.questions import Asker, Question
from planner.core.state import NOBODY, AnyScene, BaseScene, BaseState, Names
from planner.errors import IllegalChoiceError, find_name

ENTRY_POINT_GROUP = "antagonist.policies"

PERFECT_PLAY = "perfect play"
PROVED_BEST = "proved best"
BEST_FOR_ESTIMATE = "best for an estimate"
BEST_OF_SHORTLIST = "best of a shortlist"
NEARLY_BEST = "nearly the best for an estimate"
BEST_FLOW = "best flow in the tactics graph"
OUT_OF_BUDGET = "legal, but the budget ran out before a proof"
PLAYED_OUT = "best when played out"
QUICK_SEARCH = "quick search"
BY_THE_ODDS = "by the odds"
RULE_OF_THUMB = "rule of thumb"

ANY_PART = ""


@dataclass(frozen=True)
class View:
    """The fight as one side may know it. Changing a view changes nothing."""

    rules: str
    turn: int
    side: str
    members: dict[str, MemberView]
    enemies: tuple[str, ...]
    """The names of the side's enemies who are fighting."""


@dataclass(frozen=True)
class Decision(Generic[AnyScene]):
    """All that a policy is handed: no sealed choice of another side, and no dice."""

    scene: AnyScene
    names: Names
    random_key: int
    viewer: Callable[[AnyScene], View] = field(compare=False)
    interviewer: Callable[[AnyScene, Asker], Any] = field(compare=False)
    imagine: Callable[[AnyScene], tuple[Machine, BaseState]] = field(compare=False)
    """Gives a state to play on from a scene, with nothing in it that is hidden."""
    explain: bool = True
    """False when nobody will read the reasons."""
    wants_orders: bool = False
    """Asks a policy that plans a whole round at once to give all its orders."""
    unplanned: AnyScene | None = None
    """The scene before game plans were written into its briefs, if any were."""
    plan_mixes: Sequence[Any] = ()
    """With that scene: the side's own plan, and the mix that it expects of each other side."""

    def view(self) -> View:
        """The fight by names, as the asked side may know it."""
        return self.viewer(self.scene)

    def interview(self, asker: Asker) -> Any:
        """Put the decision as questions, and give the choice that the answers make."""
        return self.interviewer(self.scene, asker)


class Mixed(NamedTuple):
    chance: float
    choice: Any


@dataclass(frozen=True)
class Alternative:
    """A choice that was played out."""

    says: str
    win: float
    value: float
    """A win is 1, a loss 0, and anything else a half."""
    fights: int
    share: float
    """How often the policy makes it."""
    chosen: bool


@dataclass(frozen=True)
class Advice:
    choice: Any
    status: str = ""
    reasons: Mapping[tuple[str, int], str] = field(default_factory=dict)
    """By the part of the choice that each explains, such as ("spend", 0). NOBODY stands for any number."""
    policy: str = ""
    orders: tuple[Any, ...] | None = None
    mix: tuple[Mixed, ...] = ()
    """All that the choice was drawn from, if the policy mixes and can say."""
    alternatives: tuple[Alternative, ...] = ()

    def reason(self, part: str, index: int) -> str:
        """The reason for one part of the choice, or the nearest general one, or ""."""
        keys = ((part, index), (ANY_PART, index), (part, NOBODY), (ANY_PART, NOBODY))
        return next((self.reasons[key] for key in keys if key in self.reasons), "")

    def notes(self) -> dict[str, Any]:
        """What goes with the choice, as plain data."""
        reasons = [[part, index, reason] for (part, index), reason in self.reasons.items()]
        return {"policy": self.policy, "status": self.status, "reasons": reasons}

    @classmethod
    def from_notes(cls, choice: Any, notes: Mapping[str, Any]) -> "Advice":
        """The advice that `notes` made plain data of, with its choice."""
        reasons = {(part, index): reason for part, index, reason in notes["reasons"]}
        return cls(choice, notes["status"], reasons, notes["policy"])


Decide = Callable[[Decision[Any]], Advice]


@dataclass(frozen=True)
class Kernel:
    """A policy written as a rule, so that it can be compiled."""

    choose: Callable[[Any, Any, Any, int], None]
    """Takes the scene, the choice to fill in, its own `workspace` record and a random key."""
    workspace: type[Any]
    searches: bool = False
    """A search is far slower than a rule of thumb, so its fights are played in smaller chunks."""
    amends: "Kernel | None" = None
    """Another kernel, which fills the choice in first."""
    is_shared: bool = False
    """Whether one workspace serves every side, since nothing that it keeps is true for one side alone."""


@dataclass(frozen=True)
class StudyModel:
    """What the study needs to know of a policy that plays by a game plan."""

    kernel: Kernel
    """Stands in for it in the study's fights."""
    knobs: Callable[[Any, int], Iterable[str]]
    """Takes a scene and a member, and names the knobs that could change how that member plays."""
    work: int
    """The members' turns that a study of 4 v 4 may play, if it has no audit."""
    audited: int
    """Those that it may play if it has one. That takes more where most plans have an answer."""
    haste: float = 0.0
    """The share of those that a study of 4 v 4 goes without, where that does little harm to its play."""
    largest: int = 30
    """The work grows with the members in a fight, up to this many."""
    is_plain: Callable[[Any], bool] = lambda _: False
    """Takes a scene, and says whether it is of the simple kind in which the default plan is close to perfect."""


@dataclass(frozen=True)
class Policy:
    decide: Decide
    kernel: Kernel | None = None
    study_model: StudyModel | None = None
    exact_game: Callable[[Decision[Any], Container[int]], Any] | None = None
    """For `perfect`: gives the fight as an `ExactGame`. It also takes the sides whose play a policy watches."""
    judge: Callable[[Decision[Any], Any, Sequence[int]], Iterable[bool]] | None = None
    """For a model of people. It takes a choice and some members, and says of each telling move whether it was good."""


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def policy_names() -> list[str]:
    """The names of the installed policies, in order."""
    return sorted(_installed())


def find_policy(name: str, rules: str) -> Policy:
    """A fresh instance of the named policy, for a rule set. Raises AntagonistError if there is none."""
    policy: Policy = _installed()[find_name(name, policy_names(), "policy")].load()(rules)
    return policy


Choose = Callable[[Question, View], int | str | None]


class OwnPolicy:
    """Stands where a built-in policy's entry point does."""

    __name__: str
    __qualname__: str

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        update_wrapper(self, choose)

    def __call__(self, rules: str) -> Policy:
        return Policy(self._decide)

    def __reduce__(self) -> str:
        # Other processes find it by its name, as they would a function.
        return self.__qualname__

    def _decide(self, decision: Decision[BaseScene]) -> Advice:
        return Advice(decision.interview(_Answers(self.__name__, self._choose, decision.view())), RULE_OF_THUMB)


def policy(choose: Choose) -> OwnPolicy:
    """Make a policy of a function that takes a Question and a View.

    It returns a number from `question.low` to `question.high`, an option's name, or None for the default.
    """
    return OwnPolicy(choose)


@dataclass(frozen=True)
class _Answers:
    name: str
    choose: Choose
    view: View

    def ask(self, question: Question) -> int:
        answer, names = self.choose(question, self.view), [option.name for option in question.options]
        if answer is None:
            return question.default or 0
        if answer in names:
            return names.index(str(answer))
        if isinstance(answer, int) and question.low <= answer <= question.high:
            return answer
        legal = f"a number from {question.low} to {question.high}" + (f", or one of {names}" if names else "")
        raise IllegalChoiceError(f'The policy {self.name} answered {answer!r} to "{question.text}". It takes {legal}.')
