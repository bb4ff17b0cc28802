"""The v menu: every view, by the name that lessons and --view use."""

from perceptron_tui.learn.needs import Need
from perceptron_tui.render.views import (
    dual,
    evidence,
    held_out,
    lift,
    main,
    neuron,
    predictors,
    proof,
    slack,
    trace,
    weight_space,
    weights,
)
from perceptron_tui.tui.modes import simple
from perceptron_tui.tui.modes.editor import EditorMode
from perceptron_tui.tui.modes.lift import LiftMode
from perceptron_tui.tui.modes.mode import View
from perceptron_tui.tui.modes.quiz import QuizMode
from perceptron_tui.tui.modes.steer import SteerMode
from perceptron_tui.tui.modes.study import StudyMode

# fmt: off
VIEWS = {
    "main": View("m", "Main", "points, accuracy and mistakes", main.draw, simple.MainMode),
    "trace": View("t", "Trace", "the working, line by line", trace.draw, simple.TraceMode),
    "weights": View("w", "Weights", "a bar for each weight", weights.draw, needs=Need.WEIGHTS),
    "predictors": View("a", "Averaged, pocket", "and voted, beside the last weights",
        predictors.draw, simple.PredictorsMode),
    "held-out": View("o", "Held-out points", "test accuracy and the confusion matrix",
        held_out.draw),
    "lift": View("l", "Lift", "a third feature in 3-D", lift.draw, LiftMode, Need.TWO_CLASSES),
    "proof": View("p", "Proof", "why it must converge", proof.draw, needs=Need.PROOF),
    "evidence": View("v", "Evidence", "why the verdict on separability is true", evidence.draw),
    "dual": View("d", "Dual", "the counts α, and kernels", dual.draw, simple.DualMode,
        Need.PERCEPTRON | Need.ONLINE),
    "slack": View("s", "Slack", "when nothing separates the data", slack.draw, simple.SlackMode,
        Need.ONE_VECTOR),
    "hoeffding": View("h", "Hoeffding", "does it generalise?", mode=StudyMode),
    "editor": View("e", "Editor", "add, move and flip points", None, EditorMode, Need.TWO_CLASSES),
    "predict": View("g", "Predict", "guess each step, and keep a score", None, QuizMode,
        Need.ONE_VECTOR | Need.ONLINE),
    "neuron": View("u", "Neuron", "inputs, wires, sum and threshold", neuron.draw,
        simple.PlotlessMode, Need.WEIGHTS),
    "weight-space": View("i", "Weight space", "points as walls, and the path of w",
        weight_space.draw, needs=Need.ONE_VECTOR),
    "steer": View("r", "Steer", "move the line; classify a new point", None, SteerMode,
        Need.ONE_VECTOR),
}
