"""Running a baseline's kernel in plain Python, with one reason for each kind of choice."""

from collections.abc import Mapping

from planner.rules.collective.state import DECLARE, Choice
from planner.rules.policy import RULE_OF_THUMB, Advice, Decision, Kernel, Policy


def baseline(kernel: Kernel, reason_for: Mapping[str, str]) -> Policy:
    mind = kernel.mind()

    def decide(decision: Decision) -> Advice:
        scene, choice = decision.scene, Choice()
        kernel.choose(scene, choice, mind, decision.whim)
        side = scene.sides[scene.ask.side]
        if scene.ask.step == DECLARE:
            parts = [("declare", who) for who in side.roster[: side.count]]
        else:
            parts = [("spend", index) for index in range(choice.spend_count)]
            parts += [("mishap", who) for who in choice.mishaps[: choice.mishap_count]]
        return Advice(choice, RULE_OF_THUMB, {part: reason_for[part[0]] for part in parts})

    return Policy(decide, kernel)
