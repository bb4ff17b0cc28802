"""Which view is showing. Each keeps its state while the others are shown."""

from perceptron_tui.analysis.report import Report
from perceptron_tui.teaching.app_report import app_report
from perceptron_tui.tui.host import Host
from perceptron_tui.tui.modes.catalogue import VIEWS, place_of, views_of
from perceptron_tui.tui.modes.mode import Mode
from perceptron_tui.tui.modes.study import StudyMode


class ViewSwitcher:
    def __init__(self, host: Host, first: str) -> None:
        self._session = host.session
        self._modes = {name: view.mode(host, view) for name, view in VIEWS.items()}
        self.name = first
        self.mode.catch_up()

    @property
    def mode(self) -> Mode:
        return self._modes[self.name]

    def switch(self, name: str) -> None:
        if name != self.name:
            self.mode.leave()
            self.name = name
            self._session.controls.enlarged_panel = None
        if not self.mode.follows_the_run:
            self._session.pause()
        self.mode.catch_up()

    def open_tab(self, tab: int) -> None:
        """Show the tab's first view, or its next one if the tab is open already."""
        (open_tab, place), names = place_of(self.name), views_of(tab)
        self.switch(names[place % len(names) if open_tab == tab else 0])

    def report(self) -> Report:
        session, study = self._session, None
        if isinstance(self.mode, StudyMode) and self.mode.study.learners:
            study = self.mode.study.report()
        report = app_report(session.scene, self.name, study, session.playback.playing)
        return report | {"tab": place_of(self.name)[0]}
