"""The convergence proof as four curves: kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k."""

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.report import proof_limits
from perceptron_tui.render.plotdata.curves import Axis, Curves, Role, Series
from perceptron_tui.setup.problem import Frame

_PLAIN_SCALE_UP_TO = 40

Measured = dict[int, tuple[float, float]]  # w·u and ‖w‖, by update


def proof_curves(frame: Frame, findings: Findings, known: Measured) -> Curves:
    """What is measured along the way is added to `known`, to be used again."""
    assert findings.bound is not None
    run, now, end = frame.run, frame.updates, max(findings.bound, 1)
    log = end > _PLAIN_SCALE_UP_TO
    ks = (np.geomspace(1, end, 40) if log else np.linspace(0, end, 40)).tolist()
    floors, ceilings = zip(*(proof_limits(findings, k) for k in ks))
    top = ceilings[-1]
    bottom = max(floors[0], top / end, top * 1e-200) if log else min(floors[0], 0)

    # The same updates are measured whatever the moment, so each is worked out once.
    marks = map(int, np.unique(np.geomspace(1, end, 80).round()))
    taken = [k for k in (0, *marks) if k < now] + [now]
    taken = [k for k in taken if k or not log]
    for k in taken:
        if k not in known:
            earlier = Frame(run, run.log.step_of(k))
            known[k] = findings.along_separator(earlier.state), earlier.length

    def measured(name: str, role: Role, place: int) -> Series:
        values = [known[k][place] for k in taken]
        return Series(name, role, taken, values, (now, values[-1]) if taken else None)

    floor, ceiling = ("kηδ", "ηR√k") if frame.problem.is_textbook else ("floor", "ceiling")
    series = [
        Series(ceiling, Role.UPPER_LIMIT, ks, ceilings),
        Series(floor, Role.LIMIT, ks, floors),
        measured("w·u", Role.ALONG, 0),
        measured("‖w‖", Role.LENGTH, 1),
    ]
    return Curves(Axis(float(log), end, log, whole=True), Axis(bottom, top, log), series)
