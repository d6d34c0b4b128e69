"""Every bundled power does what its file says, and the AI gains by having it."""

import pytest

import planner
from planner.rules.registry import find_rule_set, rule_set_names
from tests.support.powers import WEAPONS, catalogue, fight_of, rounded

# What the narration says when a member with five dots uses each, or what its boost comes to.
EFFECTS = {
    "collective": {
        "Call of the Wild": "next turn",
        "Leashing the Beast": "is routed",
        "Heightened Senses": "+5 Senses, always on",
        "Celerity": "+5 Defense for 1 turn",
        "Command": "is stunned for 1 turn",
        "Mesmerize": "is commanded for 1 turn",
        "Awe": "next turn",
        "Entrancement": "is charmed for 3 turns",
        "Sovereignty": "+5 Defense for the fight, costs 1 Willpower, takes an action",
        "Monstrous Countenance": "is routed",
        "Dread": "next turn",
        "Eye of the Beast": "is charmed for 3 turns",
        "Mortal Fear": " lethal: ",
        "Cloak of Night": "is hidden for 2 turns",
        "Claws of the Wild": "+1 Brawl and aggravated brawl attacks",
        "Shape of the Beast": "lethal brawl attacks",
        "Resilience": "+5 Health",
        "Vigor": "+5 Strength",
        "Grapple and Bite": "is held for 1 turn",
        "Dalu": "+1 Strength and +2 Health",
        "Gauru": "for 3 turns, costs 1 Essence, once a fight",
        "Urshul": "+2 Strength, +2 Dexterity, +3 Health",
        "Urhan": "+2 Dexterity",
    },
    "mass": {
        "Beckoning": " normal: ",
        "Quell the Beast": "is weakened",
        "Heightened Senses": "+5 Senses",
        "Haunting": "is weakened",
        "Total Insanity": "is stunned",
        "Command": "is stunned",
        "Possession": "is turned on its allies",
        "Vanish from the Mind's Eye": "is hidden",
        "Shroud of Night": "is blind",
        "Arms of the Abyss": "is held by User",
        "Dread Gaze": "fears User",
        "Entrancement": "is charmed by User",
        "Majesty": "is wrapped in Majesty",
        "Feral Claws": "aggravated brawl attacks for the fight, costs 1 Blood, takes a simple action",
        "Shape of the Beast": "+2 Brawl and aggravated",
        "Theft of Vitae": "takes 3 Blood from",
        "Cauldron of Blood": "takes 2 aggravated",
        "Hand of Flame": "aggravated brawl attacks for the fight, costs 1 Blood, takes an action",
        "Flame Bolt": "takes 2 aggravated",
        "Pillar of Fire": "takes 2 aggravated",
        "Engulf": "is burning",
        "Firestorm": "takes 2 aggravated",
    },
    "opposed": {
        "Blood Surge": "+2 Pool for 1 turn, costs 1 Rouse",
        "Mend": "+1 Mending for 1 turn, costs 1 Rouse",
        "Quell the Beast": "is stunned for 2 turns",
        "Sense the Unseen": "+5 Senses",
        "Extinguish Vitae": "whose Hunger rises by 1",
        "Theft of Vitae": "User drains",
        "Cauldron of Blood": " lethal",
        "Rapid Reflexes": "+1 Dodge, always on",
        "Fleetness": "+5 Dodge",
        "Compel": "is stunned for 1 turn",
        "Mesmerize": "is turned on its allies",
        "Resilience": "+5 Health, always on",
        "Unswayable Mind": "+5 Resistance",
        "Toughness": "+4 Armor",
        "Valeren": "uses Valeren",
        "Vanish": "is hidden for 2 turns",
        "Lethal Body": "aggravated brawl attacks, always on",
        "Prowess": "+5 Strength",
        "Fist of Caine": "lethal brawl attacks",
        "Daunt": "is weakened for 2 turns",
        "Dread Gaze": "is afraid for 2 turns",
        "Majesty": "is stunned for 3 turns",
        "Feral Weapons": "+1 Brawl and aggravated",
        "Crinos": "+4 Strength, +4 Health and aggravated",
        "Glabro": "+2 Strength",
        "Hispo": "+1 Brawl, +1 Dodge and aggravated",
    },
}
HIDING = {"collective": "Cloak of Night", "mass": "Vanish from the Mind's Eye", "opposed": "Vanish"}


def every_power():
    cases = [
        pytest.param(rules, power, id=f"{rules}-{power.name}", marks=pytest.mark.xdist_group(rules))
        for rules in rule_set_names()
        for power in catalogue(rules)
    ]
    return pytest.mark.parametrize(("rules", "power"), cases)


# Ways to change the fight, since no power suits every one. Each has the user's keys, the enemies' and the side's.
FEEBLE = {"resolve": 1, "composure": 1, "intelligence": 1, "strength": 2, "mental": 2, "social": 2}
GIFTED = {"mental": 8, "social": 8, "generation": 3} | dict.fromkeys(
    ("occult", "empathy", "intimidation", "leadership", "animal_ken"), 5
)
FRAIL = GIFTED | {"brawl": 0, "physical": 3}
SETTINGS = [
    ({}, {}, {}),
    ({"traits": FRAIL}, {"traits": FEEBLE | {"potence": 5, "physical": 3, "melee": 5}}, {"survive": 8}),
    ({"traits": GIFTED}, {}, {}),
    ({"traits": FRAIL}, {"traits": FEEBLE, "health": 5}, {}),
    ({"traits": FRAIL, "alone": True}, {"traits": {"potence": 5, "melee": 4}}, {"survive": 4}),
    ({}, {"traits": FEEBLE}, {}),
    ({}, {"traits": {"fortitude": 3}}, {}),
    ({"traits": {"brawl": 0, "animal_ken": 5, "leadership": 5}}, {"traits": FEEBLE}, {}),
    ({"armed": True}, {"traits": {"weaponry": 5, "melee": 5, "physical": 7}, "health": 12}, {}),
    ({"armed": True, "health": 3}, {}, {}),
    ({"traits": {"brawl": 5, "strength": 5}}, {"traits": FEEBLE}, {}),
    ({}, {}, {"survive": 3}),
    ({"wounds": {"superficial": 5}}, {}, {"survive": 3}),
    ({"alone": True, "traits": {"social": 9, "leadership": 5}}, {}, {"survive": 4}),
    ({"traits": {"brawl": 5, "physical": 7}}, {"traits": {"physical": 4}, "health": 24}, {}),
    (
        {"traits": {"brawl": 5, "physical": 10, "generation": 4, "potence": 2}},
        {"traits": {"physical": 6, "generation": 5}},
        {},
    ),
    (
        {"traits": {"brawl": 5, "strength": 6}, "armed": True},
        {"traits": {"strength": 1, "brawl": 0, "weaponry": 6}},
        {},
    ),
    ({"traits": FRAIL, "alone": True}, {"traits": {"physical": 2, "melee": 5, "potence": 5}}, {"survive": 5}),
    ({"traits": FRAIL}, {"traits": FEEBLE | {"physical": 3, "melee": 5, "potence": 0}}, {}),
]


def changed(rules, sheet, keys):
    model = find_rule_set(rules).sheet
    traits = {
        name: dots for name, dots in keys.get("traits", {}).items() if name in (*model.ATTRIBUTES, *model.OTHER_TRAITS)
    }
    plain = {"health": keys["health"]} if "health" in keys else {}
    plain |= {"wounds": keys["wounds"]} if "wounds" in keys and rules == "opposed" else {}
    plain |= {"actions": [WEAPONS[rules]]} if keys.get("armed") and not sheet.get("actions") else {}
    return sheet | plain | {"traits": sheet["traits"] | traits}


def encounter(rules, power, powers, setting=SETTINGS[0]):
    """Two a side, in which the user has no weapon, and the enemy is of a kind that the power is for."""
    parts = (*power.actions, *power.boosts)
    kind = "mortal" if any(each.get("against") == "the living" for each in parts) else "vampire"
    dots = ({power.discipline: 5} if power.discipline else {}) | power.requires
    own = [rounded(rules, "User", power.kind or "vampire", dots, powers=powers)]
    foes = [rounded(rules, name, kind, actions=[WEAPONS[rules]], powers=[]) for name in ("Foe", "Other")]
    own.append(rounded(rules, "Ally", actions=[WEAPONS[rules]], powers=[]))
    aim, their_aim = {}, {}
    if any("senses" in each.get("adds", ()) for each in parts):
        foes, their_aim = (
            [rounded(rules, "Foe", traits={"obfuscate": 5}, powers=[HIDING[rules]])],
            {"survive": 3 if rules == "opposed" else 6},
        )
        own[0]["actions"] = [WEAPONS[rules] | {"pool": 14}]
    elif any("resistance" in each.get("adds", ()) for each in parts):
        foes[0] |= {"powers": ["Majesty"], "traits": foes[0]["traits"] | {"presence": 5}, "actions": []}
        own[0]["actions"] = [WEAPONS[rules] | {"pool": 9}]
    elif power.name == HIDING[rules]:
        own, aim = own[:1], {"survive": 5 if rules != "opposed" else 3}
    elif power.name in ("Valeren", "Mend"):
        for foe in foes:
            foe["actions"] = [WEAPONS[rules] | {"damage": "superficial"}]
        own[1]["wounds"] = {"superficial": 5}
    elif power.name == "Extinguish Vitae":
        for foe in foes:
            foe |= {"hunger": 4, "powers": ["Blood Surge"], "traits": foe["traits"] | {"blood_potency": 7}}
        own[0]["actions"] = [{"name": "Slap", "pool": 1, "damage": "superficial", "weapon": "brawl"}]
    own[0], foes = changed(rules, own[0], setting[0]), [changed(rules, foe, setting[1]) for foe in foes]
    own = own[:1] if "alone" in setting[0] else own
    return fight_of(rules, {"members": own, **aim, **setting[2]}, {"members": foes, **their_aim}, max_turns=30)


@every_power()
def test_a_power_does_what_it_says(rules, power):
    fight, expected = encounter(rules, power, [power.name]), EFFECTS[rules][power.name]
    assert power.source
    if power.boosts:
        assert expected in fight.sides[0].members[0].all_boosts[0].described
        return
    action = power.actions[0].get("name", power.name)

    @planner.policy
    def insistent(question, view):
        names = [option.name for option in question.options]
        return action if action in names else None

    @planner.policy
    def idle(question, view):
        return next((each.name for each in question.options if each.name in ("Dodge", "Hold", "Nothing", "No")), None)

    fights = (planner.run(fight, seed=seed, policies={"A": insistent, "B": idle}) for seed in range(20))
    assert any(expected in str(event) for events in fights for event in events)


@every_power()
def test_there_is_a_fight_in_which_the_ai_gains_by_a_power(rules, power):
    def gain(setting, fights, seed):
        both = (encounter(rules, power, powers, setting) for powers in ([power.name], []))
        own, without = (planner.simulate(each, fights, seed=seed, jobs=1).sides["A"].value for each in both)
        return own - without

    assert any(gain(setting, 200, 2) > 0.015 and gain(setting, 1000, 1) > 0.03 for setting in SETTINGS)
