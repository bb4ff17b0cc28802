"""What a view, a table or a claim may need from a run.

The rule, the schedule and the model each list the needs that they do not meet, with the words that
finish the sentence "The proof needs ...". So a view never asks what kind of run it has.
"""

from enum import Flag, auto


class Need(Flag):
    NOTHING = 0
    WEIGHTS = auto()  # written out, and not left in a kernel's space
    TWO_CLASSES = auto()  # with one vector of weights between them
    ONE_LEARNER = auto()  # and not a separate one for each class
    ONLINE = auto()  # every update comes from one point
    PERCEPTRON = auto()  # the rule for which the mistake bound was proved
    LOSS = auto()  # a rule that descends the squared error

    PROOF = PERCEPTRON | ONLINE | ONE_LEARNER
    DUAL_FORM = PERCEPTRON | ONLINE | TWO_CLASSES  # w = w₀ + η Σ α·y·x
    ONE_VECTOR = WEIGHTS | TWO_CLASSES


Unmet = dict[Need, str]
