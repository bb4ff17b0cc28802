"""Writing the run, its trace or its points from inside the app."""

import os
from collections.abc import Callable
from functools import partial

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.hoeffding import Study
from perceptron_tui.data.writing import lost_by_writing, suffix_for, write_points
from perceptron_tui.export.figures.choice import FIGURES, Look, check_figure_path
from perceptron_tui.export.tables import check_table_path
from perceptron_tui.export.traces import write_trace
from perceptron_tui.render.prose.settings import differences
from perceptron_tui.setup.problem import Frame
from perceptron_tui.setup.saved import save_run
from perceptron_tui.support import InputError, Work, listing
from perceptron_tui.support.files.reading import is_input, is_same_file, release
from perceptron_tui.support.files.writing import check_name, check_target, is_stream
from perceptron_tui.tui.dialogs.basic import Menu, Prompt
from perceptron_tui.tui.host import Host


def things_to_write(host: Host) -> list[tuple[str, Callable[[], None], str]]:
    """Each with what it is, the action that writes it, and other words for the search."""
    view = "this view" if host.view_name in (*FIGURES, "predictors") else "the main view"
    suffix = suffix_for(host.session.editor.dataset)
    view = "both runs" if host.session.scene.pinned else view
    return [
        ("The run: its data, setup and this moment (.json)", partial(_save_run, host), "session"),
        ("A trace of every step so far (.csv, .md or .tex)", partial(_save_trace, host, False),
            "table latex markdown"),
        ("A trace of the updates only (.csv, .md or .tex)", partial(_save_trace, host, True),
            "table latex markdown"),
        (f"The points ({suffix})", partial(save_points, host), "data"),
        (f"A figure of {view} (.png, .svg, .pdf or .gif)", partial(_save_figure, host),
            "picture image screenshot plot graph animation"),
    ]  # fmt: skip


def offer_saving(host: Host) -> None:
    host.show(Menu("Write to a file", [entry[:2] for entry in things_to_write(host)]))


def _ask_path(
    host: Host,
    usual: str,
    write: Callable[[str], Callable[[], None] | None],
    own_file_loses: str | None = None,
) -> None:
    """`write` may give something to do once the prompt has closed.

    The data's own file can be replaced only by something of its kind, which says what it loses.
    """

    def replace(path: str) -> None:
        release(path)
        if afterwards := write(path):
            afterwards()

    def accept(typed: str) -> Callable[[], None] | None:
        path, problem = os.path.expanduser(typed), host.session.problem
        if not path or is_stream(path):
            raise InputError("Give the name of a file.")
        is_own = is_input(path) and is_same_file(path, problem.setup.data)
        check_target(path, may_be_input=is_own and own_file_loses is not None)
        if not os.path.exists(path):
            return write(path)
        entries = [
            ("Choose another name", partial(_ask_path, host, typed, write, own_file_loses)),
            ("Replace it", partial(replace, path)),
        ]
        text = f"The data were read from it. Replacing it loses {own_file_loses}." if is_own else ""
        return partial(host.show, Menu(f"{typed} exists", entries, text))

    host.show(Prompt("Save as", accept, value=usual))


def _save_run(host: Host) -> None:
    session = host.session

    def write(path: str) -> None:
        save_run(session.scene.frame, check_name(path, ".json"))
        session.editor.mark_saved()
        session.say(f"Saved the run to {path}. Open it like any data.")

    is_saved_run = session.problem.source.saved_setup is not None
    loses = "the points, setup and moment as they were saved" if is_saved_run else None
    _ask_path(host, "run.json", write, loses)


def _save_trace(host: Host, updates_only: bool) -> None:
    session = host.session

    def write(path: str) -> None:
        work = write_trace(session.scene.frame, check_table_path(path), updates_only)
        next(work, None)  # opens the file, so that a bad place is refused while the prompt is up
        session.say(f"Writing {path}…")
        session.start_writing(path, work)

    _ask_path(host, "trace.csv", write)


def _save_figure(host: Host) -> None:
    scene, view = host.session.scene, host.view_name
    frame, controls = scene.frame, scene.controls
    if scene.pinned is not None:
        _save_race_figure(host, frame, scene.pinned.frame)
        return
    findings = Findings(scene.problem) if controls.hide_verdict else scene.findings
    # The other views show the last weights, whichever predictor the setup reports.
    usual = {"predictors": "pocket", "held-out": scene.problem.setup.predictor}
    predictor = (controls.predictor or usual[view]) if view in usual else "last"
    name = view if view in FIGURES else "main"
    if view in usual:
        name = "points" if scene.problem.test is None else "held-out"
    elif view == "slack" and (findings.slack is None or findings.separable):
        name = "evidence"  # as on the screen
    along_w = scene.looks_along_w and view not in usual
    look = Look(predictor, scene.axes, controls.zoom, along_w, controls.images)

    def draw(path: str) -> Work[str | None]:
        from perceptron_tui.export.figures.views import write_view

        return (yield from write_view(name, frame, findings, path, look))

    _ask_figure_path(host, draw, may_move=True)


def _save_race_figure(host: Host, own: Frame, pinned: Frame) -> None:
    def draw(path: str) -> Work[str | None]:
        from perceptron_tui.export.figures import style, sweeps

        yield 0.0
        a, b = own.problem.setup, pinned.problem.setup
        runs = {differences(a, b) or "this run": own, differences(b, a) or "pinned": pinned}
        return style.save(sweeps.runs_figure(runs), path)

    _ask_figure_path(host, draw, may_move=False)


def save_study_figure(host: Host, study: Study) -> None:
    def draw(path: str) -> Work[str | None]:
        from perceptron_tui.export.figures import experiments, style

        yield 0.0
        return style.save(experiments.study_figure(study), path)

    _ask_figure_path(host, draw, may_move=False)


def _ask_figure_path(host: Host, draw: Callable[[str], Work[str | None]], may_move: bool) -> None:
    def write(path: str) -> None:
        host.session.start_writing(path, draw(check_figure_path(path, may_move)))
        host.session.say(f"Drawing {path}…")

    _ask_path(host, "figure.png", write)


def save_points(host: Host, afterwards: Callable[[], None] | None = None) -> None:
    session = host.session

    def write(path: str) -> Callable[[], None] | None:
        write_points(session.editor.dataset, path)
        session.editor.mark_saved()
        session.say(f"Saved the points to {path}.")
        return afterwards

    table = session.problem.source.table
    loses = None if table is None else lost_by_writing(session.editor.original, table)
    _ask_path(host, f"points{suffix_for(session.editor.dataset)}", write, loses)


def unless_unsaved(host: Host, action: Callable[[], None]) -> None:
    """Do something that would lose the edits, asking first if they are not saved."""
    editor = host.session.editor
    if not editor.unsaved or editor.may_be_lost:
        action()
        return

    def discard() -> None:
        """They stay unsaved until they are replaced, since the action may yet be cancelled."""
        editor.may_be_lost = True
        try:
            action()
        finally:
            editor.may_be_lost = False

    host.show(Menu("Your edits are not saved", [
        ("Save them as CSV, then go on", partial(save_points, host, action)),
        ("Discard them", discard),
        ("Go back", lambda: None),
    ]))  # fmt: skip


def unless_writing(host: Host, action: Callable[[], None]) -> None:
    """Do something that would cut a file short, asking first if one is being written."""
    session = host.session
    if not (paths := session.being_written):
        action()
        return
    host.show(Menu(f"{listing(paths)} is still being written", [
        ("Finish it, then quit", partial(session.after_writing, action)),
        ("Quit now, without it", action),
        ("Go back", lambda: None),
    ]))  # fmt: skip
