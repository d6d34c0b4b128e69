"""The report of `stress`."""

from collections.abc import Iterator

from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.results import Limit, Nemesis, Spending, Stress
from planner.analysis.planning.verdicts import if_they_play
from planner.analysis.reports.fights import by_play
from planner.analysis.reports.parts import Chance, Report, Section, basis_of, played_by, win_of
from planner.files.library import file_stem
from planner.words import listed, percent, title

_DOTS_IN_BRIEF = 10


def stress_report(found: Stress) -> Report:
    """The report of what `stress` found."""
    sections = [by_play(vars(found), found.skill), *_sections(found)]
    stem = file_stem(found.scenario)
    files = {f"{stem}-nemesis.toml": found.nemesis.scenario} if found.nemesis else {}
    return Report(f"{found.party}, under stress", found.verdict, sections, found._sample, found.scenario, files)


def _sections(found: Stress) -> Iterator[Section]:
    if found.members:
        yield _members(found)
    if found.gauntlet:
        yield _gauntlet(found)
    if found.nemesis:
        yield _nemesis(found.nemesis, found.play)
    elif not found.interrupted:
        yield Section("The nemesis", "No stat blocks make up a roster of this party's size for as little experience.")
    if found.dots:
        yield _dots(found)
    if found.spending:
        yield _spending(found, found.spending)
    if found.in_a_row:
        yield _in_a_row(found)


def _members(found: Stress) -> Section:
    instead = ""
    if found.yardstick:
        instead = (
            " The fight as written is too one-sided to show that, so for these figures, the dots and the experience, "
            f"its enemy became {listed(found.yardstick)}."
        )
    return Section(
        "Who the party leans on",
        f"{_from_the_base(found)}{instead}",
        ("Member", "Drops first", "Down or dead", "Odds without"),
        [(each.member, Chance(each.drops_first), Chance(each.down), each.without) for each in found.members],
        bars="Odds without",
        basis=basis_of(found.yardstick_odds),
    )


def _gauntlet(found: Stress) -> Section:
    def count(limit: Limit, most: int) -> str | int:
        return f"{most} or more" if most == limit.most_tried else most

    return Section(
        "The gauntlet",
        "How many of each enemy the party beats at least half of the time, on open ground. "
        f"The chances are for {found.play} play.",
        ("Enemy", "Shape", *map(str.title, PLAYS), "Wins against that many", "And one more"),
        [
            (
                *(each.enemy, f"{each.shape.capitalize()}, {each.temperament}"),
                *(count(each, getattr(each, play)) for play in PLAYS),
                *(win_of(each.at_limit), win_of(each.past_limit)),
            )
            for each in found.gauntlet
        ],
        basis=basis_of(*(odds for each in found.gauntlet for odds in (each.at_limit, each.past_limit))),
    )


def _nemesis(nemesis: Nemesis, play: str) -> Section:
    then = f"Then wins, with {play} play"
    return Section(
        "The nemesis",
        f"{listed(nemesis.roster)}, at {nemesis.cost:,} experience to the party's {nemesis.party_cost:,}: the worst of "
        f"{nemesis.rosters_tried} rosters tried. The party wins {percent(getattr(nemesis, play).win, 0)} with {play} "
        f"play.{if_they_play(vars(nemesis), play)} {nemesis.why}",
        ("Taken away in turn", "What it is", "The party's weakness", "Change", then),
        [
            (each.edge, each.fact, each.weakness.replace("its", "Its", 1), each, win_of(each.without))
            for each in nemesis.edges
        ],
        bars=then,
        basis=basis_of(*(getattr(nemesis, each) for each in PLAYS)),
    )


def _dots(found: Stress) -> Section:
    clear = sum(dot.is_clear for dot in found.dots)
    return Section(
        "The worth of a dot",
        f"{_from_the_base(found)} {clear} of {len(found.dots)} are clear of zero; more fights would tell more apart. "
        "A trait that is not listed changes nothing in a fight.",
        ("One more dot", "Cost", "Change"),
        [(f"{dot.member}: {listed(map(title, dot.traits))}", dot.cost, dot) for dot in found.dots],
        bars="Change",
        basis=basis_of(found.yardstick_odds),
        most_in_brief=_DOTS_IN_BRIEF,
    )


def _spending(found: Stress, spending: Spending) -> Section:
    heading = f"Spending {spending.experience} experience each"
    if not spending.purchases:
        return Section(heading, "That buys nobody a dot that can be told from no gain. More fights might find one.")
    rows = [
        (each.member, listed(f"{title(name)} +{dots}" for name, dots in each.dots.items()), each.cost, each)
        for each in spending.purchases
    ]
    passed_over = [each.member for each in found.members if each.member not in (row[0] for row in rows)]
    together = ("Everyone", "All of these", sum(each.cost for each in spending.purchases), spending.together)
    return Section(
        heading,
        "The best of the purchases that were tried. Only dots that clearly gain are bought."
        + f" None does for {listed(passed_over, 'or')}." * bool(passed_over),
        ("Member", "Buys", "Cost", "Change"),
        [*rows, *[together] * (len(rows) > 1)],
        bars="Change",
        basis=basis_of(found.yardstick_odds),
    )


def _in_a_row(found: Stress) -> Section:
    stores = list(found.in_a_row[0].left)
    policies = found.yardstick_odds.policies if found.yardstick_odds else found.policies
    return Section(
        "Fights in a row",
        "The fight as written, against a fresh enemy each time and with no rest. What is left is for parties that won.",
        ("Fight", "Wins all so far", "Has lost a character", *(f"{name} left" for name in stores)),
        [
            (
                *(f"Fight {bout.number}", Chance(bout.win, bout.interval), Chance(bout.death)),
                *(Chance(bout.left[name]) if bout.left else None for name in stores),
            )
            for bout in found.in_a_row
        ],
        bars="Wins all so far",
        basis=f"{found.in_a_row[0].runs:,} runs with {played_by(policies)}.",
    )


def _from_the_base(found: Stress) -> str:
    base = percent(found.yardstick_odds.win, 0) if found.yardstick_odds else ""
    return f"Changes are in points, from a chance to win of {base}."
