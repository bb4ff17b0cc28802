"""Every seed of exam keeps the promises of checkup, as students' own programs show."""

from functools import cache

import pytest

from perceptron_tui.data.builtin.catalogue import generate
from tests.marking.diagnose.programs import FORMS, Program, could_stop_at

TIES = ["mistake", "positive", "negative"]
SEEDS = [*range(20), 2**32, 2**63 - 1]


@cache
def exam(seed):
    data = generate("exam", seed)
    return data.points.tolist(), data.labels.tolist()


def printout(seed):
    return "\n".join(map(str, Program().run(*exam(seed))[1]))


@pytest.mark.sweep
@pytest.mark.parametrize("seed", SEEDS)
def test_no_bug_ends_where_a_correct_program_could(seed):
    data = exam(seed)
    for form in FORMS:
        for rate in (0.25 if form == "truncates" else 1, 0.5, 0.1):
            for tie in TIES:
                *_, epochs = Program(rate=rate, tie=tie, bug=form, epochs=50).run(*data)
                assert not any(could_stop_at(w, *data) for w in epochs), (form, rate, tie)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_rule_for_ties_soon_converges_to_other_weights(seed):
    data = exam(seed)
    runs = [Program(tie=tie).run(*data)[2] for tie in TIES]
    assert len({tuple(epochs[-1]) for epochs in runs}) == 3
    assert all(3 <= len(epochs) <= 20 and could_stop_at(epochs[-1], *data) for epochs in runs)
    assert len(set(map(tuple, data[0]))) == 10


def test_nearly_every_shuffled_run_needs_the_first_row_and_the_last():
    ends = [
        could_stop_at(Program(bug=bug, shuffles=True, seed=k).run(*data)[2][-1], *data)
        for data in map(exam, SEEDS)
        for bug in ("skips first", "skips last")
        for k in range(10)
    ]
    assert sum(ends) <= 0.1 * len(ends)


@pytest.mark.parametrize("seed", range(3))
def test_a_printout_passes_for_its_own_seed_only(cli, seed):
    own = cli(f"diagnose exam - --seed {seed} --json", printout(seed)).report
    assert (own["verdict"], own["unrevealed"]) == ("match", [])
    assert cli(f"diagnose exam - --seed {seed + 1}", printout(seed)).status != 0


def test_the_seeds_of_a_class_give_different_sequences():
    assert len({printout(seed) for seed in SEEDS}) == len(SEEDS)


def test_a_seed_gives_the_same_points_for_good():
    points, labels = exam(0)
    assert [x1 for x1, _ in points] == [1, -5, 5, -6, 0, 3, -2, -6, -3, -6]
    assert [x2 for _, x2 in points] == [2, 2, -4, 2, -5, -3, 2, -3, 0, -5]
    assert labels == [-1, 1, -1, 1, -1, -1, 1, 1, 1, -1]
    assert exam(2**63 - 1)[0][:3] == [[-4, 1], [-2, -3], [0, -2]]
    prints = "".join(generate("exam", seed).fingerprint[0] for seed in range(2, 20))
    assert prints == "99ee4916cf37d648b8"


def test_trials_claim_no_error_on_fresh_points_as_there_are_none(cli):
    assert cli("trials exam --trials 3 --json").report["error_out_method"] is None
