"""Running a baseline's kernel in plain Python, with one reason for each step."""

from collections.abc import Callable

from planner.rules.mass.state import STEP_NAMES, Choice
from planner.rules.policy import RULE_OF_THUMB, Advice, Decision, Kernel, Policy


def baseline(kernel: Kernel, reason_for: Callable[[str], str]) -> Policy:
    mind = kernel.mind()

    def decide(decision: Decision) -> Advice:
        scene, choice = decision.scene, Choice()
        kernel.choose(scene, choice, mind, decision.whim)
        step, side = STEP_NAMES[scene.ask.step], scene.sides[scene.ask.side]
        return Advice(choice, RULE_OF_THUMB, {(step, who): reason_for(step) for who in side.roster[: side.count]})

    return Policy(decide, kernel)
