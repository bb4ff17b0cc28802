"""What a view, a table or a claim may need from a run.

The rule, the schedule and the model each list the needs that they do not meet, with the words that
finish the sentence "The proof needs ...". So a view never asks what kind of run it has.
"""

from enum import Flag, auto


class Need(Flag):
    NOTHING = 0
    WEIGHTS = auto()  # explicit weights, which a kernel perceptron does not have
    TWO_CLASSES = auto()  # two classes, separated by one weight vector
    ONE_LEARNER = auto()  # a single learner, not one for each class
    ONLINE = auto()  # every update comes from one point
    PERCEPTRON = auto()  # the rule for which the mistake bound was proved
    DENSE = auto()  # points with every zero written out, which can be plotted and solved
    LOSS = auto()  # a rule that descends the squared error

    PROOF = PERCEPTRON | ONLINE | ONE_LEARNER
    DUAL_FORM = PERCEPTRON | ONLINE | TWO_CLASSES  # w = w₀ + η Σ α·y·x
    ONE_VECTOR = WEIGHTS | TWO_CLASSES


Unmet = dict[Need, str]
