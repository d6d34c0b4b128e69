"""What a member may do, and to whom. Each check gives the rule that stands in the way, or ALLOWED."""

from planner.core.boosts import can_afford, can_find, stat
from planner.core.bounds import is_inside
from planner.core.machine import are_enemies
from planner.core.records import rare_rule, rule
from planner.core.state import FIGHTING, NOBODY, SENSES, WILLPOWER, Bits, MemberId
from planner.rules.mass import ground, state, stats
from planner.rules.mass.state import Action, Deed, Member, Scene

ALLOWED, NO_ACTION_LEFT, IS_HELD, NOT_IN_CELERITY, SPENT, NOT_IN_HAND, NO_SUCH_TARGET, NO_SLOT = range(8)
IS_CHARMED_OR_AFRAID, IS_AWED, HAS_FAILED, OUT_OF_REACH, NEEDS_MANEUVER, NOT_AN_AREA, TOO_FAR = range(8, 15)
NOTHING_TO_DO, NOT_PHYSICAL, NOT_AN_ALLY, CANNOT_STEP_IN, OUT_OF_BOUNDS, PAST_BLOOD_LIMIT = range(15, 21)
IS_HIDDEN, IS_ARMED, IN_FRENZY = range(21, 24)

SPREAD_COVERS = 3
ASSISTS_WITHIN = 5
GUARDS_WITHIN = 2


@rule
def is_able(scene: Scene, member: Member) -> bool:
    """Whether a member is fighting, and is not stunned."""
    return member.body.status == FIGHTING and member.stunned_until < scene.turn


@rule
def may_assist(scene: Scene, member: Member) -> bool:
    """Whether a member's side may use the two assist tactics."""
    return scene.assists >> member.side & 1 == 1


@rule
def slot_limit(category: int) -> int:
    """How many challenges of a category can target one member in a round."""
    return 2 if category == state.PHYSICAL else 1


@rule
def free_slots(member: Member, category: int) -> int:
    """How many more challenges of a category can target this member in this round."""
    return slot_limit(category) - member.now.targeted[category]


@rule
def focus_gives(member: Member, maneuver: Bits) -> bool:
    """Whether a member's focus would pay for a maneuver, which it does once in a fight."""
    strength = (state.DISARM | state.GRAPPLE | state.KNOCK_DOWN | state.PIERCE) * (member.focus == state.STRENGTH)
    dexterity = (state.BURST_OF_SPEED | state.DISARM | state.FIGHTING_BLIND | state.QUICK_DRAW) * (
        member.focus == state.DEXTERITY
    )
    return not member.has_used_focus and maneuver & (strength | dexterity) != 0


@rule
def can_pay_for_maneuver(member: Member, maneuver: Bits, willpower_set_aside: int) -> bool:
    """Whether a member can still take a maneuver in this round, with some Willpower set aside."""
    has_means = member.purse[WILLPOWER] > willpower_set_aside or focus_gives(member, maneuver)
    return has_means and not member.now.has_maneuvered


@rule
def maneuvers_needed(member: Member, action: Action) -> int:
    """Those without which the attack cannot be made."""
    is_blind = member.blind > 0 and stats.is_hostile(action) and not stat(member, member.form.boosts, SENSES)
    return state.FIGHTING_BLIND * is_blind | state.QUICK_DRAW * (action.readiness == state.SHEATHED)


@rule
def is_disarmed(member: Member) -> bool:
    """Whether a member has dropped a weapon."""
    for action in member.actions[: stats.weapon_count(member)]:
        if action.readiness == state.DROPPED:
            return True
    return False


@rule
def is_hidden_from(scene: Scene, member: Member, other: Member) -> bool:
    """Whether `other` is a hidden enemy, whom the member's senses do not find."""
    is_hidden = other.hidden_until >= max(scene.turn, 1) and are_enemies(scene, member.side, other.side)
    return is_hidden and not can_find(member, member.form.boosts, other)


@rule
def is_commanded(scene: Scene, member: Member) -> bool:
    """Whether a member acts for its enemies."""
    return member.commanded_until >= max(scene.turn, 1)


@rule
def bar_on_action(scene: Scene, member: Member, index: int) -> int:
    """What stops a member from using an action now, whatever its target."""
    action = member.actions[index]
    if not member.now.standard:
        return NO_ACTION_LEFT
    if action.category == state.PHYSICAL and member.held_by != NOBODY:
        return IS_HELD
    if action.is_fallback and not is_disarmed(member):
        return IS_ARMED
    if action.is_power and member.form.raging:
        return IN_FRENZY
    if action.category != state.PHYSICAL and scene.phase > 0 and not action.in_celerity:
        return NOT_IN_CELERITY
    if not can_afford(member, action):
        return SPENT
    if action.limited_blood * scene.limits_costs > stats.blood_to_spend(member):
        return PAST_BLOOD_LIMIT
    return NOT_IN_HAND if action.readiness == state.DROPPED else ALLOWED


@rule
def is_its_own_master(scene: Scene, member: Member) -> bool:
    """Whether a member is able, and is neither commanded nor in frenzy, so that it can help another."""
    return is_able(scene, member) and not (member.form.raging or member.fleeing or is_commanded(scene, member))


@rule
def has_majesty(scene: Scene, member: Member) -> bool:
    """Whether a member's Majesty is up."""
    return member.majesty_until >= scene.turn


@rule
def must_face_majesty(scene: Scene, member: Member, target: MemberId) -> bool:
    """Whether a member must win a challenge against this target's Majesty before attacking it."""
    other = scene.members[target]
    is_hostile = has_majesty(scene, other) and are_enemies(scene, member.side, other.side)
    return is_hostile and member.bonds[target].awe == state.UNTESTED


@rule
def bar_on_harming(scene: Scene, member: Member, target: MemberId) -> int:
    """What fear, charm or awe stops a member from harming this target."""
    bond = member.bonds[target]
    if max(bond.fears_until, bond.charmed_until) >= scene.turn:
        return IS_CHARMED_OR_AFRAID
    return IS_AWED if bond.awe == state.AWED else ALLOWED


@rule
def bar_on_target(scene: Scene, who: MemberId, index: int, target: MemberId) -> int:
    """All but the distance. A friendly challenge takes no slot."""
    member, other = scene.members[who], scene.members[target]
    if other.body.status != FIGHTING or target == who:
        return NO_SUCH_TARGET
    if member.actions[index].effect == state.HEAL:
        return ALLOWED if other.side == member.side else NOT_AN_ALLY
    if is_hidden_from(scene, member, other):
        return IS_HIDDEN
    if free_slots(other, member.actions[index].resist) <= 0 and are_enemies(scene, member.side, other.side):
        return NO_SLOT
    return HAS_FAILED if member.bonds[target].failed >> index & 1 else bar_on_harming(scene, member, target)


@rule
def bar_on_assisting_attacker(scene: Scene, who: MemberId, attacker: MemberId, action: Action, target: MemberId) -> int:
    """What stops a member from assisting an ally's attack on a target."""
    helper, ally = scene.members[who], scene.members[attacker]
    if action.category != state.PHYSICAL or not may_assist(scene, helper):
        return NOT_PHYSICAL
    if who == attacker or helper.side != ally.side:
        return NOT_AN_ALLY
    if not (is_its_own_master(scene, helper) and helper.now.standard):
        return NO_ACTION_LEFT
    if helper.held_by != NOBODY:
        return IS_HELD
    if min(ground.distance(helper, ally), ground.distance(helper, scene.members[target])) > ASSISTS_WITHIN:
        return TOO_FAR
    return IS_AWED if must_face_majesty(scene, helper, target) else bar_on_harming(scene, helper, target)


@rule
def _axis_to_guard_from(own: int, ward: MemberId, attacker: MemberId, reach: int) -> tuple[int, bool]:
    low = max(own - ground.STEPS_IN_A_MOVE, ward - GUARDS_WITHIN, attacker - reach)
    high = min(own + ground.STEPS_IN_A_MOVE, ward + GUARDS_WITHIN, attacker + reach)
    return min(max(own, low), high), low <= high


@rule
def square_to_guard_from(helper: Member, ward: Member, attacker: Member, action: Action) -> tuple[int, int, bool]:
    """The nearest square by the ward that the attack can reach, and whether the helper can get there."""
    reach = action.reach + (2 * GUARDS_WITHIN + ground.distance(attacker, ward) if helper.stock else 0)
    x, fits_across = _axis_to_guard_from(helper.x, ward.x, attacker.x, reach)
    y, fits_along = _axis_to_guard_from(helper.y, ward.y, attacker.y, reach)
    return x, y, fits_across and fits_along


@rule
def bar_on_guarding(scene: Scene, who: MemberId, ward: MemberId, category: int) -> int:
    """What stops a member from assisting a ward's defence, whoever attacks."""
    helper = scene.members[who]
    if who == ward or helper.side != scene.members[ward].side or not may_assist(scene, helper):
        return NOT_AN_ALLY
    if not (is_its_own_master(scene, helper) and stats.has_simple(helper)):
        return NO_ACTION_LEFT
    if helper.prone or helper.held_by != NOBODY or not helper.solid:
        return CANNOT_STEP_IN
    if ground.distance(helper, scene.members[ward]) > ground.STEPS_IN_A_MOVE + GUARDS_WITHIN:
        return TOO_FAR
    return ALLOWED if helper.stock or scene.intercept_at_limit or free_slots(helper, category) > 0 else NO_SLOT


@rule
def bar_on_assisting_defender(scene: Scene, who: MemberId, ward: MemberId, attacker: Member, index: int) -> int:
    """What stops a member from shielding a ward against this action of an attacker's."""
    helper, action = scene.members[who], attacker.actions[index]
    if action.category != state.PHYSICAL or not are_enemies(scene, attacker.side, scene.members[ward].side):
        return NOT_PHYSICAL
    bar = bar_on_guarding(scene, who, ward, action.resist)
    if bar:
        return bar
    x, y, fits = square_to_guard_from(helper, scene.members[ward], attacker, action)
    if not fits or ground.feared_near(scene, helper, x, y) != NOBODY:
        return TOO_FAR
    is_no_target = attacker.bonds[who].failed >> index & 1 or bar_on_harming(scene, attacker, who)
    return CANNOT_STEP_IN if is_no_target and not helper.stock else ALLOWED


@rare_rule
def _can_get_maneuvers(scene: Scene, who: MemberId, index: int, target: MemberId) -> bool:
    """One can come from the attacker, and one from a helper who is not a Stock NPC."""
    member = scene.members[who]
    action = member.actions[index]
    needed = maneuvers_needed(member, action)
    missing = int(needed & state.FIGHTING_BLIND != 0) + int(needed & state.QUICK_DRAW != 0)
    missing -= missing > 0 and can_pay_for_maneuver(member, needed, action.cost[WILLPOWER])
    for helper in range(scene.member_count if missing == 1 else 0):
        if not scene.members[helper].stock and not bar_on_assisting_attacker(scene, helper, who, action, target):
            return True
    return missing == 0


@rare_rule
def _bar_on_extra_target(scene: Scene, member: Member, deed: Deed, place: int) -> int:
    target = deed.targets[place]
    for earlier in range(place):
        is_apart = ground.distance(scene.members[target], scene.members[deed.targets[earlier]]) > SPREAD_COVERS
        if is_apart or target == deed.targets[earlier] or not member.actions[deed.action].qualities & state.SPREAD:
            return NOT_AN_AREA
    return IS_AWED if must_face_majesty(scene, member, target) else ALLOWED


@rule
def _bar_on_use(scene: Scene, who: MemberId, deed: Deed) -> int:
    member = scene.members[who]
    action, bar = member.actions[deed.action], bar_on_action(scene, member, deed.action)
    if bar or (deed.count == 0) != stats.has_no_target(action):
        return bar or NO_SUCH_TARGET
    for place in range(deed.count):
        bar = bar_on_target(scene, who, deed.action, deed.targets[place])
        bar = _bar_on_extra_target(scene, member, deed, place) if place and not bar else bar
        if bar or ground.distance(member, scene.members[deed.targets[place]]) > action.reach:
            return bar or OUT_OF_REACH
    needs_one = deed.count > 0 and maneuvers_needed(member, action) != 0
    return NEEDS_MANEUVER if needs_one and not _can_get_maneuvers(scene, who, deed.action, deed.targets[0]) else ALLOWED


@rule
def is_simple(do: int) -> bool:
    """Whether a deed takes the simple action."""
    return state.MOVE <= do <= state.ESCAPE


@rule
def bar_on_deed(scene: Scene, who: MemberId, deed: Deed) -> int:
    """What stops a member from doing a deed now."""
    member, do = scene.members[who], deed.do
    if do == state.HOLD or do == state.USE:
        return _bar_on_use(scene, who, deed) if do == state.USE else ALLOWED
    if not (stats.has_simple(member) if is_simple(do) else member.now.standard > 0):
        return NO_ACTION_LEFT
    if member.form.raging and (do == state.DEFEND or do == state.WITHDRAW):
        return IN_FRENZY
    if do == state.SMOTHER:
        return ALLOWED if member.burning else NOTHING_TO_DO
    if member.held_by != NOBODY and (
        do == state.MOVE or do == state.RUN or do == state.PICK_UP or do == state.WITHDRAW
    ):
        return IS_HELD
    if do == state.MOVE or do == state.RUN:
        if not 0 < ground.steps_to(member, deed.x, deed.y) <= ground.stride(scene, member):
            return TOO_FAR
        if not is_inside(scene.bounds, deed.x, deed.y):
            return OUT_OF_BOUNDS
        return ALLOWED if ground.feared_near(scene, member, deed.x, deed.y) == NOBODY else IS_CHARMED_OR_AFRAID
    if do == state.DRAW or do == state.PICK_UP:
        return (
            ALLOWED
            if member.actions[deed.action].readiness == (state.SHEATHED if do == state.DRAW else state.DROPPED)
            else NOTHING_TO_DO
        )
    if do == state.STAND and deed.count:
        is_a_step = scene.mapped > 0 and member.held_by == NOBODY and ground.steps_to(member, deed.x, deed.y) == 1
        if not (is_a_step and is_inside(scene.bounds, deed.x, deed.y)):
            return TOO_FAR
    is_idle = (do == state.STAND and not member.prone) or (do == state.CLEAR_EYES and not member.blind)
    return NOTHING_TO_DO if is_idle or (do == state.ESCAPE and member.held_by == NOBODY) else ALLOWED


@rule
def has_simple_deed(scene: Scene, member: Member) -> bool:
    """Whether there is anything that the member could do with a simple action of its own."""
    for action in member.actions[: stats.weapon_count(member)]:
        if action.readiness == state.SHEATHED:
            return True
    return scene.mapped > 0 or member.prone > 0 or member.blind > 0 or member.held_by != NOBODY


@rule
def can_burst(scene: Scene, member: Member) -> bool:
    """Whether a member could take a Burst of Speed, and has something to do with it."""
    is_ready = can_pay_for_maneuver(member, state.BURST_OF_SPEED, 0) and stats.has_simple(member)
    return is_ready and has_simple_deed(scene, member) and is_its_own_master(scene, member)
