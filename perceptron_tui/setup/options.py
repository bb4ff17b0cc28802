"""Every option of a run. This one table feeds the command line, the form and saved runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from perceptron_tui.core import TIES
from perceptron_tui.core.features import MAX_DEGREE
from perceptron_tui.core.notation import NOTATIONS, rewritten
from perceptron_tui.core.orders import ORDERS
from perceptron_tui.core.rules.catalogue import RULES
from perceptron_tui.core.rules.own import UserCode
from perceptron_tui.data.bag import TOKENS
from perceptron_tui.setup import values
from perceptron_tui.setup.values import OneOf, ValueParser, whole
from perceptron_tui.support import InputError, exact, flag, quoted

PREDICTORS = ("last", "pocket", "averaged", "voted")

GENERATED, TABLE, HELD_OUT = "generated data", "reading a table", "held-out points"
FILES, FAMILY = "other forms of file", "other rules, and many classes"
FEATURES, RULE, STOPPING = "features and kernels", "the rule and the order", "when to stop"
COURSE, TEXT = "notation and scaling", "text"

_OWN_RULE = " (a rule of your own is a .py file on the command line, or a function in Python)"
_CONFLICTS = {
    ("standardize", "scale"): "are two ways to scale the inputs",
    ("test", "test_fraction"): "both choose test points",
    ("label", "label_file", "negative_file"): "both say where the labels are",
    ("multiclass", "one_vs_rest"): "are two ways to learn many classes",
    ("no_bias", "fixed_bias"): "disagree on whether there is a bias",
    ("keep_going", "patience"): "disagree on when to stop",
    ("keep_going", "tol"): "disagree on when to stop",
}


def _option(group: str, default: Any, parse: ValueParser | None, metavar: str, about: str) -> Any:
    return field(default=default, metadata={"option": (group, parse, metavar, about)})


# fmt: off
@dataclass(frozen=True)
class Setup:
    """All the options of a run. Together with the data, they determine the run completely."""

    data: str = "blobs"

    seed: int = _option(GENERATED, 0, whole(0, 2**63), "N",
        "Fixes the data, the random start and the random order, each separately.")
    n: int | None = _option(GENERATED, None, whole(1), "N",
        "How many points to generate.")
    dim: int | None = _option(GENERATED, None, whole(1), "D",
        "How many inputs each point of blobs or line has.")
    gap: float | None = _option(GENERATED, None,
        values.real("a number from -100 to 100", lambda gap: abs(gap) <= 100), "G",
        "The least distance from a point to the true boundary; below 0, blobs overlap.")
    flip: float | None = _option(GENERATED, None, values.share, "SHARE",
        "The share of generated labels to flip.")

    label: str | None = _option(TABLE, None, str, "COLUMN",
        "The column of labels, by name or by number from 1; or the level of a folder's classes.")
    columns: str | None = _option(TABLE, None, str, "COLUMNS",
        "The input columns, by name or number: 1,3 or 2-10.")
    positive: str | None = _option(TABLE, None, str, "VALUES",
        "The label values that count as +1; unless --negative is given, the rest are -1.")
    negative: str | None = _option(TABLE, None, str, "VALUES",
        "The label values that count as -1; with --positive, other rows are left out.")
    missing: str | None = _option(TABLE, None, OneOf(("drop", "fill")), "HOW",
        "For rows with a missing input: drop them, or fill in the mean of the training rows.")

    one_hot: str | None = _option(FILES, None, str, "COLUMNS",
        "Takes these columns, or all text columns, as categories: an input of 0 or 1 for each "
        "value.")
    label_file: str | None = _option(FILES, None, str, "FILE",
        "The labels, one for each row, when the data file holds only inputs.")
    negative_file: str | None = _option(FILES, None, str, "FILE",
        "The -1 points, when the data file holds the +1 points. Neither has labels.")
    arrays: str | None = _option(FILES, None, str, "A,B",
        "In a .mat or .npz file: the inputs and the labels, or the +1 and the -1 points.")
    sheet: str | None = _option(FILES, None, str, "NAME",
        "The sheet of a workbook to read.")
    skip_rows: int | None = _option(FILES, None, whole(0), "N",
        "Skips this many lines at the top of the file.")
    transpose: bool = _option(FILES, False, None, "",
        "Reads each column of the file as a point.")
    encoding: str | None = _option(FILES, None, values.encoding, "NAME",
        "The encoding of a text file, such as cp1251, if it is not recognised.")
    test_label_file: str | None = _option(FILES, None, str, "FILE",
        "The labels of the test points, when the test file holds only inputs.")
    test: str | None = _option(HELD_OUT, None, str, "FILE",
        "A file of test points, read with the training file's columns, labels and scaling.")
    test_fraction: float | None = _option(HELD_OUT, None, values.proper_share, "SHARE",
        "Sets this share of the rows aside, at random, to test on.")

    standardize: bool = _option(FEATURES, False, None, "",
        "Turns each input into z-scores of the training rows, before any other feature.")
    features: str = _option(FEATURES, "none", values.features, "KIND",
        "Adds products of the inputs: product (x1·x2), quadratic, or poly:D up to degree D.")
    add_feature: tuple[str, ...] = _option(FEATURES, (), str, "EXPR",
        "Adds a feature written as a formula, such as abs(x1-x2).")
    kernel: str = _option(FEATURES, "none", OneOf(("none", "linear", "poly", "rbf")), "KERNEL",
        "Runs the dual perceptron: linear, poly (gamma·a·b + coef0)^degree, "
        "or rbf exp(-gamma·‖a-b‖²).")
    degree: int | None = _option(FEATURES, None, whole(1, MAX_DEGREE), "D",
        "The degree of the poly kernel; 2 if not given.")
    gamma: float | None = _option(FEATURES, None, values.positive, "G",
        "The scale of the poly or rbf kernel; 1 if not given.")
    coef0: float | None = _option(FEATURES, None, values.not_negative, "C",
        "The constant inside the poly kernel; 1 if not given.")
    no_bias: bool = _option(FEATURES, False, None, "",
        "Drops the constant feature, so that the boundary passes through the origin.")
    fixed_bias: bool = _option(FEATURES, False, None, "",
        "Keeps the bias, or threshold, at its starting value.")

    order: str = _option(RULE, "cyclic", OneOf(ORDERS), "ORDER",
        "Which point comes next: cyclic, shuffle-once, shuffle (each epoch), random (with "
        "replacement), misclassified (any that would cause an update), or first (the first such).")
    start_row: int | None = _option(RULE, None, whole(1), "ROW",
        "The row at which the cycle begins.")
    order_file: str | None = _option(RULE, None, str, "FILE",
        "A list of rows to cycle through, counted from 0 if it holds a 0, else from 1.")
    tie: str = _option(RULE, "mistake", OneOf((*TIES, "first")), "TIE",
        "What a score of exactly 0 means: a mistake, positive, negative, or skip (a mistake with "
        "no update). With many classes: mistake, or first (it predicts the first of the best).")
    rate: float | None = _option(RULE, None, values.positive, "RATE",
        "The learning rate η in w ← w + η·y·x; from zero it only scales the weights. It is 1 if "
        "not given, or 0.01 for the delta rule.")
    arithmetic: str = _option(RULE, "exact", OneOf(("exact", "float")), "HOW",
        "With exact, a score that is 0 on paper is a tie. With float, rounding may decide it, as "
        "in your own program or scikit-learn.")
    update_margin: float = _option(RULE, 0.0, values.not_negative, "M",
        "Above 0, correct points also cause an update while y·score is at most this.")
    init: str = _option(RULE, "zero", values.start, "START",
        "The first weights: zero, random (from -1 to 1), random:LOW,HIGH, regression, or numbers "
        "like 0.1,-0.2,0, with the bias last or as --notation says. With many classes, put ; "
        "between their rows.")
    predictor: str = _option(RULE, "last", OneOf(PREDICTORS), "WHICH",
        "Which weights and accuracy are reported: last, pocket (the best so far), averaged "
        "or voted.")

    rule: str | UserCode = _option(FAMILY, "perceptron", OneOf(tuple(RULES), _OWN_RULE), "RULE",
        "The update: perceptron, or delta (Adaline, LMS), which reduces the squared error. On "
        "the command line it can also be a .py file with a rule of your own.")
    batch: bool = _option(FAMILY, False, None, "",
        "Scores a whole epoch with the same weights, then makes one update: the sum.")
    multiclass: bool = _option(FAMILY, False, None, "",
        "Learns all the classes at once, with weights for each.")
    image: str | None = _option(FAMILY, None, values.image, "WxH",
        "Draws the inputs and the weights as pictures of this size, such as 28x28.")
    one_vs_rest: bool = _option(FAMILY, False, None, "",
        "Learns each class against the rest, side by side. The highest score wins.")
    classes: str | None = _option(FAMILY, None, str, "A,B,C",
        "All the classes, in this order, even those that no row has.")

    notation: str = _option(COURSE, "bias-last", OneOf(NOTATIONS), "NOTATION",
        "How weights are written: bias-last, bias-first (w0, with x0 = 1), or threshold "
        "(θ = -bias). It also sets the order of --init. JSON does not change.")
    scale: str | None = _option(COURSE, None, values.scale, "HOW",
        "Scales each input before any other feature: range takes the training rows to 0 to 1, "
        "and a number divides by that number.")
    scale_columns: str | None = _option(COURSE, None, str, "COLUMNS",
        "Limits --scale or --standardize to these columns, by name or number: 1,3 or 2-10.")

    text: str | None = _option(TEXT, None, str, "COLUMN",
        "This column is text. Each word in the training rows becomes an input.")
    tokens: str = _option(TEXT, "words", OneOf(tuple(TOKENS)), "HOW",
        "How a text is split: into words, at spaces, or at spaces with each punctuation mark and "
        "digit standing alone (punctuation).")
    word_counts: bool = _option(TEXT, False, None, "",
        "An input counts how often its word occurs, in place of 0 or 1.")
    min_docs: int | None = _option(TEXT, None, whole(1), "N",
        "Keeps only the words that are in this many training rows or more.")
    stop_words: str | None = _option(TEXT, None, str, "FILE",
        "A list of words to drop from every text.")
    ngrams: int | None = _option(TEXT, None, whole(1, 10), "N",
        "Adds runs of up to this many words as inputs, such as not good.")
    top: int = _option(TEXT, 10, whole(1), "N",
        "How many of the largest weights to list, when there are too many to show them all.")

    max_steps: int | None = _option(STOPPING, None, whole(0), "N",
        "Stops after this many visits to a point.")
    max_updates: int | None = _option(STOPPING, None, whole(0), "N",
        "Stops after this many changes to the weights.")
    max_epochs: int | None = _option(STOPPING, None, whole(0), "N",
        "Stops after this many passes over the data; 1,000 if no limit is given.")
    patience: int | None = _option(STOPPING, None, whole(1), "N",
        "Stops after this many epochs in a row that do not beat the best training accuracy so "
        "far, or the least loss of the delta rule.")
    tol: float | None = _option(STOPPING, None, values.not_negative, "T",
        "An epoch must beat the best by more than this. Alone, it means a patience of 1.")
    keep_going: bool = _option(STOPPING, False, None, "",
        "Runs to the limit even after converging, for averages of a fixed length.")
    # fmt: on

    def __post_init__(self) -> None:
        if self.rate == self._usual_rate:
            object.__setattr__(self, "rate", None)  # so that equal runs have equal setups
        for names, why in _CONFLICTS.items():
            if len(given := [name for name in names if getattr(self, name)]) > 1:
                raise InputError(f"{flag(given[0])} and {flag(given[1])} {why}. Keep one.")
        if self.test_label_file is not None and self.test is None:
            raise InputError("--test-label-file holds the labels of a test file. Add --test FILE.")
        if self.has_many_classes and (self.positive or self.negative):
            many = next(flag(name) for name in CLASS_OPTIONS if getattr(self, name))
            raise InputError(f"{many} keeps every class. Drop it, or the choice of classes.")
        if self.scale_columns is not None and not (self.scale or self.standardize):
            raise InputError(
                f"{flag('scale_columns')} needs {flag('scale')} or {flag('standardize')}. Add one."
            )
        self._check_order()
        if self.kernel != "none" and (self.init != "zero" or self.fixed_bias):
            option = flag("fixed_bias" if self.fixed_bias else "init")
            raise InputError(
                f"A kernel perceptron starts from α = 0. Drop {option} or {flag('kernel')}."
            )
        for name, kernels in KERNEL_OPTIONS.items():
            if getattr(self, name) is not None and self.kernel not in kernels:
                needed = f"{flag('kernel')} {' or '.join(kernels)}"
                raise InputError(f"{flag(name)} needs {needed}. Add or drop it.")

    def _check_order(self) -> None:
        order = f"{flag('order')} {self.order}"
        if self.batch and (self.order != "cyclic" or self.start_row or self.order_file):
            raise InputError(
                f"{flag('batch')} adds up a whole epoch, so no order applies. Drop one."
            )
        if self.order_file is not None and self.order != "cyclic":
            raise InputError(f"--order-file is an order of its own. Drop {order}.")
        if self.start_row is not None and self.order not in ("cyclic", "shuffle-once"):
            raise InputError(f"{order} has no cycle to start. Drop {flag('start_row')}.")

    @property
    def _usual_rate(self) -> float:
        return RULES[self.rule].usual_rate if isinstance(self.rule, str) else 1.0

    @property
    def learning_rate(self) -> float:
        return self.rate or self._usual_rate

    @property
    def has_many_classes(self) -> bool:
        """Whether the options ask for weights for each class. Some datasets imply them anyway."""
        return any(getattr(self, name) for name in CLASS_OPTIONS)

    @property
    def files(self) -> list[str]:
        """The data, and every other file that is named."""
        return [self.data, *filter(None, (getattr(self, name) for name in FILE_OPTIONS))]

    @property
    def start_kind(self) -> str:
        """zero, random, regression, or given (as numbers)."""
        kind = self.init.partition(":")[0]
        return kind if kind in ("zero", "random", "regression") else "given"

    @property
    def uses_seed(self) -> bool:
        """Whether the seed changes the run, even on the same points."""
        is_random = self.order not in ("cyclic", "first")
        return is_random or self.start_kind == "random" or self.test_fraction is not None

    def with_texts(self, texts: Mapping[str, Any]) -> "Setup":
        """A copy with some options changed, each given as it would be typed."""
        if texts.get("multiclass") or texts.get("one_vs_rest"):  # each replaces the other
            texts = {"multiclass": None, "one_vs_rest": None, **texts}
        changed = {name: OPTIONS[name].read(text) for name, text in texts.items()}
        if "notation" in changed:
            changed.setdefault("init", self.init_in(changed["notation"]))
        return replace(self, **changed)

    def init_in(self, notation: str) -> str:
        """The text that gives the same first weights in that notation."""
        if self.start_kind != "given" or self.no_bias or notation == self.notation:
            return self.init
        return ";".join(rewritten(row, self.notation, notation) for row in self.init.split(";"))

    def texts(self, base: "Setup | None" = None) -> dict[str, Any]:
        """The options that differ from `base` or the defaults, as they would be typed."""
        base = base or Setup()
        base = replace(base, init=base.init_in(self.notation))  # as `with_texts` would leave it
        return {
            name: option.write(getattr(self, name))
            for name, option in OPTIONS.items()
            if getattr(self, name) != getattr(base, name)
        }

    def with_data(self, data: str) -> "Setup":
        """For other data. It keeps the way of learning, and drops what belonged to the old data."""
        features = (name for name, option in OPTIONS.items() if option.group == FEATURES)
        dropped = (*DATA_OPTIONS, *features, "start_row", "image", "scale", "scale_columns")
        dropped += ("test_fraction", "init")
        cleared = {name: OPTIONS[name].default for name in dropped}
        tie = "mistake" if self.tie == "first" else self.tie
        return replace(self, data=data, tie=tie, **cleared)


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    group: str
    parse: ValueParser | None  # None for a switch
    metavar: str
    about: str

    @property
    def flag(self) -> str:
        return flag(self.name)

    @property
    def repeats(self) -> bool:
        return self.default == ()

    def read(self, text: Any) -> Any:
        if text is None:
            return self.default
        if self.parse is None:
            return bool(text)
        if isinstance(text, UserCode):
            return text
        if self.repeats:
            if not isinstance(text, Iterable):
                raise InputError(f"{self.flag} takes a text or a list of them, not {text!r}.")
            return (text,) if isinstance(text, str) else tuple(map(str, text))
        return parsed(self.parse, str(text), self.flag)

    def write(self, value: Any) -> Any:
        if value is None or self.parse is None:
            return value
        if self.repeats:
            return list(value)
        return exact(value) if isinstance(value, float) else str(value)


def parsed(parse: ValueParser, text: str, option: str) -> Any:
    try:
        return parse(text)
    except ValueError as expected:
        raise InputError(f"{option} takes {expected}, not {quoted(text)}.") from None


OPTIONS = {
    f.name: Option(f.name, f.default, *f.metadata["option"]) for f in fields(Setup) if f.metadata
}
KERNEL_OPTIONS = {"degree": ("poly",), "gamma": ("poly", "rbf"), "coef0": ("poly",)}
RULE_OPTIONS = ("update_margin",)  # a rule takes one by having a field of its name
# With the weights, these decide what a point is predicted to be.
PREDICTION_OPTIONS = {
    *("scale", "features", "add_feature", "no_bias", "kernel", *KERNEL_OPTIONS),
    *("standardize", "scale_columns", "multiclass", "one_vs_rest", "tie", "rate", "arithmetic"),
}
GENERATOR_OPTIONS = ("n", "dim", "gap", "flip")
TABLE_OPTIONS = ("label", "columns", "positive", "negative", "one_hot", "missing")
READ_OPTIONS = (
    "label_file", "negative_file", "arrays", "sheet", "skip_rows", "transpose", "encoding", "text",
)
WORD_OPTIONS = ("tokens", "word_counts", "min_docs", "stop_words", "ngrams")
TEXT_OPTIONS = ("text", *WORD_OPTIONS)
CLASS_OPTIONS = ("multiclass", "one_vs_rest", "classes")
# These options determine the points and their labels.
SHAPING_OPTIONS = (
    *GENERATOR_OPTIONS, *TABLE_OPTIONS, *READ_OPTIONS, *WORD_OPTIONS, *CLASS_OPTIONS,
)
FILE_OPTIONS = (
    "test", "order_file", "label_file", "negative_file", "test_label_file", "stop_words",
)
DATA_OPTIONS = (*SHAPING_OPTIONS, *FILE_OPTIONS)

# These say how to learn, as against what to learn from and how to write it.
LEARNING_OPTIONS = (
    *(name for name, option in OPTIONS.items() if option.group in (RULE, FEATURES, STOPPING)),
    *("rule", "batch", "scale", "scale_columns"),
)
