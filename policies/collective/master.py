"""`master` in collective combat: it plays out declarations and spends."""

from collections import Counter
from collections.abc import Iterator, Sequence

from planner import words
from planner.core.policy import Decision, Policy
from planner.core.state import NOBODY, MemberId
from planner.rules.collective import state
from planner.rules.collective.state import Choice, Declaration, Scene
from policies.collective.fast import policy as fast
from policies.collective.solver import policy as solver
from policies.common import trial_orders
from policies.common.master import Master, RuleSetHooks, in_words

_STANCES = {state.DODGE: "dodges", state.WITHDRAW: "withdraws", state.IDLE: "cannot act"}


def _trials(scene: Scene) -> Sequence[trial_orders.TrialOrder]:
    if scene.ask.step == state.SPEND:
        return (
            trial_orders.each_target,
            trial_orders.spreading,
            trial_orders.spending_and_saving,
            trial_orders.each_left_alone,
            trial_orders.each_action_unused,
        )
    return (
        trial_orders.all_attacking,
        trial_orders.each_defending,
        trial_orders.spending_and_saving,
        trial_orders.warier_and_bolder,
        trial_orders.each_attacking_alone,
        trial_orders.each_target,
        trial_orders.each_boost,
        trial_orders.each_action,
    )


def _declared(decision: Decision[Scene], who: MemberId, declaration: Declaration) -> str:
    names, action = decision.names, declaration.action
    stores = (("Willpower", declaration.willpower), ("Vitae", declaration.vitae))
    extras = [f"{store} for {state.USE_NAMES[use]}" for store, use in stores if use]
    extras += words.flagged(names.boosts[who], declaration.boosts)
    does = _STANCES[action] if action < 0 else f"takes {names.actions[who][action]}"
    return f"{names.members[who]} {does}" + f" with {words.listed(extras)}" * bool(extras)


def _spent(decision: Decision[Scene], choice: Choice) -> Iterator[str]:
    """Who deals a point makes no difference."""
    names, totals = decision.names, Counter[tuple[str, str]]()
    for spend in choice.spends[: choice.spend_count]:
        target = "" if spend.target == NOBODY else f" on {names.members[spend.target]}"
        totals[target, names.actions[spend.member][spend.action]] += spend.successes
    return (f"{count} for {action}{target}" for (target, action), count in sorted(totals.items()))


def _describe(decision: Decision[Scene], choice: Choice) -> str:
    if decision.scene.ask.step == state.SPEND:
        return "; ".join(_spent(decision, choice)) or "nothing"
    return in_words(decision, choice.declarations, _declared)


def policy() -> Policy:
    """The `master` policy."""
    hooks = RuleSetHooks(_trials, state.DECLARE, _describe, work=300_000, breadth=4)
    return Master(hooks, solver.policy(), fast.policy()).policy
