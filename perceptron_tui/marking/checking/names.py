"""What the names of a program's methods, arguments and attributes say about their roles."""

import re
from collections.abc import Sequence

# Patterns for names, in small letters. An earlier one wins over a later one.
METHODS = (
    "fit",
    "train",
    "learn",
    r"(fit|train|learn|lern|trein|entren|entrain)\w*|\w+_(fit|train|training|learn|learning)",
    r"run\w*|optimi[sz]e|(\w+_)?(perceptron|pla|pocket)(_\w+)?",
    r"update\w*",
)
PREDICTS = "predict", r"pred(ecir|izer|ire)|classif(y|icar|ier)|clasificar|guess"
HELPERS = (
    r".*(plot|draw|show|visuali|print|test|split|load|predict|classify|eval|accura|score|generat"
    r"|activat).*"
)
DRAWS = r"plt\..*|(?!.*(train|fit|learn|update)).*(plot|draw|visuali)[^.]*"
ONE_EPOCH = r"partial_fit|(\w+_)?(epoch|pass|once)"
_SWITCH = r"(show|print|plot|log|use|is)_"
ARGUMENTS = {
    "epochs": (
        rf"(?!{_SWITCH}).*ep(och|oca|oque|ok).*",
        rf"(?!{_SWITCH})(.*(?<!cr)iter.*|.*(passes|rounds|cycles|steps|loops|updates)|(max|n)_?it)",
    ),
    "rate": (
        r"(?!.*(iterate|generate|separate|err|accura|success|decay)).*rate|(.*_)?l_?r|eta_?0?|step_?size|learn(ing)?_?(step|const\w*|factor)",
        r"al(ph|f)a|(ta[xs]a|taux)\w*|step",
    ),
    "seed": (r"(random_?)?(seed|state)|semilla",),
    "generator": (r"rng|(random_?)?generator",),
    "shuffle": (r"shuffle",),
}
WEIGHTS = (
    r"(?!b(ias)?_)(\w+_)?(w|wts?|weights?|w(eight)?_?vec(tor)?|coefs?|coefficients)(_init|_start)?",
    r"(\w+_)?theta|beta|omega|ws|param(eter)?s|pesos?|poids|gewichte?|wagi|bobot|(?!bias)\w*wei(gh|gt|ht)\w*|w_?0",
)
BIAS = (
    r"b(ias)?_?w(eight)?|w(eight)?_?b(ias)?",
    r"(\w+_)?(b|bias|bais|biases|intercept|(w|theta|beta)_?0|sesgo|vies|biais)(_init|_start|_term)?",
    r"threshold|theta|offset|umbral|limiar|schwelle|seuil",
)
ANY_WEIGHT = "|".join([*WEIGHTS, *BIAS, r"w_?\d"])
LABELS = (
    r"ys?\d?|y_?(train|data|true|list|set|vec\w*)|y_\w+|\w+_y|\w*(label|lable|target|output|desired"
    r"|expected|answer|etiqueta|salida|saida|rotulo)\w*|(\w+_)?(class|classes|results?)"
)
TABLE = (
    r"\w*X|[xX]_\w+|\w+_([xX]|list|set)|\w*(data|train|matrix|samples|points|inputs|examples)\w*"
)
INPUTS = (
    r"\w*(features?|inputs?|dims?|dimensions?|attributes|entradas)(_?(size|dim|count|length|len|n"
    r"|num|number|shape))?|size|[nd]|(n|num|number)_?(of_)?weights"
)
# Arguments that must be given, although they are no part of the exercise.
EXTRAS = {
    "rows": r"(n|num)_?(samples|rows|points|examples)",
    "one": r"(n|num|number|no)_?(of_)?outputs?|outputs?_?(size|dim|num)",
    "activation": r"\w*(activa[tc]|ativa|act_?f|step_?f|transfer)\w*",
    "no": r"(is_|do_)?(verbose|debug|plot|show|print|draw|visuali)\w*",
    "text": r"title|\w*(name|file|path)",
    "zero": r"b|bias|threshold|theta|margin|tol\w*|eps(ilon)?",
    "test y": LABELS,
    "test X": f"(?!.*(idx|index|indices))({TABLE}|test)",
}


class Unclear(Exception):
    """It is not known how to call the code, or where it leaves the weights."""


class SeveralMethods(Unclear):
    def __init__(self, doubt: str, example: str) -> None:
        super().__init__(doubt)
        self.example = example


def fits(pattern: str, name: str) -> bool:
    return any(re.fullmatch(pattern, form) for form in (name, name.lower().strip("_")))


def best_names(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those that fit the first pattern that any of them fits."""
    for pattern in patterns:
        if found := [name for name in names if fits(pattern, name)]:
            return found
    return []
