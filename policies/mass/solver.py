"""`solver`: plans the side's whole round again whenever one of its members is up, and reacts by the odds."""

from planner.rules.machine import NOBODY
from planner.rules.mass import attacking, deeds, permits
from planner.rules.mass.state import ACT, ASSIST_ATTACKER, PRESS, Choice, Scene
from planner.rules.policy import Advice, Decision, Policy
from policies.mass import carrying_out, fast
from policies.mass.appraisal import appraise
from policies.mass.options import Option
from policies.mass.orders import Orders
from policies.mass.reasons import Reasons
from policies.mass.round_model import RoundPlan
from policies.mass.round_search import Budget, plan_round
from policies.mass.round_tables import RoundTables


class Solver:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.mind = budget, fast.Mind()
        self.plan, self.status = RoundPlan({}, {}), ""

    def decide(self, decision: Decision) -> Advice:
        scene, choice = decision.scene, Choice()
        if scene.ask.step == ACT and scene.members[scene.ask.member].now.standard:
            return self._act(decision)
        if scene.ask.step in (ASSIST_ATTACKER, PRESS) and self._follow_the_plan(scene, choice):
            reasons = Reasons(scene, decision.names, self.mind.appraisal).of(choice, Option())
            return Advice(choice, self.status, reasons)
        return fast.decide(decision, self.mind)

    def _act(self, decision: Decision) -> Advice:
        scene, choice, who = decision.scene, Choice(), decision.scene.ask.member
        appraise(scene, self.mind.appraisal, False)
        tables = RoundTables(scene, self.mind.appraisal)
        self.plan, self.status = plan_round(tables, self.budget)
        option = self.plan.moves[who].option if who in self.plan.moves else Option(who)
        helped = [attacker for attacker, helper in self.plan.helpers.items() if helper == who]
        if not helped:
            carrying_out.carry_out(scene, self.mind.appraisal, self.mind.scales, option, choice.deed, False)
        reasons = Reasons(scene, decision.names, self.mind.appraisal).of(choice, option)
        if helped:
            reasons["act", who] = f"The action is kept to assist {decision.names.members[helped[0]]}."
        orders = Orders(tables, decision.names, self.plan).all() if decision.wants_orders else None
        return Advice(choice, self.status, reasons, orders=orders)

    def _follow_the_plan(self, scene: Scene, choice: Choice) -> bool:
        """Give the planned help or maneuver. False if the attack is no longer the one that was planned."""
        attack, move = scene.attack, self.plan.moves.get(scene.attack.attacker)
        if move is None or (move.option.action, move.option.target) != (attack.action, attack.targets[0]):
            return False
        option, addable = move.option, attacking.maneuvers_to_add(scene)
        if scene.ask.step == PRESS:
            choice.maneuver, attacker = option.own, scene.members[attack.attacker]
            can_pay = not option.own or (option.own & addable and permits.can_pay_for_maneuver(attacker, option.own, 0))
            return (
                bool(can_pay)
                and not attacking.is_intercepted(scene)
                and not attacking.maneuvers_lacking(scene) & ~option.own
            )
        helper = self.plan.helpers.get(attack.attacker, NOBODY)
        if helper == NOBODY:
            return True
        deeds.add_offer(choice, helper, NOBODY, max(option.help, 0))
        is_barred = attacking.bar_on_helping(scene, helper)
        return not is_barred and not max(option.help, 0) & ~addable


def policy() -> Policy:
    return Policy(Solver(Budget()).decide, student=fast.STUDENT)
