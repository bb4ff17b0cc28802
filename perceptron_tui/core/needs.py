"""What a view, a table or a claim may need from a run.

Each part of a run lists the needs that it does not meet, with the words that finish the sentence
"The proof needs ...". So whatever cannot be shown is refused in a true sentence.
"""

from enum import Flag, auto


class Need(Flag):
    NOTHING = 0
    WEIGHTS = auto()  # explicit weights, which a kernel perceptron does not have
    LINEAR = auto()  # a score that is w·x in some space, as it is with weights or a kernel
    TWO_CLASSES = auto()  # two classes, separated by one weight vector
    ONE_LEARNER = auto()  # a single learner, not one for each class
    ONLINE = auto()  # every update comes from one point
    PERCEPTRON = auto()  # the rule for which the mistake bound was proved
    DENSE = auto()  # points with every zero written out, which can be plotted and solved
    LOSS = auto()  # a rule that descends the squared error

    BOUND = PERCEPTRON | LINEAR
    PROOF = BOUND | ONLINE | ONE_LEARNER
    DUAL_FORM = BOUND | ONLINE | TWO_CLASSES  # w = w₀ + η Σ α·y·x
    ONE_VECTOR = WEIGHTS | TWO_CLASSES


Unmet = dict[Need, str]
