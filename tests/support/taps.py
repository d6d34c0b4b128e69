"""Counting the taps that the same two turns take, a question at a time and on the page's screens."""

import random
from itertools import pairwise
from typing import NamedTuple
from unittest.mock import patch

from planner.table import answering, commands
from planner.table.prompts import MOST_BUTTONS, prompt_for_storyteller
from tests.support.table import Sat

TURNS = 2
FIGHTS = {"elder-and-bodyguards": "typed", "car-park-gunfight": "rolled"}
# How often players who spend take what is offered.
_EAGERNESS = {"retest": 0.5, "blood": 0.5, "raise": 0.25, "shield": 0.25, "assist": 0.2, "maneuver": 0.2}


class Given(NamedTuple):
    question: object
    value: int
    choice: int
    """The same for the answers that make up one choice."""


def _wanted(question, chance, spends):
    """The default action, on a target of the players' own choosing. Throws are at random."""
    if question.default is None:
        return chance.randint(question.low, question.high)
    if question.topic == "target":
        near = [place for place, each in enumerate(question.options) if not each.is_unlikely]
        return min(near, key=lambda place: question.options[place].name, default=question.default)
    if question.topic == "willpower":
        return question.eager if question.could_matter and chance.random() < 0.5 * spends else question.free
    if question.free is not None:
        return question.high if chance.random() < spends * _EAGERNESS.get(question.topic, 0) else question.free
    return question.default


def _goes_on(sat):
    return sat.question and sat.play.fight.turn <= TURNS


def question_by_question(loaded, dice, seed, policy, spends):
    """The table, with every legal question asked, and the answers that it got."""
    sat, chance, given = Sat(loaded, policy=policy, dice=dice, seed=seed), random.Random(seed), []
    if "willpower" in sat.play.fight.INTERVIEW.STANDING:
        sat.do(commands.Standing(answers={"willpower": "every"}))
    while _goes_on(sat):
        given.append(Given(sat.question, _wanted(sat.question, chance, spends), sat.play.position.public))
        sat.do(commands.Answer(values=[given[-1].value]))
    return sat, given


def taps_one_at_a_time(given):
    """One each, but the default action shares a tap with its target, and one tap takes a choice's last defaults."""
    taps = 0
    for choice in dict.fromkeys(each.choice for each in given):
        own = [each for each in given if each.choice == choice]
        count = max((place + 1 for place, each in enumerate(own) if each.value != each.question.default), default=0)
        shared = sum(
            (one.question.topic, two.question.topic, one.value) == ("action", "target", one.question.default)
            for one, two in pairwise(own[:count])
        )
        taps += count - shared + (count < len(own))
    return taps


def by_screens(loaded, dice, seed, policy, given):
    """The table after the same answers have been given on the page's screens, and the taps that it took."""
    sat, taps = Sat(loaded, policy=policy, dice=dice, seed=seed), 0
    left = [each for each in given if each.question.could_matter]
    while _goes_on(sat):
        prompt = prompt_for_storyteller(sat.play, ())
        if prompt.parts:
            own = [each for each in left if each.choice == left[0].choice]
            taps, left = taps + _fill_in(sat, own), left[len(own) :]
            continue
        own = [each for each in left if each.choice == left[0].choice]
        if (target := _token_for(own)) and not prompt.offers:
            sat.do(commands.Point(member=prompt.question.member, target=target))
            taps, left = taps + 1, left[len(own) :]
            continue
        values = [each.value for each in left]
        shown = [pick for row in (*prompt.offers, *prompt.rows) for pick in row.picks]
        fitting = [each for each in (*shown, *prompt.folded) if each.path.values == values[: len(each.path.values)]]
        pick = max(fitting, key=lambda each: len(each.path.values))
        # A tap stops short at a question that was not foreseen.
        with patch("planner.table.table.answering", wraps=answering) as taken:
            sat.table.do(commands.Answer(values=pick.path.values, expects=pick.path.expects))
        sat.catch_up()
        taps, left = taps + 1 + (pick not in shown), left[taken.answer.call_count :]
    return sat, taps


def _token_for(own):
    """That of the member toward whom the default action moves. It is out of reach, so a tap on it means that."""
    if [each.question.topic for each in own] == ["action", "move"] and own[0].value == own[0].question.default:
        return next(iter(own[1].question.options[own[1].value].aims), None)
    return None


def _fill_in(sat, given):
    """A button or a token is one tap, and a menu two. It takes another to choose for a member out of turn."""
    taps, selected = 1, 0
    members = [part.member for part in prompt_for_storyteller(sat.play, ()).parts]
    targets = {each.question.options[each.value].name for each in given if each.question.topic == "target"}
    if len(targets) == 1:
        sat.do(commands.Point(member=members[0], others=members[1:], target=targets.pop()))
        taps, selected = taps + 2, 1
    for place, member in enumerate(members):
        own, has_pointed = [each for each in given if each.question.member == member], False
        while wrong := _first_wrong(prompt_for_storyteller(sat.play, ()).parts[place].asked, own):
            field, value = wrong
            if field.question.topic == "target" and not has_pointed:
                sat.do(commands.Point(member=member, target=field.question.options[value].name))
                taps, selected, has_pointed = taps + 1 + (selected != place), place + 1, True
            else:
                sat.do(commands.Draft(member=member, key=field.key, value=value))
                taps, selected = taps + 1 + (len(field.question.options) > MOST_BUTTONS), place
    sat.do(commands.Usual(members=members))
    return taps


def _first_wrong(asked, given):
    return next(((a, g.value) for a, g in zip(asked, given, strict=False) if a.answer != g.value), None)
