"""Counts over many fights, and how each one ended.

Counts are whole numbers, so the order in which they are added cannot matter.
"""

from planner.core.machine import is_as_good_as_dead, is_cut_off, is_in_the_fight
from planner.core.records import numbers, record, rule
from planner.core.state import DEAD, DOWN, FLED, NOBODY, STALEMATE, WILLPOWER, WIN, BaseScene, MemberRecord
from planner.limits import MAX_MEMBERS, MAX_SIDES, MAX_TURNS

STATUS_COUNT = FLED + 1

# An ending is a row of numbers: these, and then the next ones for each member. A member's LEFT_ON is 0 if it stayed.
OUTCOME, WINNER, TURNS, CUT_OFF, FIRST_MEMBER = range(5)
STATUS, LEFT_ON, LOST, MEMBER_WIDTH = range(4)


@record
class Tally:
    fights: int = 0
    cut_off: int = 0
    rolls: int = 0
    outcomes: list[int] = numbers(STALEMATE + 1)
    team_wins: list[int] = numbers(MAX_SIDES)
    lengths: list[int] = numbers(MAX_TURNS + 1)
    statuses: list[int] = numbers(MAX_MEMBERS * STATUS_COUNT)  # How often each member ended in each status.
    down_and_beaten: list[int] = numbers(MAX_MEMBERS)
    # By side: the fights in which someone was put out, the boxes marked, and the stores spent.
    put_out: list[int] = numbers(MAX_SIDES)
    wounds: list[int] = numbers(MAX_SIDES)
    willpower: list[int] = numbers(MAX_SIDES)
    blood: list[int] = numbers(MAX_SIDES)


@rule
def count_roll(tally: Tally, scene: BaseScene) -> None:
    """Add a pending ask for dice, unless it is a lot, which the table draws by itself."""
    tally.rolls += scene.ask.side != NOBODY


@rule
def count_wear(tally: Tally, member: MemberRecord, wear: tuple[int, int], sign: int) -> None:
    """The sign is -1 as a fight begins and 1 as it ends, which leaves what the fight cost."""
    tally.wounds[member.side] += sign * wear[0]
    tally.willpower[member.side] -= sign * member.purse[WILLPOWER]
    tally.blood[member.side] -= sign * wear[1]


@rule
def count_fight(tally: Tally, scene: BaseScene) -> None:
    """Add a fight that is over to a tally."""
    tally.fights += 1
    tally.cut_off += is_cut_off(scene)
    tally.outcomes[scene.outcome] += 1
    tally.lengths[scene.turn] += 1
    if scene.outcome == WIN:
        tally.team_wins[scene.winner] += 1
    sides_hit = 0
    for who in range(scene.member_count):
        member = scene.members[who]
        tally.statuses[who * STATUS_COUNT + member.body.status] += 1
        tally.down_and_beaten[who] += is_as_good_as_dead(scene, who)
        sides_hit |= (DOWN <= member.body.status <= DEAD) << member.side
    for side in range(scene.side_count):
        tally.put_out[side] += sides_hit >> side & 1


@rule
def ending_width(scene: BaseScene) -> int:
    """The numbers in one row of endings."""
    return int(FIRST_MEMBER + MEMBER_WIDTH * scene.member_count)


@rule
def record_leavers(endings: list[int], row: int, scene: BaseScene, turn: int) -> None:
    """`row` is where this fight's ending starts."""
    for who in range(scene.member_count):
        place = row + FIRST_MEMBER + MEMBER_WIDTH * who + LEFT_ON
        if not endings[place] and not is_in_the_fight(scene.members[who].body.status):
            endings[place] = max(turn, 1)


@rule
def record_ending(endings: list[int], row: int, scene: BaseScene) -> None:
    """Fill in the row of endings that starts at `row`, for a fight that is over."""
    record_leavers(endings, row, scene, scene.turn)
    endings[row + OUTCOME], endings[row + WINNER], endings[row + TURNS] = scene.outcome, scene.winner, scene.turn
    endings[row + CUT_OFF] = is_cut_off(scene)
    for who in range(scene.member_count):
        place, status = row + FIRST_MEMBER + MEMBER_WIDTH * who, scene.members[who].body.status
        endings[place + STATUS] = status
        endings[place + LOST] = status == DEAD or is_as_good_as_dead(scene, who)
