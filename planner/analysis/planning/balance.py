"""`balance`: fitting the enemy to a target for the party."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from planner.analysis.planning import targets, verdicts
from planner.analysis.planning.fitting import Fit, Fitter
from planner.analysis.planning.results import Balance, Offer, Target
from planner.analysis.planning.rosters import ORIGINAL, SHAPES, BalanceRequest, Rosters, read_limits
from planner.analysis.planning.samples import PartyOdds, Sample
from planner.analysis.planning.trials import Trials, affordable, check_fights
from planner.errors import AntagonistError, find_name
from planner.sim.study.budgets import GLANCE, SHORT
from planner.words import listed, percent, plain

SAFER = "safer"

# The chosen roster is fought to this standard error twice: to choose it, and again to confirm it.
_ERROR = 0.01
# Distances from the aim: worth confirming; that its whole interval must keep to; and not worth looser bounds.
_NEAR, _SURELY_WITHIN, _NEAR_ENOUGH = 0.013, 0.023, 0.016
_STEPS, _WALKS = 12, 3
_WORTH_A_WALK = 0.2
_OTHERS_STEPS, _OTHERS_WORK = 3, 12_000
_LONGEST_NAMED = 160
# Confirming a roster takes a full study, which is most of the time spent.
_MOST_STUDIED = 4


def balance_encounter(trials: Trials, request: BalanceRequest) -> Balance:
    """Find rosters that meet a request's target. Raises AntagonistError for a request that cannot be met."""
    check_fights(request.fights)
    return _Balancing(trials, request).run()


class _Balancing:
    def __init__(self, trials: Trials, request: BalanceRequest) -> None:
        self.trials, self.request = trials, request
        self.target = targets.read_target(request.difficulty, Target(request.win, request.max_death, request.turns))
        self.aim = targets.aim_of(self.target)
        self.fitter = Fitter(trials, self._rosters(request), self.target, self.aim)
        self.shapes = (find_name(plain(request.shape).replace("_", " "), SHAPES, "shape"),) if request.shape else SHAPES
        if not any(map(self.fitter.rosters.lineups, self.shapes)):
            raise AntagonistError(f'No roster of the shape "{self.shapes[0]}" fits. Loosen the bounds, or name blocks.')
        self.keeps_the_cast = not (request.shape or request.blocks) and bool(self.fitter.rosters.lineups(ORIGINAL))
        self.fits: list[Fit] = []
        self.confirmed: dict[Fit, Sample] = {}
        self.offers: dict[Fit, Offer] = {}
        self.first_bounds = self.fitter.rosters.bounds

    def run(self) -> Balance:
        stages, first = 2 * len(self.shapes) + 1, (ORIGINAL,) if self.keeps_the_cast else self.shapes
        with self.trials.until_interrupted():
            for done, shape in enumerate(first):
                self.trials.stage(f"Sizing up: {shape}", done, stages)
                self.fits += filter(None, [self.fitter.rough(shape)])
            self.trials.stage("Closing in", len(first), stages)
            best = self._best()
            self._offer(best, self._confirmed(best))
            if self.target.win and "max_death" in self.offers[best].misses:
                self._offer_safer(best.shape)
            for done, shape in enumerate((each for each in self.shapes if each != best.shape), len(self.shapes) + 2):
                self.trials.stage(f"Confirming: {shape}", done, stages)
                self.fits += filter(None, [] if shape in first else [self.fitter.rough(shape)])
                self._offer_other(shape)
            if not self.keeps_the_cast:
                self._promote(best)
        return self._result()

    def _best(self) -> Fit:
        if targets.side_miss(self.target, self._ranked(self.fits)[0].probe.odds) > 1:
            self._branch_out(self.fitter.others)
        if targets.turns_miss(self.target, self._ranked(self.fits)[0].probe.odds) > 1:
            if self._loosen():
                self._branch_out(self.fitter.others)
            self._branch_out(self.fitter.by_health)
        self._take_bearings()
        best = self._close_in()
        falls_short = (
            abs(self.aim.ease(best.probe)) > _NEAR_ENOUGH or targets.turns_miss(self.target, best.probe.odds) > 1
        )
        if falls_short and not self._is_out_of_studies() and self._loosen():
            self.fits = [self.fitter.tuned(fit.shape, fit.lineup) for fit in self._ranked(self.fits)[:2]] + self.fits
            best = self._close_in()
        return best

    def _take_bearings(self) -> None:
        """The rough fits were made with no game plans. Study the best, and fit its shape again with what is found."""
        best = self._ranked(self.fits)[0]
        if self.trials.study(best.probe.scenario, SHORT):
            self.fitter.forget_all_but(())
            again = [self.fitter.tuned(best.shape, best.lineup), self.fitter.rough(best.shape)]
            self.fits = [*filter(None, again), *(fit for fit in self.fits if fit.shape != best.shape)]

    def _is_out_of_studies(self) -> bool:
        return sum(bool(sample.agents.study) for sample in self.confirmed.values()) >= _MOST_STUDIED

    def _branch_out(self, branches: Callable[[Fit], Iterable[Fit]]) -> None:
        self.fits += branches(self._ranked(self.fits)[0])

    def _loosen(self) -> bool:
        """Whether there was anything left to loosen."""
        if looser := self.request.loosened():
            self.request, self.fitter.rosters = looser, self._rosters(looser)
        return bool(looser)

    def _close_in(self) -> Fit:
        walked: list[Fit] = []
        for _ in range(_WALKS):
            # A lineup is walked once.
            waiting = (fit for fit in self._ranked(self.fits) if all(fit.lineup != each.lineup for each in walked))
            start = next(waiting, None)
            if (
                start is None
                or self._is_out_of_studies()
                or (walked and abs(self.aim.ease(start.probe)) > _WORTH_A_WALK)
            ):
                break
            if fit := self._walk(start):
                return fit
            self.fits += [] if walked else self.fitter.beside(start)
            walked.append(start)
        while not self._is_out_of_studies():
            nearest = self.fitter.nearest(self.aim.fights_for(_ERROR), _NEAR)
            if nearest in self.confirmed:
                return nearest
            if abs(self.aim.ease(nearest.probe)) > _NEAR_ENOUGH and not self.trials.latest_for():
                return nearest
            self._confirmed(nearest)
        return min(self.confirmed, key=lambda fit: self.fitter.miss(fit, 0))

    def _walk(self, start: Fit) -> Fit | None:
        for fit in self.fitter.walk(start, _NEAR, self.aim.fights_for(_ERROR), _STEPS):
            missed = targets.misses(self.target, self._confirmed(fit).party_odds())
            if "win" not in missed and self.aim.is_within(fit.probe, _SURELY_WITHIN, self.aim.fights_for(_ERROR / 2)):
                return fit
            if self._is_out_of_studies():
                break
        return None

    def _promote(self, best: Fit) -> None:
        """Another shape may turn out to meet more of the target. Then it is fitted closely too, and goes first."""
        rival = min((fit for fit in self.offers if fit.shape != SAFER), key=lambda fit: len(self.offers[fit].misses))
        if rival != best and not self._is_out_of_studies():
            fit = self._walk(rival) or rival
            if len(targets.misses(self.target, self._confirmed(fit).party_odds())) < len(self.offers[best].misses):
                self._offer(fit, self.confirmed[fit])
                self.offers = {fit: self.offers[fit]} | {each: o for each, o in self.offers.items() if each != rival}

    def _confirmed(self, fit: Fit) -> Sample:
        """Its figures on fresh dice. The search learns from them too, so a lucky roster does not stand."""
        if fit not in self.confirmed:
            usual = max(round(self.aim.fights_for(_ERROR), -2), targets.ENOUGH_FIGHTS)
            sample = self.confirmed[fit] = self.trials.final(fit.probe.scenario, self.request.fights, usual)
            if sample.agents.names == fit.probe.first.agents.names:
                fit.probe.add(sample)
            elif sample.agents.study:
                fit.probe.add(self.trials.quick(fit.probe.scenario, usual))
            if sample.agents.study:
                self.fitter.forget_all_but(self.confirmed)
        return self.confirmed[fit]

    def _offer_safer(self, shape: str) -> None:
        """When the chance to win and the risk cannot both be had, the other way to choose."""
        target = replace(self.target, win=None)
        fitter = Fitter(self.trials, self.fitter.rosters, target, aim := targets.aim_of(target))
        if fit := fitter.rough(shape):
            margin = aim.chance - 1 + (target.max_death or 0)
            fit = next(fitter.walk(fit, margin / 2, aim.fights_for(_ERROR), _STEPS), fit)
            sample = self.trials.studied(fit.probe.scenario, self.trials.afford(aim.fights_for(_ERROR)), SHORT)
            if "max_death" not in targets.misses(target, sample.party_odds()):
                self._offer(replace(fit, shape=SAFER), sample)

    def _offer_other(self, shape: str) -> None:
        shown = [fit.lineup for fit in self.offers]
        for fit in self._ranked([each for each in self.fits if each.shape == shape])[:1]:
            if fit.lineup in shown:
                return
            is_near = abs(self.aim.ease(fit.probe)) < _WORTH_A_WALK
            if self.trials.study(fit.probe.scenario, GLANCE):
                self.fitter.forget_all_but(self.confirmed)
                fit = self.fitter.tuned(shape, fit.lineup) if is_near else fit
            if is_near:
                fit = next(self.fitter.walk(fit, targets.WIN_TOLERANCE, _few(fit), _OTHERS_STEPS), fit)
            self._offer(fit, self.trials.quick(fit.probe.scenario, _few(fit) * (1 + is_near)))

    def _offer(self, fit: Fit, sample: Sample) -> None:
        trials, scenario = self.trials, fit.probe.scenario
        by_play, rosters = trials.by_play(sample, _few(fit)), self.fitter.rosters
        roster, misses = rosters.in_words(fit.roster), targets.misses(self.target, sample.party_odds())
        aim = f"{targets.target_in_words(self.target)}, with {trials.play} play"
        about = f"The nearest that was found to {aim}, which it misses." if misses else f"Balanced for {aim}."
        described = replace(trials.as_played(scenario), description=f"{about} The enemy is {listed(roster)}.")
        self.offers[fit] = Offer(
            shape=fit.shape,
            roster=roster,
            misses=misses,
            left_out=rosters.left_out(fit.roster),
            scenario=described,
            **by_play,
        )

    def _result(self) -> Balance:
        is_early = not self.offers
        if is_early:
            best = self.fitter.likeliest()
            if best not in self.confirmed:
                self.confirmed[best] = self.trials.quick(best.probe.scenario, _few(best))
            self._offer(best, self.confirmed[best])
        (best, first), *others = self.offers.items()
        odds = self.confirmed[best].party_odds()
        start = "The target is out of reach within these bounds. The nearest: against" if first.misses else "Against"
        start = "Stopped early. The nearest so far: against" if is_early else start
        return Balance(
            **self.trials.finding(self.confirmed[best], _verdict(start, first, odds, self.trials.play)),
            **{name: getattr(odds, name) for name in ("win", "interval", "death", "death_interval", "turns")},
            target=self.target,
            reached=not (first.misses or is_early),
            loosened=not all(self.first_bounds.allow(seat.changes) for seat in best.roster),
            offers=(first, *sorted((offer for _, offer in others), key=lambda o: (o.shape != SAFER, len(o.misses)))),
        )

    def _rosters(self, request: BalanceRequest) -> Rosters:
        return Rosters(self.trials.scenario, read_limits(self.trials.scenario, request))

    def _ranked(self, fits: Sequence[Fit]) -> list[Fit]:
        return sorted(dict.fromkeys(fits), key=self.fitter.miss)


def _few(fit: Fit) -> int:
    return affordable(fit.probe.first, _OTHERS_WORK, 100, 300)


def _verdict(start: str, offer: Offer, odds: PartyOdds, play: str) -> str:
    enemies = listed(offer.roster) if len(listed(offer.roster)) <= _LONGEST_NAMED else "this roster"
    flaws = {
        "stalemate": f" {percent(odds.stalemate, 0)} of its fights are stalemates.",
        "turns": " That is too long to play." * (odds.turns > targets.MOST_TURNS),
    }
    return (
        f"{start} {enemies}, the party wins {percent(odds.win, 0)} of the time with {play} play."
        f"{verdicts.if_they_play(vars(offer), play)} {verdicts.risk_of(odds)} {verdicts.cost_of(odds)}"
    ) + "".join(flaws.get(each, "") for each in offer.misses)
