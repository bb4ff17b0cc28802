"""The data screen: built-in sets with a preview and their parameters, and the way to files."""

from collections.abc import Iterable

from textual import events
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from perceptron_tui.data.builtin.catalogue import BUILTIN, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.render.cells import Canvas
from perceptron_tui.render.plots.pictures import draw_preview
from perceptron_tui.setup.options import GENERATOR_OPTIONS, Setup
from perceptron_tui.setup.source import load_source
from perceptron_tui.support import InputError
from perceptron_tui.tui.canvas_widget import CanvasWidget
from perceptron_tui.tui.dialogs.basic import Dialog
from perceptron_tui.tui.dialogs.browser import Browser
from perceptron_tui.tui.dialogs.columns import ColumnQuestions
from perceptron_tui.tui.loading import open_instead
from perceptron_tui.tui.saving import unless_unsaved

_FILE, _COLUMNS = "Open a file…", "Label and columns…"
_ABOUT = {
    _FILE: "A table (CSV, TSV, LIBSVM, ARFF, .xlsx, .mat, .npz) or a saved run.",
    _COLUMNS: "Choose the label, classes and columns of the data in use.",
}
_PARAMETERS = (*GENERATOR_OPTIONS, "seed")
_MAX_PREVIEWED = 20_000


class DataScreen(Dialog):
    TITLE = "Data"
    DEFAULT_CLASSES = "tall"
    keys_hint = "↑ ↓ or type a name · tab parameters · enter open · esc close"
    DEFAULT_CSS = """
    DataScreen OptionList { width: 22; }
    DataScreen #detail { padding-left: 1; }
    DataScreen CanvasWidget { height: 1fr; }
    DataScreen #parameters { height: 1; }
    DataScreen #parameters > .row { width: 1fr; }
    """
    _preview: Dataset | None = None
    _typed = ""

    def contents(self) -> Iterable[Widget]:
        problem = self.host.session.problem
        from_files = [_FILE] if problem.source.table is None else [_FILE, _COLUMNS]
        self._names = [*from_files, *BUILTIN]
        options = OptionList(*(self.plain(f" {name}") for name in self._names))
        data = problem.setup.data
        options.highlighted = self._names.index(data) if data in BUILTIN else 0
        fields = [self.field(name, id=name) for name in _PARAMETERS]
        yield Horizontal(
            options,
            Vertical(
                Static(id="about"),
                CanvasWidget(self.host.cell_theme, self._paint),
                Horizontal(*fields, id="parameters"),
                id="detail",
            ),
        )

    @property
    def _chosen(self) -> str:
        return self._names[self.query_one(OptionList).highlighted or 0]

    def on_key(self, event: events.Key) -> None:
        """Typing goes to the first name that begins so. Any other name may be a file's."""
        options = self.query_one(OptionList)
        is_typing = event.is_printable and options.has_focus and (self._typed or event.key != "q")
        self._typed = self._typed + (event.character or "").lower() if is_typing else ""
        if is_typing:
            event.stop()
            found = (i for i, name in enumerate(self._names) if name.startswith(self._typed))
            options.highlighted = next(found, self._names.index(_FILE))

    def _texts(self) -> dict[str, str | None]:
        fields = (field for field in self.query(Input) if field.parent and field.parent.display)
        return {field.id or "": field.value.strip() or None for field in fields}

    def _paint(self, canvas: Canvas) -> None:
        if self._preview is not None:
            draw_preview(canvas, self._preview)

    def on_option_list_option_highlighted(self) -> None:
        name, setup = self._chosen, self.host.session.problem.setup
        entry, current = generator(name), setup.texts() if name == setup.data else {}
        about = _ABOUT.get(name) or BUILTIN[name].about
        self.query_one("#about", Static).update(self.plain(about))
        usual = {"n": entry.n, "dim": 2, "gap": entry.gap, "flip": 0, "seed": 0} if entry else {}
        for field in self.query(Input):
            assert field.id is not None and field.parent is not None
            field.parent.display = entry is not None and field.id in (*entry.options, "seed")
            field.placeholder = f"{usual.get(field.id, 0):g}"
            with field.prevent(Input.Changed):
                field.value = current.get(field.id, "")
        self.on_input_changed()

    def on_input_changed(self) -> None:
        name = self._chosen
        self._preview = self.host.session.problem.source.dataset if name == _COLUMNS else None
        self.show_error(None)
        try:
            setup = Setup(name).with_texts(self._texts())
            if name in BUILTIN and (setup.n or 1) * (setup.dim or 2) <= 2 * _MAX_PREVIEWED:
                self._preview = load_source(setup).dataset
        except InputError as error:
            self.show_error(error)
        self.query_one(CanvasWidget).repaint()

    def on_input_submitted(self) -> None:
        self.on_option_list_option_selected()

    def on_option_list_option_selected(self) -> None:
        host, name, texts = self.host, self._chosen, self._texts()
        problem = host.session.problem
        if name == _FILE:
            self.close_and(lambda: host.show(Browser()))
        elif name == _COLUMNS and problem.source.table is not None:
            questions = ColumnQuestions(host, problem.source.table, problem.setup)
            self.close_and(lambda: unless_unsaved(host, questions.ask))
        elif not self.query_one(".error").display:
            self.close_and(lambda: open_instead(host, name, **texts))
