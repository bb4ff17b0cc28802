"""Asks for a sentence, which the picture behind scores as it is typed."""

from textual.widgets import Input

from perceptron_tui.render.plots.scene import Controls
from perceptron_tui.tui.dialogs.basic import Prompt


class SentencePrompt(Prompt):
    keys_hint = "enter keep it (if empty, remove it) · esc close"

    def __init__(self, controls: Controls) -> None:
        super().__init__("Type a sentence", self._show, value=controls.sentence)
        self._controls, self._earlier = controls, controls.sentence

    def _show(self, text: str) -> None:
        self._controls.sentence = text

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.is_active:
            self.host.perform(lambda: self._show(event.value.strip()))

    def action_close(self) -> None:
        self.close_and(lambda: self._show(self._earlier))
