"""Reading a ready party, or one of the user's own, by its name."""

from planner.errors import find_name
from planner.files.library import known_parties
from planner.files.scenarios import read_party
from planner.files.tables import Place
from planner.model.scenario import Side
from planner.rules.registry import find_rule_set


def load_party(rules: str, name: str) -> Side:
    """A saved or ready party as a side. Raises AntagonistError if it is missing or has problems."""
    parties, place = known_parties(rules), Place("", [])
    return place.checked(read_party(parties[find_name(name, parties, "party")], find_rule_set(rules), place))
