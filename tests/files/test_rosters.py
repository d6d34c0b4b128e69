import pytest

from planner import ScenarioError
from planner.rules.registry import rule_set_names
from tests.files.exports import ROSTER, Member, as_csv, as_workbook, imported, sheets_of
from tests.support.building import antagonist

HEAD = "name,defense,health"


def test_a_member_a_row():
    (side, _, zoe), (other, count, thug) = sheets_of(as_csv(ROSTER))
    assert (side, zoe.name, zoe.kind, zoe.armor) == ("Party", "Zoë Müller", "vampire", 1)
    assert zoe.traits == {"strength": 3, "stamina": 2, "blood_potency": 1}
    assert (other, count, thug.actions[0].given()) == ("Gang", 2, {"name": "Bat", "pool": 6, "damage": "bashing"})


def test_columns_come_in_any_order():
    assert sheets_of(as_csv(row[::-1] for row in ROSTER)) == sheets_of(as_csv(ROSTER))


def test_more_attacks_are_numbered_and_take_any_key_of_an_action():
    roster = f"{HEAD},pool 2,Attack 2,effect2,Attack 2 Needs,pool,damage\nAda,2,7,5,Glare,stun,2,4,lethal\n"
    assert [action["does"] for action in Member(roster)["actions"]] == ["lethal", "stun at 2"]
    assert Member(roster).pools == {"Attack": 4, "Glare": 5}


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("weak to", '"Fire, silver"', "weak_to", ("fire", "silver")),
        ("wounds", "2 lethal; Bashing: 1", "wounds", {"lethal": 2, "bashing": 1}),
        ("Lethal wounds", "2", "wounds", {"lethal": 2}),
        ("resources.essence", "7", "resources", {"essence": 7}),
        ("surprised", "X", "surprised", True),
        ("surprised", "No", "surprised", False),
        ("Notes", '"Tall,\nand thin"', "description", "Tall, and thin"),
        ("STR", "4", "traits", {"strength": 4}),
        ("Comp", "4", "traits", {"composure": 4}),
        ("Disciplines", '"Vigor 2, 1 Celerity; Majesty ●●●"', "traits", {"vigor": 2, "celerity": 1, "majesty": 3}),
        ("armor", "-", "armor", 0),
        ("use", "bouncer", "willpower", None),
    ],
)
def test_any_key_of_a_member_is_a_column(heading, cell, key, value):
    assert getattr(Member(f"{HEAD},{heading}\nAda,2,7,{cell}\n").sheet, key) == value


def test_what_a_list_of_ratings_does_not_rate_is_named():
    member = Member(f"{HEAD},Skills,Disciplines\nAda,2,7,Melee 3 (Knives); Juggling 2,Vigor; Resilience 1\n")
    assert member.sheet.traits == {"weaponry": 3, "resilience": 1}
    assert member.report.left_out == [f'row 2 "Ada": {each}' for each in ("Knives", "Juggling 2", "Vigor")]
    assert "each is a mortal, unless a column gives its kind" in member.report.assumed
    with pytest.raises(ScenarioError, match="another in a list"):
        imported(f"{HEAD},Brawl,Skills\nAda,2,7,2,Brawl 3\n")


def test_a_cell_may_be_written_as_in_a_scenario():
    roster = 'name\tdefense\thealth\tboosts\nAda\t2\t7\t{ name = "Hide", adds = { armor = 2 } }\n'
    assert Member(roster).boosts == {"Hide": {"armor": 2}}


def test_a_column_that_a_pool_names_is_a_trait():
    roster = f"{HEAD},Hexcraft,pool,damage\nAda,2,7,4,hexcraft + 1,lethal\nBo,2,7,1,3,lethal\n"
    assert [sheet.traits for _, _, sheet in sheets_of(roster)] == [{"hexcraft": 4}, {}]


def test_a_decimal_comma_and_a_position():
    sheet = Member('name;health;dodge;speed;at\nAda;5;3;12,5;"1,5; -2"\n', "opposed").sheet
    assert (sheet.speed, sheet.at) == (12.5, (1.5, -2))


def test_dodge_is_the_skill_beside_attributes_and_otherwise_the_pool():
    first, second = (sheet for _, _, sheet in sheets_of("name,physical,dodge\nAda,5,2\nBo,,6\n", "mass"))
    assert (first.traits["dodge"], first.dodge, second.traits, second.dodge) == (2, None, {}, 6)


def test_what_is_passed_over_is_said():
    member = Member(f"{HEAD},Player name,Concept,#helth\nAda,2,7,Sam,7,1\n# Bo,2,7\n")
    assert member.left_out == "rows that start with #: 3\ncolumns: Player name, Concept, #helth"
    assert "other sheets: Sheet" in Member(as_workbook([["Notes"]], ROSTER)).left_out


def test_the_rules_are_those_that_it_suits():
    assert imported("name,physical,celerity\nAda,5,2\n").rules == "mass"
    both = imported("name,stamina,dexterity,wits,composure\nAda,2,2,2,2\n")
    assert (both.rules, both.reports[0].assumed) == ("collective", ["collective rules, though it suits opposed too"])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"{HEAD}\nAda,2,7\nada,2,7\n", 'row 3 "ada", name: more than one member has this name: see row 2'),
        (f"{HEAD},strenght\nAda,2,7,3\n", 'column "strenght": unknown column. Did you mean "strength"?'),
        (f"{HEAD},atack 2\nAda,2,7,Bat\n", 'Did you mean "attack 2"?'),
        (f"{HEAD},Initiat\nAda,2,7,3\n", 'Did you mean "initiative"?'),
        ("name,defense,stamina,Max health\nAda,2,2,9\n", 'Did you mean "health"?'),
        (f"{HEAD},physical\nAda,2,7,3\n", "belongs to mass rules"),
        (f"{HEAD},Defence\nAda,2,7,3\n", 'repeats "defense"'),
        (f"{HEAD},side\nAda,2,7,Party\nBo,2,7,\n", 'row 3 "Bo", side: is empty'),
        (f"{HEAD}\nAda,2,seven\n", 'row 2 "Ada", health: must be a whole number, not "seven"'),
        (f'{HEAD}\nAda,2,"1,000"\n', "must be a whole number"),
        (f"{HEAD}\nAda,●○●,7\n", "must be a whole number"),
        (f"{HEAD}\nAda,2,7,9\n", "more cells than there are headings"),
        (f"{HEAD}\nThe gang\n", "has only a name"),
        (f"{HEAD}\nAda,2,7\nTotal,2,7\n", "seems to be a sum"),
        (f"{HEAD}\n,2,7\n", "row 2, name: is missing"),
        (f"{HEAD},wounds\nAda,2,7,3\n", "one name and one number"),
        (f"{HEAD},wounds,wounds lethal\nAda,2,7,1 lethal,2\n", "in one cell and in columns"),
        (f'{HEAD},notes\nAda,2,7,"tall\nBo,2,7,\n', "quotation mark"),
        (f"{HEAD},armor\nAda,2,7,1\nBo,2,7", "cut short in row 3"),
        (f"{HEAD}\n", "no members"),
        ("name,Ada,Bo\nhealth,7,8\n", "a member a row"),
        (as_workbook([["name", "defense", "health", "armor"], ["Ada", 2, 7, "=1+1"]]), 'not "=1+1"'),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "workbook",
)
def test_what_is_ambiguous_or_wrong_is_named(content, said):
    with pytest.raises(ScenarioError) as caught:
        imported(content, "collective")
    assert said in str(caught.value)


@pytest.mark.parametrize("rules", rule_set_names())
def test_a_new_roster_is_the_same_whole_fight_in_every_form(tmp_path, rules):
    printed = sheets_of(antagonist("new", "--roster", "--rules", rules).out)
    for name in ("r.csv", "r.tsv", "r.xlsx"):
        assert antagonist("new", "--roster", tmp_path / name, "--rules", rules).code == 0
        assert sheets_of((tmp_path / name).read_bytes()) == printed
    (tmp_path / "fight.toml").write_text(antagonist("import", tmp_path / "r.xlsx").out)
    assert f"({rules} rules)" in antagonist("check", tmp_path / "fight.toml").out
    assert antagonist("new", "--roster", tmp_path / "r.csv").code == 2
