"""Reading the events of compiled fights."""

from dataclasses import is_dataclass

import pytest

from planner.core.state import Entry
from planner.jit.layout import dtype_of
from planner.rules.registry import lay_out, rule_set_names
from planner.sim.compiled import CompiledFights
from planner.sim.fight_queue import NO_ROWS
from planner.sim.one_fight import Agents, play_out

# One worker runs a rule set's compiled tests, so that it is compiled once.
every_compiled_rule_set = pytest.mark.parametrize(
    "rules", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in rule_set_names()]
)


def compiled_fights(fight, policies):
    return CompiledFights(
        fight.MACHINE, fight.state, [each.kernel for each in Agents(fight.scenario, policies, "").policies]
    )


def _without_advice(event):
    advice = ("reason", "policy", "members", *(("status",) if event.type != "out" else ()))
    return {key: said for key, said in event.to_json().items() if key not in advice}


def same_plain_and_compiled(scenarios, policy):
    """Returns the types of event seen. Each kernel has played other fights first, and none may leak into these."""
    kinds = set()
    for loaded in scenarios:
        agents, compiled = Agents(loaded, policy, ""), compiled_fights(lay_out(loaded), policy)
        compiled.tally(9, 2, 100)
        for number in range(2):
            fight = lay_out(loaded, 9, number)
            plain = list(play_out(fight, agents, explain=False))
            logged = events_of(fight, compiled, 9, number)
            assert list(map(_without_advice, logged)) == list(map(_without_advice, plain))
            kinds.update(event.type for event in plain)
    return kinds


def events_of(fight, compiled, seed, number, briefings=NO_ROWS):
    """Play one compiled fight with its log on, and read that as the plain fight's events."""
    dtype = dtype_of(fight.MACHINE.state)
    is_kept = compiled._start.view(dtype)["log"]["kept"]
    is_kept[:] = 1
    compiled.tally(seed, number, 1, briefings)
    is_kept[:] = 0
    log = compiled._own.words.view(dtype)[0]["log"]
    return [fight.event_for(Entry(*entry.item())) for entry in log["entries"][: log["count"]]]


def read_members(fight, compiled):
    """Make the members of a plain fight as the last compiled one left them."""
    packed = compiled._own.words.view(dtype_of(fight.MACHINE.state))[0]["scene"]["members"]
    for who in range(len(fight.sheets)):
        _read_into(fight.state.scene.members[who], packed[who])


def _read_into(record, packed):
    for name in packed.dtype.names:
        value = getattr(record, name)
        if is_dataclass(value):
            _read_into(value, packed[name])
        elif isinstance(value, list) and is_dataclass(value[0]):
            for row, packed_row in zip(value, packed[name], strict=False):
                _read_into(row, packed_row)
        else:
            setattr(record, name, packed[name].tolist())
