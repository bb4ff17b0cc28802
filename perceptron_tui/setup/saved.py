"""A run as one JSON file. It holds the points, the start and the log, not only a seed."""

import base64
import hashlib
import json
import math
import re
import zlib
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np

from perceptron_tui.core import Limits, Need, is_sparse, numbered_columns
from perceptron_tui.core.points import from_parts
from perceptron_tui.core.rules.catalogue import RULES
from perceptron_tui.core.rules.own import OwnRule, UserCode
from perceptron_tui.data.bag import PATTERNS, Bag
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.tables.layout import Field, Layout, as_generated
from perceptron_tui.setup.options import DATA_OPTIONS, Setup
from perceptron_tui.setup.problem import Frame, Problem, Run, Source
from perceptron_tui.setup.source import Cursor
from perceptron_tui.support import Floats, InputError, Ints, finish, printable
from perceptron_tui.support.errors import RuleProblem
from perceptron_tui.support.files.reading import MAX_BYTES, read_text
from perceptron_tui.support.files.writing import writing
from perceptron_tui.support.limits import MAX_CELLS
from perceptron_tui.support.shell import shell_line

FORMAT = "perceptron-tui run"
VERSION = 4
_CELLS_LISTED = 200_000
_WRONG_CONTENTS = (ValueError, LookupError, TypeError, AttributeError, OverflowError)
_LABEL_NOTE = re.compile(r"The label is column (\d+)(?: \((.*?)\))?(?:: .* is -1)?\.", re.S)


def is_saved_run(content: bytes) -> bool:
    """Whether this looks like a saved run, even a damaged one. Other JSON is read as data."""
    head, tail = (part.replace(b"\0", b"") for part in (content[:200], content[-200:]))
    is_object = head.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{")
    return is_object and (b'"checksum"' in head or FORMAT.encode() in head + tail)


def save_run(frame: Frame, path: str) -> None:
    problem, log, source = frame.problem, frame.run.log, frame.problem.source
    texts = problem.setup.texts()
    options = {k: v for k, v in texts.items() if k not in DATA_OPTIONS or k == "one_vs_rest"}
    body: dict[str, Any] = {
        "setup": options,
        "data": _dataset_to_json(source.dataset),
        "test": source.test and _dataset_to_json(source.test),
        "order_rows": None if source.order_rows is None else (source.order_rows + 1).tolist(),
        "start": problem.learner.start.tolist() if problem.has(Need.WEIGHTS) else None,
        "update_steps": log.steps[: frame.updates].tolist(),
        "update_rows": (log.rows[: frame.updates] + 1).tolist(),
        "position": frame.step,
    }
    if not problem.rule.meets:  # its code may change, and this will show it
        body["end"] = frame.state.tolist()
    document = {"format": FORMAT, "version": VERSION, "checksum": _checksum(body), "run": body}
    text = json.dumps(document, separators=(",", ":")) + "\n"
    if len(text) > MAX_BYTES:
        raise InputError(
            f"This run would take over {MAX_BYTES >> 20} MB, too much to open again. "
            "Save an earlier moment, or fewer points."
        )
    with writing(path) as file:
        file.write(text)


def open_saved_run(content: bytes, path: str, rule: str | UserCode | None = None) -> Cursor:
    """`rule` is what --rule gave. A saved run names a rule file, but never loads it."""
    try:
        document = json.loads(content)
        if document["format"] != FORMAT:
            raise ValueError("it is another kind of file")
        if (version := document["version"]) <= VERSION:
            if document["checksum"] != _checksum(document["run"]):
                raise ValueError("it has been changed")
            if version < 4:
                _from_format_3(document["run"])
            return _restore(document["run"], path, rule)
    except RuleProblem:
        raise
    except (*_WRONG_CONTENTS, RecursionError, zlib.error):
        raise InputError(
            f"{path} is not a valid saved run: it is damaged or edited. "
            "Ask for the file again, or open the data that it was made from."
        ) from None
    raise InputError(
        f"{path} was saved by a newer release (format {version}; this one reads "
        f"up to {VERSION}). Upgrade perceptron-tui to open it."
    )


def _from_format_3(body: dict[str, Any]) -> None:
    body["setup"]["arithmetic"] = "float"
    for dataset in (body["data"], body["test"]):
        if dataset and dataset.get("bag", {}).get("tokens") == "words":
            dataset["bag"]["tokens"] = "letters"


def _restore(body: dict[str, Any], path: str, rule: str | UserCode | None) -> Cursor:
    texts = body["setup"]
    if (name := texts.get("rule", "perceptron")) not in RULES:
        if rule is None:
            raise RuleProblem(
                f"{path} was made with the rule in {printable(name)}. A saved run never loads a "
                f"file by itself. If you trust that file, add --rule {shell_line([name])} on the "
                "command line."
            )
        texts = texts | {"rule": rule}
    setup = replace(Setup().with_texts(texts), data=path)
    listed, start, position = body["order_rows"], body["start"], int(body["position"])
    dataset = _dataset_from_json(body["data"])
    setup = replace(setup, multiclass=dataset.multiclass and not setup.one_vs_rest)
    source = Source(
        dataset,
        body["test"] and _dataset_from_json(body["test"]),
        None if listed is None else np.array(listed, dtype=np.intp) - 1,
        saved_setup=setup,
    )
    problem = Problem(setup, source, None if start is None else np.array(start, dtype=float))
    steps = np.array(body["update_steps"], dtype=np.int64)
    rows = np.array(body["update_rows"], dtype=np.intp) - 1
    sound = (
        steps.shape == rows.shape
        and (np.diff(np.concatenate([[0], steps, [position + 1]])) > 0).all()
        and ((rows >= 0) & (rows < len(problem))).all()
        and (start is None or len(start) == problem.space.width * len(problem.model.vector_names))
    )
    if not sound:
        raise ValueError("the log does not fit the data")
    if run := _as_it_was(Run(problem), steps, rows, position, body):
        return Cursor(run, position)
    problem = Problem(setup, source)
    problem.notes.append("The rule has changed since this run was saved, so it starts again.")
    return Cursor(Run(problem))


def _as_it_was(
    run: Run, steps: Ints, rows: Ints, position: int, body: dict[str, Any]
) -> Run | None:
    """None if the rule no longer behaves as it did. Only training again can show that it does."""
    rule = run.problem.rule
    if "rule_hash" in body:  # format 3 kept a hash of the file, and not where the run ended
        text = read_text(rule.code.name) if isinstance(rule, OwnRule) else ""
        if hashlib.sha256("\n".join(text.splitlines()).encode()).hexdigest() != body["rule_hash"]:
            return None
    if bool(rule.meets) == bool(body.keys() & {"end", "rule_hash"}):
        return None
    if rule.meets:
        run.restore(steps, rows, position)
        return run
    finish(run.reach(Limits(steps=position)))
    end = run.log.state(len(run.log))
    has_same_updates = np.array_equal(run.log.steps, steps)
    return run if has_same_updates and np.allclose(end, body.get("end", end), atol=0) else None


def _checksum(body: object) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _dataset_to_json(dataset: Dataset) -> dict[str, Any]:
    is_numbered = is_sparse(dataset.points) and dataset.columns == numbered_columns(dataset.dim)
    saved = {
        "name": dataset.name,
        "columns": None if is_numbered else list(dataset.columns),
        "classes": dataset.classes,
        "notes": dataset.notes,
        "dropped_rows": dataset.dropped_rows,
        "points": _points_to_json(dataset.points),
        "labels": dataset.labels.astype(int).tolist(),
        "layout": dataset.layout and asdict(dataset.layout),
        "multiclass": dataset.multiclass,
        "image": dataset.image,
        "fixed": dataset.fixed,
    }
    if dataset.unfilled is not None:
        saved["unfilled"] = _points_to_json(dataset.unfilled, gaps=True)
    if dataset.bag is not None:
        saved |= {"texts": dataset.texts, "bag": _bag_to_json(dataset.bag)}
    return saved


def _bag_to_json(bag: Bag) -> dict[str, Any]:
    """Its terms are the first of the columns, so only their number is saved."""
    saved = {field.name: getattr(bag, field.name) for field in fields(bag)}
    return saved | {"stop_words": sorted(bag.stop_words), "terms": len(bag.terms)}


def _with_texts(dataset: Dataset, saved: dict[str, Any]) -> Dataset:
    texts, how = list(map(str, saved["texts"])), saved["bag"]
    bag = Bag(
        how["tokens"],
        bool(how["counts"]),
        int(how["ngrams"]),
        frozenset(map(str, how["stop_words"])),
        tuple(dataset.columns[: how["terms"]]),
        int(how["min_docs"]),
    )
    if len(texts) != len(dataset) or bag.tokens not in PATTERNS:
        raise ValueError("the texts do not fit the points")
    return replace(dataset, texts=texts, bag=bag)


def _points_to_json(points: Floats, gaps: bool = False) -> Any:
    def listed(values: Any) -> Any:
        values = np.where(np.isnan(values), np.array(None), values) if gaps else values
        return np.asarray(values).tolist()

    if is_sparse(points):
        return {name: listed(part) for name, part in points.parts().items()}
    return listed(points) if points.size <= _CELLS_LISTED else _packed(points)


def _packed(points: Floats) -> dict[str, Any]:
    """A list of numbers takes many times their memory. Pixels need only a byte each."""
    with np.errstate(invalid="ignore"):
        small = points.astype("u1")
    values = small if np.array_equal(small, points) else np.ascontiguousarray(points, "<f8")
    packed = base64.b64encode(zlib.compress(values.data, 1)).decode()
    return {"packed": packed, "type": values.dtype.name, "shape": list(points.shape)}


def _unpacked(saved: dict[str, Any]) -> Floats:
    kind, shape = np.dtype({"uint8": "u1", "float64": "<f8"}[saved["type"]]), saved["shape"]
    if not 0 < math.prod(map(int, shape)) <= MAX_CELLS:
        raise ValueError("there are too many points")
    packed, size = base64.b64decode(saved["packed"]), math.prod(shape) * kind.itemsize
    values = zlib.decompressobj().decompress(packed, size)
    return np.frombuffer(values, kind).reshape(shape).astype(float)


def _points_from_json(saved: Any) -> Floats:
    if not isinstance(saved, dict):
        return np.array(saved, float)
    return _unpacked(saved) if "packed" in saved else from_parts(saved, "The run")


def _dataset_from_json(saved: dict[str, Any]) -> Dataset:
    multiclass, classes = bool(saved.get("multiclass")), tuple(map(str, saved["classes"]))
    points = _points_from_json(saved["points"])
    labels = np.array(saved["labels"], np.intp if multiclass else float)
    names = saved["columns"]
    columns = numbered_columns(points.shape[1]) if names is None else tuple(map(str, names))
    allowed = range(len(classes)) if multiclass else (-1, 1)
    fits = points.shape == (len(labels), len(columns)) and len(classes) == len(allowed)
    if not fits or not np.isin(labels, allowed).all():
        raise ValueError("the points do not fit their labels")
    image = saved.get("image") and (int(saved["image"][0]), int(saved["image"][1]))
    notes, dropped = tuple(map(str, saved["notes"])), int(saved["dropped_rows"])
    dataset = Dataset(
        str(saved["name"]),
        points,
        labels,
        columns,
        classes,
        notes,
        dropped,
        multiclass=multiclass,
        image=image,
        fixed=tuple(saved.get("fixed", ("classes", "inputs"))),  # as they were before format 4
        unfilled=_points_from_json(saved["unfilled"]) if "unfilled" in saved else None,
    )
    if "bag" in saved:
        dataset = _with_texts(dataset, saved)
    if "layout" not in saved:
        return replace(dataset, layout=_layout_from_notes(dataset))
    return replace(dataset, layout=saved["layout"] and _layout_from_json(saved["layout"]))


def _layout_from_json(saved: dict[str, Any]) -> Layout:
    def names(key: str) -> tuple[str, ...] | None:
        return None if saved[key] is None else tuple(map(str, saved[key]))

    def field(entry: dict[str, Any]) -> Field:
        categories = entry["categories"] and tuple(map(str, entry["categories"]))
        return Field(entry["number"], entry["header"], categories)

    return Layout(
        field(saved["label"]),
        tuple(map(field, saved["inputs"])),
        int(saved["width"]),
        names("positive") or (),
        names("negative"),
        names("labels"),
        saved["first_index"],
        names_required=bool(saved["names_required"]),
        options=ReadOptions(**saved["options"]),
        text=field(saved["text"]) if saved.get("text") else None,
        missing=saved.get("missing"),
    )


def _layout_from_notes(dataset: Dataset) -> Layout:
    """Format 1 may lack the layout, and then it is rebuilt from the notes."""
    found = _LABEL_NOTE.fullmatch(dataset.notes[0]) if dataset.notes else None
    if found is None:  # built-in data whose labels are -1 and 1
        return as_generated(dataset.columns)
    number, header = int(found[1]), found[2]
    left_out = {
        int(column)
        for note in dataset.notes
        if note.startswith("Left out column")
        for column in re.findall(r"column (\d+)", note)
    }
    width = max(dataset.dim + 1 + len(left_out), number)
    numbers: list[int | None] = [j for j in range(1, width + 1) if j not in {number, *left_out}]
    if len(numbers) != dataset.dim:  # --columns chose among them
        numbers = [None] * dataset.dim
    inputs = [Field(j, name if header else None) for j, name in zip(numbers, dataset.columns)]
    negative, positive = (_values(name) for name in dataset.classes)
    has_others = any(note.endswith("of other classes.") for note in dataset.notes)
    layout = Layout(
        # The note shortens a long name, so in that case use only the column number.
        Field(number, None if header and header.endswith("…") else header),
        tuple(inputs),
        width,
        positive,
        None if negative == ("the rest",) else negative,
        None if negative == ("the rest",) or has_others else (*negative, *positive),
    )
    is_libsvm = (number, header) == (1, "label") and all(
        re.fullmatch(r"x\d+", name) for name in dataset.columns
    )
    if is_libsvm:
        indexed = tuple(Field(int(name[1:]) + 1, name) for name in dataset.columns)
        return replace(layout, inputs=indexed, first_index=1)
    return layout


def _values(name: str) -> tuple[str, ...]:
    """List the label values that a class name may mean: "a, b" can be one value or two."""
    return tuple(dict.fromkeys([name, *name.split(", ")]))
