import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktopics_core.errors import InputError
from ktopics_core.tune import PRESETS, TuneSettings
from ktopics_core.tune.colony import Ant, March, forage, ranking
from ktopics_core.tune.settings import RULES


def bowl(alpha, beta):
    """1,000 at α = 0.05 and β = 0.2, which are nodes of the default grid."""
    a, b = math.log(alpha / 0.05), math.log(beta / 0.2)
    return 1000 + 4 * a * a + 9 * b * b + 3 * a * b


def run(surface=bowl, **changes):
    records = list(forage(TuneSettings(**changes), surface))
    return [r for r in records if isinstance(r, March)], [r for r in records if isinstance(r, Ant)]


def excess(rule):
    return np.array([[ant.loss - 1000 for ant in run(rule=rule, seed=seed)[1]] for seed in range(10)])


def test_the_colony_converges_and_40_of_its_ants_beat_120_random_ones():
    ranked, random = excess("ranked"), excess("random")
    assert ranked[:, -10:].mean() < 0.2 * ranked[:, :10].mean()
    assert ranked[:, :40].min(axis=1).mean() < random.min(axis=1).mean()
    assert ranked.min(axis=1) == pytest.approx(np.zeros(10), abs=1e-6)
    assert random[:, -10:].mean() > 0.7 * random[:, :10].mean()


def test_the_printed_rule_follows_equations_4_and_5():
    marches, ants = run(rule="paper", iterations=4)
    expected = [dict.fromkeys(nodes, 1.0) for nodes in marches[0].nodes.tolist()]
    for march in marches:
        assert march.pheromone == pytest.approx(np.array([list(trail.values()) for trail in expected]), rel=1e-12)
        assert march.chances[0] == pytest.approx(march.pheromone[0] / march.pheromone[0].sum())
        expected = [{node: (1 - march.rho) * amount for node, amount in trail.items()} for trail in expected]
        for ant in (ant for ant in ants if ant.iteration == march.iteration):
            expected[0][ant.alpha] += march.q / ant.perplexity
            expected[1][ant.beta] += march.q / ant.perplexity


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("broken", [math.nan, math.inf, -math.inf])
def test_a_score_that_is_not_finite_is_a_failure_and_cannot_win(rule, broken):
    _, ants = run(lambda alpha, beta: broken if alpha < 0.1 else bowl(alpha, beta), rule=rule)
    assert {ant.perplexity for ant in ants if ant.alpha < 0.1} == {None}
    assert ranking(ants)[0].alpha >= 0.1


@given(
    rule=st.sampled_from(RULES),
    ants=st.integers(1, 15),
    grid=st.integers(2, 12),
    low=st.floats(1e-6, 1),
    ratio=st.floats(1.001, 1000),
    seed=st.integers(0, 2**40),
    surface=st.sampled_from([bowl, lambda alpha, beta: 7.0, lambda alpha, beta: math.nan]),
)
def test_any_colony_stays_in_range_and_a_longer_run_extends_a_shorter(rule, ants, grid, low, ratio, seed, surface):
    settings = {"rule": rule, "ants": ants, "grid": grid, "alpha_range": (low, low * ratio), "seed": seed}
    marches, history = run(surface, iterations=5, **settings)
    assert len(history) == 5 * ants
    assert all(low <= ant.alpha <= low * ratio and 0.002 <= ant.beta <= 2 for ant in history)
    assert all(0.1 <= march.rho <= march.q <= 1 for march in marches)
    assert np.allclose([march.chances.sum(axis=1) for march in marches], 1)
    assert run(surface, iterations=3, **settings)[1] == history[: 3 * ants]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"alpha_range": (0.5, 0.1)}, "range of α must run from low to high"),
        ({"beta_range": (0.1, 0.1)}, "range of β must run from low to high"),
        ({"beta_range": (0, 1)}, "lowest β must be a positive"),
        ({"alpha_range": (0.1, math.nan)}, "highest α must be a positive"),
        ({"alpha": -1}, "α must be a positive"),
        ({"ants": 0}, "'ants' must be from 1"),
        ({"iterations": 10**6}, "'iterations' must be from 1"),
        ({"grid": 1}, "'grid' must be from 2"),
        ({"rule": "best"}, "rule must be one of"),
        ({"controls": ("tpe",)}, "control must be one of"),
    ],
)
def test_bad_settings_are_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        TuneSettings(**changes)


def test_widening_moves_only_the_ends_that_the_winner_is_on():
    kos = PRESETS["kos"]
    assert kos.widened((0.1, 0.01)) == kos
    assert kos.widened((0.1, 0.03)) == replace(kos, beta_range=(0.0025, 0.3))
    assert kos.widened((0.005, 0.01)).alpha_range == pytest.approx((0.0005, 0.25))
    assert TuneSettings(alpha_range=(2e-6, 1)).widened((2e-6, 0.1)).alpha_range == (1e-6, 1)
