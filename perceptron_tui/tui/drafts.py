"""A private copy of the unsaved points, which outlives a crash or a closed terminal.

Each app has a folder of its own, and holds a lock in it. So a folder that can be locked was left
behind, and the next start offers it.
"""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import localtime, strftime

from platformdirs import user_state_path

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.editor import Editor
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.tables.choice import Choice
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.selection import select
from perceptron_tui.data.writing import write_points
from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Menu
from perceptron_tui.tui.host import Host

_PREFIX = "perceptron-tui-draft-"


class Draft:
    def __init__(self, folder: Path) -> None:
        """Raises OSError if another app holds the folder."""
        from filelock import FileLock  # most starts find no draft, and need not import it

        self.file = folder / "points.csv"
        self._lock = FileLock(folder / "lock", thread_local=False)
        self._lock.acquire(timeout=0)

    def read(self) -> Dataset:
        table = read_table(self.file.read_bytes(), str(self.file))
        width = len(table.columns)
        points = extract(table, select(table, Choice(str(width), f"1-{width - 1}")))
        return replace(points, name="draft (edited)", notes=(), layout=None)

    def remove(self) -> None:
        self._lock.release()
        shutil.rmtree(self.file.parent, ignore_errors=True)


def _places() -> list[Path]:
    """The second is for a home that cannot be written."""
    places = [user_state_path("perceptron-tui", appauthor=False)]
    with suppress(OSError):
        places.append(Path(tempfile.gettempdir()))
    return places


def _new_draft() -> Draft:
    for place in _places():
        with suppress(OSError):
            place.mkdir(parents=True, exist_ok=True)
            return Draft(Path(tempfile.mkdtemp(prefix=_PREFIX, dir=place)))
    raise OSError("no folder can be written")


def _left_behind() -> Draft | None:
    """The latest draft of this user's that no app is using."""
    user, found = getattr(os, "getuid", lambda: 0)(), []
    for place in _places():
        with suppress(OSError):
            for folder in place.glob(f"{_PREFIX}*"):
                with suppress(OSError):
                    if folder.lstat().st_uid == user:
                        found.append(((folder / "points.csv").stat().st_mtime, folder))
    for _, folder in sorted(found, reverse=True):
        with suppress(OSError):
            return Draft(folder)
    return None


class DraftKeeper:
    """Follows the editor. It writes on a thread, so that a slow disk holds up no key."""

    def __init__(self) -> None:
        self.draft: Draft | None = None
        self.has_failed = False
        self._wanted: Dataset | None = None
        self._thread = ThreadPoolExecutor(1)

    def follow(self, editor: Editor) -> None:
        wanted = editor.dataset if editor.unsaved else None
        if wanted is not self._wanted:
            self._wanted = wanted
            self._thread.submit(self._store, wanted)

    def _store(self, dataset: Dataset | None) -> None:
        if dataset is not self._wanted:  # a later edit is waiting
            return
        try:
            if dataset is not None:
                self.draft = self.draft or _new_draft()
                write_points(dataset, str(self.draft.file))
            elif self.draft is not None:
                self.draft.remove()
                self.draft = None
            self.has_failed = False
        except (OSError, InputError):
            self.has_failed = True

    def close(self, editor: Editor) -> None:
        self.follow(editor)
        self._thread.shutdown()

    def offer(self, host: Host) -> None:
        if (draft := _left_behind()) is None:
            return

        def take_up() -> None:
            host.session.use_points(draft.read(), "These are your unsaved points. Press w to save.")
            self.draft = draft

        entries = [
            ("Open them", take_up),
            ("Discard them", draft.remove),
            ("Not now: ask again next time", lambda: None),
        ]
        when = strftime("%Y-%m-%d at %H:%M", localtime(draft.file.stat().st_mtime))
        text = f"You edited some points on {when}, and the app closed before they were saved."
        host.show(Menu("Unsaved points", entries, text))
