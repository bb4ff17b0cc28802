"""The code that needs scikit-learn. That is optional and slow to load, so import this late."""

from typing import Any

import sklearn.base
import sklearn.exceptions
import sklearn.utils

from perceptron_tui.estimator import checks

# For each method, whether each of its arguments is wanted, or the name that it comes under.
Requests = dict[str, dict[str, bool | str | None]]


class NotFittedError(checks.NotFittedError, sklearn.exceptions.NotFittedError):  # type: ignore[misc]
    """Can be caught as either this package's NotFittedError or scikit-learn's."""


def tags() -> Any:
    return sklearn.utils.Tags(
        estimator_type="classifier",
        target_tags=sklearn.utils.TargetTags(required=True),
        classifier_tags=sklearn.utils.ClassifierTags(),
        input_tags=sklearn.utils.InputTags(sparse=True),
    )


def cloned(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: sklearn.base.clone(value, safe=False) for name, value in parameters.items()}


def metadata_request(owner: str, requests: Requests) -> Any:
    from sklearn.utils.metadata_routing import MetadataRequest

    request = MetadataRequest(owner=owner)
    for method, aliases in requests.items():
        for name, alias in aliases.items():
            getattr(request, method).add_request(param=name, alias=alias)
    return request
