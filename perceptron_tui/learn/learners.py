"""Puts a rule, a schedule and a model together."""

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.fast.batch import FastBatch
from perceptron_tui.learn.fast.online import Additive, Compiled, Scanning
from perceptron_tui.learn.fast.perceptron import FastPerceptron
from perceptron_tui.learn.fast.sparse import SparseCompiled, SparsePerceptron
from perceptron_tui.learn.models.primal import Primal
from perceptron_tui.learn.models.space import Space
from perceptron_tui.learn.models.sparse import Sparse
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.own_schedule import OwnSchedule
from perceptron_tui.learn.rules.own import OwnRule
from perceptron_tui.learn.schedules import Batch, Learner, Online


def make_learner(space: Space, labels: Floats, start: Floats, batch: bool) -> Learner:
    """Choose the learner for this rule, using a faster version if the rule has one."""
    rule, has_one_vector = space.rule, not space.model.shape
    if isinstance(rule, OwnRule):
        assert isinstance(space, Primal)
        return OwnSchedule(space, labels, start)
    is_plain_perceptron = has_one_vector and Need.PERCEPTRON in rule.meets
    kind: type[Learner]
    if not rule.meets:
        kind = Batch if batch else Online
    elif batch:
        kind = FastBatch if has_one_vector and not isinstance(space, Sparse) else Batch
    elif isinstance(space, Sparse):
        kind = SparsePerceptron if is_plain_perceptron else SparseCompiled
    elif not isinstance(space, Primal):
        kind = Additive if has_one_vector else Scanning
    else:
        kind = FastPerceptron if is_plain_perceptron else Compiled
    return kind(space, labels, start)
