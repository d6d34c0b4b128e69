"""How much work a study gets, for its depth and the size of its fight."""

from typing import NamedTuple

from planner.core.policy import StudyModel


class Depth(NamedTuple):
    work: float
    """As a share of a full study's."""
    rounds: int
    """The most searches for a reply. With none, it only audits the mixes that it starts from."""
    is_audited: bool = False


FULL, SECOND_LOOK = Depth(1, 16, is_audited=True), Depth(0.35, 4, is_audited=True)
SHORT, GLANCE = Depth(0.14, 2), Depth(0.045, 1)
REMIX, CLOSE_REMIX = Depth(0.3, 0), Depth(1, 0)

# A smaller fight gets the work of one of this size. Work may be stretched, but never past that of the largest.
_SMALL, _STRETCH = 8, 2
# In a fight of up to this size, the search takes this share of the work, and an audit has the rest.
_LARGEST_AUDITED, _BEFORE_AN_AUDIT = 16, 0.3
# A fight that is smaller than `_SMALL` can usually be settled. So it is never hurried, and its audit has this much more
# work for each member short.
_TO_SETTLE, _MOST_TO_SETTLE = 0.5, 2
# More than two sides have this many times the work, or their search would leave too much to the audit.
_AMONG_MANY = 1.5


class Budget(NamedTuple):
    """Work is in members' turns."""

    work: float
    most_work: float
    """For as long as replies plainly gain, since odds that they could move are worth a longer wait."""
    rounds: int
    enough: float | None = None
    """A directed side's search stops at this score."""
    audit: float = 0.0
    """The mixes are then audited, until the work comes to this much in all."""


def budget_for(study_model: StudyModel, depth: Depth, members: int, sides: int) -> Budget:
    """`members` are those still in the fight."""
    size, is_audited = max(members, _SMALL), depth.is_audited and members <= _LARGEST_AUDITED
    audited, pace = study_model.audited * (_AMONG_MANY if sides > 2 else 1), 1 - study_model.haste * (members >= _SMALL)
    each_member = depth.work * (_BEFORE_AN_AUDIT * audited * pace if is_audited else study_model.work) / _SMALL
    work, most = (each_member * min(each, study_model.largest) for each in (size, _STRETCH * size))
    # A larger fight may take longer, so its audit wins back what haste takes.
    audit = is_audited * depth.work * audited * min(pace * size / _SMALL, 1)
    return Budget(work, most, depth.rounds, None, audit * min(1 + _TO_SETTLE * (size - members), _MOST_TO_SETTLE))
