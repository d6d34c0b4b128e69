"""Random orders for side A, and an audit of them from a fight's events. It shares no code with the policies."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import planner
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from tests.support.compiling import compiled_fights, events_of, read_members


def with_any_orders(rng, loaded):
    """Its first two sides, as enemies. An order that conflicts with an earlier one is left out."""
    loaded = replace(loaded, sides=tuple(replace(side, team=None) for side in loaded.sides[:2]))
    # One who is in frenzy takes no orders.
    loaded = replace(loaded, options=loaded.options.model_copy(update={"frenzy": False}))
    own, enemies = (side.members for side in loaded.sides)
    keys = {"temperament": rng.choice(("ruthless", "ruthless", "cautious", "berserk", "protective", "dramatic"))}
    loaded = planner.direct(loaded, "A", **keys, morale=rng.choice((False, False, "shaky")))
    for _ in range(rng.randint(1, 4)):
        member, enemy = rng.choice(own), rng.choice(enemies).name
        deed = rng.choice(("attack", "defend", "withdraw", *[rng.choice(member.usable_actions).name] * 3))
        order = rng.choice(
            [{verb: enemy} for verb in ("never_kill", "never_target", "take_alive", "focus")]
            + [{"protect": member.name}, {"keep_willpower": rng.randint(1, 2)}]
            + [{"member": member.name} | each for each in ({"must": deed}, {"must_not": deed}, {"never_target": enemy})]
        )
        with suppress(planner.AntagonistError):
            loaded = planner.direct(loaded, "A", orders=[order])
    return loaded


def fights_of(loaded, policy, number):
    """Each fight's events and the fight as it ended, with A on this policy and B at random."""
    policies = {"A": policy, "B": "random"}
    agents = Agents(loaded, policies, "")
    compiled = compiled_fights(lay_out(loaded), policies) if agents.policies[0].kernel else None
    for each in range(number):
        fight = lay_out(loaded, 4, each)
        events = list(events_of(fight, compiled, 4, each) if compiled else play_out(fight, agents, False))
        if compiled:
            read_members(fight, compiled)
        yield events, fight


def blows(events):
    """(member, action, target) for each harmful act. A helper has no action."""
    aimed = {}
    for event in events:
        match event.type, vars(event):
            case "spend", _:
                yield event.member, event.action, event.target
            case "attack", {"targets": targets}:
                aimed[event.member] = event
                yield from ((event.member, event.action, target) for target in targets or [None])
            case "challenge", {"purpose": "attack"}:
                yield event.attacker, aimed[event.attacker].action, event.defender
            case "assist_attacker", _:
                yield from ((event.member, None, target) for target in aimed[event.attacker].targets)
            case "attack", _:
                yield event.attacker, event.action, event.target
                yield from [(event.target, event.answer, event.attacker)] * event.merged


def stances(events):
    """(member, "attack", "defend" or "withdraw") for each that is chosen."""
    for event in events:
        match event.type, vars(event):
            case ("declare", {"withdraw": True}) | ("declare" | "act", {"do": "withdraw"}):
                yield event.member, "withdraw"
            case ("declare", {"dodge": True} | {"do": "guard"}) | ("act", {"do": "defend"}):
                yield event.member, "defend"
            case ("declare", {"cap": cap}) if cap:
                yield event.member, "attack"


def _was_killed_by(events, name, own):
    """A boost's end, a mishap or a friend's grenade can kill too."""
    deaths = [event.turn for event in events if event.type == "out" and (event.member, event.status) == (name, "dead")]
    turn = [event for event in events if event.turn in deaths]
    is_other = any(
        (event.type in ("boost_ends", "boost", "mishap") and event.member == name)
        or (event.type == "result" and getattr(event, "loser", None) == name and event.winner not in own)
        for event in turn
    )
    return bool(deaths) and not is_other


def audit(loaded, events, fight):
    """Assert that no order is broken. Returns how many of each kind were checked."""
    side, enemies, seen = loaded.sides[0], {sheet.name for sheet in loaded.sides[1].members}, Counter()
    own = {sheet.name: sheet for sheet in side.members}
    for order in side.direction.orders:
        bound = {order.member} if order.member else set(own)
        struck = [(action, target) for member, action, target in blows(events) if member in bound]
        taken = {stance for member, stance in stances(events) if member in bound}
        has_harmed = bool(enemies & {target for _, target in struck})
        if order.never_kill or order.take_alive:
            assert not _was_killed_by(events, order.never_kill or order.take_alive, own), order
        elif order.never_target:
            assert order.never_target not in {target for _, target in struck}, order
        elif order.keep_willpower:
            for name in bound:
                left = fight.state.scene.members[fight.member_index(name)].purse[0]
                assert left >= min(order.keep_willpower, own[name].purse["willpower"]), order
        elif order.must_not == "attack" or order.must in ("defend", "withdraw"):
            assert not has_harmed, order
            assert not (order.must and "attack" in taken), order
        elif order.must_not == "withdraw":
            assert "withdraw" not in taken, order
        elif order.must == "attack" or order.must_not == "defend":
            can_run_out = any(action.uses or action.cost for action in own[order.member].usable_actions)
            is_barred = any(each.must_not and not each.deed for each in side.direction.orders)
            is_fleeing = side.direction.breaks_at is not None and order.must_not
            assert "defend" not in taken or can_run_out or is_barred or is_fleeing, order
        elif order.must or order.must_not:
            used = {action for action, _ in struck if action}
            assert used <= {order.must} if order.must else order.must_not not in used, (order, used)
        else:
            continue
        seen[order.verb] += 1
    return seen
