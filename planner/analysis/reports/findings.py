"""The reports of `balance` and `compare`."""

from collections.abc import Iterator, Sequence

from planner.analysis.planning.balance import SAFER
from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.results import Balance, Build, Comparison, Gap, Offer
from planner.analysis.planning.rosters import ORIGINAL
from planner.analysis.planning.samples import PartyOdds
from planner.analysis.planning.targets import target_in_words
from planner.analysis.reports.fights import by_play
from planner.analysis.reports.parts import Cell, Report, Section, basis_of, death_of, put_out_of, win_of
from planner.files.library import file_stem
from planner.words import listed, percent

_FIGURES = (*(f"{play.title()} wins" for play in PLAYS), "Someone is out", "Loses a character", "Turns")
_MISSES = {"win": "odds", "max_death": "risk", "turns": "length", "stalemate": "stalemates"}


def balance_report(found: Balance) -> Report:
    """The report of what `balance` found."""
    offers, stem = found.offers, file_stem(found.scenario)
    section = Section(
        "Rosters",
        " ".join(_balance_notes(found)),
        ("Shape", "Enemies", *_FIGURES, "Misses"),
        [(shape_of(each), roster_of(each), *_figures(each, found.play), missed(each.misses)) for each in offers],
        bars=f"{found.play.title()} wins",
        basis=basis_of(*(odds for each in offers for odds in (each.expert, each.typical, each.casual))),
    )
    files = {f"{stem}-{file_stem(each.shape)}.toml": each.scenario for each in offers}
    heading = f"{found.scenario}, {'balanced' if found.reached else 'as near to its target as was found'}"
    sections = [section, by_play(vars(offers[0]), found.skill)]
    return Report(heading, found.verdict, sections, found._sample, "The first roster", files)


def compare_report(found: Comparison) -> Report:
    """The report of what `compare` found."""
    builds, best = found.builds, found.builds[0]
    basis = basis_of(*(odds for each in builds for odds in (each.expert, each.typical, each.casual)))
    ranking = Section(
        "From best to worst",
        f"Ranked by {found.play} play, which the risk and the turns are for too.",
        ("Build", *_FIGURES),
        [(each.name, *_figures(each, found.play)) for each in builds],
        bars=f"{found.play.title()} wins",
        basis=basis,
    )
    shown = [gap for gap in found.differences if {gap.build, gap.against} & {best.name, found.differences[0].against}]
    differences = Section(
        "Differences",
        "In points of the chance to win, on the same dice: each build against the first given, and against the best.",
        ("Build", "Against", "Difference", "Verdict"),
        [(gap.build, gap.against, gap, _judged(gap)) for gap in shown],
        bars="Difference",
        basis=basis_of(*(_own(each, found.play) for each in builds)),
    )
    files = {f"{file_stem(found.scenario)}-best.toml": best.scenario}
    sections = [ranking, *[differences] * bool(shown)]
    return Report(
        f"{found.scenario}, compared", found.verdict, sections, found._sample, f"The best: {best.name}", files
    )


def _balance_notes(found: Balance) -> Iterator[str]:
    target = found.target
    yield f"The target is {target_in_words(target)}, with {found.play} play."
    if target.win and target.max_death and "max_death" in found.offers[0].misses:
        if target.max_death < 1 - target.win:
            yield (
                f"A party that is beaten is as good as dead, so losing {percent(1 - target.win, 0)} of its fights "
                "risks that much, unless it gets away."
            )
        if any(offer.shape == SAFER for offer in found.offers):
            yield "The safer roster keeps under the risk instead."
    if found.loosened:
        yield "Counts and small changes to pools could not reach it, so Health and larger changes were let in."
    if len(found.offers) > 1:
        yield "The first roster is the one that was fitted closely."
    if found.offers[0].misses and (others := [each.shape for each in found.offers if not each.misses]):
        yield f"With another cast it can be met, as by the {others[0]} roster."


def _own(entry: Offer | Build, play: str) -> PartyOdds:
    odds: PartyOdds = getattr(entry, play)
    return odds


def _figures(entry: Offer | Build, play: str) -> tuple[Cell, ...]:
    own = _own(entry, play)
    return *(win_of(getattr(entry, each)) for each in PLAYS), put_out_of(own), death_of(own), own.turns


def _judged(gap: Gap) -> str:
    if gap.reaches_nothing:
        return "Reaches nothing"
    return ("Worse", "Better")[gap.change > 0] if gap.is_clear else "Cannot tell apart"


def shape_of(offer: Offer) -> str:
    """An offer's heading."""
    return "Your cast" if offer.shape == ORIGINAL else offer.shape.capitalize()


def roster_of(offer: Offer) -> str:
    """An offer's enemies, with any named ones that it does without."""
    return listed(offer.roster) + f", without {listed(offer.left_out, 'or')}" * bool(offer.left_out)


def missed(misses: Sequence[str]) -> str:
    """What an offer fails on, in the table's words."""
    return ", ".join(_MISSES[name] for name in misses).capitalize()
