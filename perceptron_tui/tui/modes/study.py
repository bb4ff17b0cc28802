"""The generalisation study in the app. It fills in live."""

from dataclasses import replace
from functools import partial
from typing import Any

from perceptron_tui.analysis.hoeffding import MAX_N, SWEEP_SIZES, Design, Study
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.views import study as view
from perceptron_tui.render.views.study import meaning
from perceptron_tui.setup import values
from perceptron_tui.setup.options import parsed
from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Menu, MenuLine, Prompt, TextDialog
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes.mode import Key, Mode, View, pair
from perceptron_tui.tui.playback import next_rung
from perceptron_tui.tui.saving import save_study_figure

_TASK = "study"
_EPSILONS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3)
_SIZES = (*SWEEP_SIZES, 10_000, 20_000)


class StudyMode(Mode):
    hints = [
        ("< >", "ε"),
        ("[ ]", "N"),
        ("s", "seed"),
        ("tab", "by N"),
        ("i", "details"),
        ("o", "set"),
    ]
    follows_the_run = shows_beats = False
    caption_lines = 3
    _begun = _stopped = _sweeping = False

    def __init__(self, host: Host, view: View) -> None:
        super().__init__(host, view)
        self.study = Study(Design())

    def begin(self, design: Design) -> None:
        self.study, self._begun, self._stopped = Study(design), True, False
        self.session.tasks.start(_TASK, self.study.carry_out())

    def catch_up(self) -> None:
        if not self._begun:
            self.begin(self.study.design)

    def keep_current(self) -> None:
        study, idle = self.study, _TASK not in self.session.tasks and not self._stopped
        if idle and self._sweeping and not study.sweep:
            self.session.tasks.start(_TASK, study.sweep_sizes())

    def leave(self) -> None:
        if _TASK in self.session.tasks:
            self._stopped = True
        self.session.tasks.cancel(_TASK)

    def draw(self, canvas: Canvas) -> list[Paragraph]:
        return view.draw(canvas, self.study, self._sweeping, self.session.controls.enlarged_panel)

    def draw_header(self, line: Canvas) -> None:
        design = self.study.design
        facts = f" · N = {design.n:,} · ε = {design.epsilon:g} · seed {design.seed}"
        end = line.write_spans(1, 0, [("Hoeffding", Ink.STRONG), (facts, Ink.FAINT)])
        done = f"{self.study.sets_done:,} of {design.test_sets:,} test sets "
        if end + len(done) < line.width:
            line.write_right(0, done)

    def status(self) -> Paragraph | None:
        if self._stopped:
            return Paragraph("Stopped. Press space to run the study again.", Ink.ACCENT)
        if _TASK in self.session.tasks:
            doing = "Testing" if self.study.learners else "Fitting the perceptron"
            return Paragraph(f"{doing}… Press space to stop.")
        return None

    def keys(self) -> list[Key]:
        epsilon, n = partial(self._step, "epsilon"), partial(self._step, "given_n")
        each_way = "a smaller ε (epsilon)", "a larger ε (epsilon)"
        return [
            *pair("< >", epsilon, "a smaller or larger ε", *each_way),
            *pair("[ ]", n, "a smaller or larger N", "a smaller N", "a larger N"),
            Key("s", lambda: self._set(seed=self.study.design.seed + 1), "a new target and sample"),
            Key("o", self._options, "type ε, the confidence, N or the seed"),
            Key("tab", self._toggle_sweep, "the histograms, or the sweep over N"),
            Key("i", self._explain, "the details, and what the result means"),
            Key("w", self._write_figure, "save the charts as a figure"),
            Key("space", self._stop_or_start, "stop, or run again"),
        ]

    def _set(self, **changes: Any) -> None:
        self.begin(replace(self.study.design, **changes))

    def _step(self, name: str, direction: int) -> None:
        design = self.study.design
        now, ladder = (design.epsilon, _EPSILONS) if name == "epsilon" else (design.n, _SIZES)
        value = next_rung(ladder, now, direction)
        if value is None:
            raise InputError("That is as far as this key goes. Press o to type a value.")
        self._set(**{name: value})

    def _toggle_sweep(self) -> None:
        self._sweeping = not self._sweeping

    def _stop_or_start(self) -> None:
        if _TASK in self.session.tasks:
            self.leave()
        else:
            self._set()

    def _explain(self) -> None:
        if not self.study.learners:
            raise InputError("There is no result to explain yet.")
        self.host.show(TextDialog("What this means", "\n\n".join(meaning(self.study.report()))))

    def _write_figure(self) -> None:
        if self.study.sets_done < self.study.design.test_sets or _TASK in self.session.tasks:
            raise InputError("The study is not finished. Press w when it is.")
        save_study_figure(self.host, self.study)

    def _options(self) -> None:
        def entry(name: str, label: str, parse: values.ValueParser) -> MenuLine:
            now = getattr(self.study.design, name)

            def accept(text: str) -> None:
                self._set(**{name: parsed(parse, text, label) if text else getattr(Design, name)})

            def ask() -> None:
                about = "Leave it empty for the default."
                self.host.show(Prompt(label, accept, about, str(now or "")))

            return f"{label}: {'from ε and the confidence' if now is None else now}", ask

        self.host.show(Menu("The study", [
            entry("epsilon", "ε", values.proper_share),
            entry("confidence", "Confidence", values.proper_share),
            entry("given_n", "N", values.whole(1, MAX_N)),
            entry("seed", "Seed", values.whole(0)),
        ]))  # fmt: skip
