"""An opposed combat side's choice, member by member."""

from planner.rules.opposed import intents, permits, state
from planner.rules.opposed.state import Choice, Declaration, Deed, Member, Scene
from planner.rules.policy import Advice, Decide
from planner.rules.records import copied
from planner.rules.steering import Fixed, Steering


class OpposedSteering(Steering):
    scene: Scene

    def around(self, fixed: Fixed, decide: Decide) -> Advice:
        if not fixed or self.scene.ask.step != state.DECLARE:
            return super().around(fixed, decide)
        return self._declare_around(fixed, decide, _pin)

    def targets(self, choice: Choice, who: int) -> list[int]:
        deeds = [choice.reaction] if self.scene.ask.step == state.REACT else []
        if self.scene.ask.step == state.DECLARE:
            declaration = choice.declarations[self.roster.index(who)]
            deeds = [declaration.first, *([] if intents.takes_both(declaration.first.do) else [declaration.second])]
        aimed = (target for deed in deeds for target in intents.targets_of(deed))
        return [target for target in aimed if permits.is_foe(self.scene, self.scene.members[who], target)]

    def stand_down(self, choice: Choice, who: int) -> Choice:
        do = state.HOLD if permits.is_caught_unawares(self.scene, self.scene.members[who]) else state.GUARD
        return Choice(0, Deed(state.GUARD), [Declaration(Deed(do), Deed(do)) for _ in self.roster])

    def hint(self, choice: Choice) -> str:
        return "Spend the Willpower." if choice.willpower else "Keep the Willpower."


def _pin(member: Member, declaration: Declaration) -> None:
    member.pinned, member.declared = 1, copied(declaration)
