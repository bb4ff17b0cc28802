"""Picks a file: type a path or part of a name, or walk the folders."""

import os
import re
import sys
from collections.abc import Iterable
from functools import partial

from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from perceptron_tui.support import InputError
from perceptron_tui.tui.dialogs.basic import Picker
from perceptron_tui.tui.loading import open_instead

_MAX_LISTED = 500
_OTHER_DRIVES = "   (type D: for another drive)" if sys.platform == "win32" else ""


class Browser(Picker):
    TITLE = "Open a file"
    keys_hint = "type to filter · ↑ ↓ choose · enter open · esc close"
    _folder = _listed = os.curdir
    _paths: list[str | None]  # None stands for the folder that is listed

    def contents(self) -> Iterable[Widget]:
        yield Static(id="folder", classes="faint")
        yield from super().contents()

    @property
    def _typed(self) -> str:
        """Windows puts a copied path in quotes. A drive, such as D:, means its top folder."""
        typed = os.path.expanduser(re.sub(r'^"(.*)"$', r"\1", self.query_one(Input).value.strip()))
        return typed + os.sep if typed and os.path.splitdrive(typed)[0] == typed else typed

    def on_input_changed(self) -> None:
        typed = self._typed
        folder, part = os.path.split(os.path.join(self._folder, typed))
        self.show_error(None)
        try:
            with os.scandir(folder) as found:
                names = sorted((not os.path.isdir(entry), entry.name) for entry in found)
        except (OSError, ValueError) as error:
            names = []
            why = getattr(error, "strerror", error)
            self.show_error(InputError(f"Cannot list {folder}: {why}."))
        names = [(f, name) for f, name in names if name[0] != "." or part.startswith(".")]
        names = [(f, name) for f, name in [(False, ".."), *names] if part.lower() in name.lower()]
        names.sort(key=lambda entry: entry[1] != part)
        names = names[:_MAX_LISTED]
        self._listed = os.path.normpath(folder)
        self._paths = [os.path.normpath(os.path.join(folder, name)) for _, name in names]
        labels = [f" {name}" if is_file else f" {name}{os.sep}" for is_file, name in names]
        if not part and sum(not is_file for is_file, _ in names) > 2:  # ".." and two classes
            self._paths.append(None)
            labels.append(" Open this folder as texts: each subfolder is a class")
        self.list_choices(labels)
        where = f"In {os.path.join(self._listed, '')}{_OTHER_DRIVES}"
        self.query_one("#folder", Static).update(self.plain(where))

    def on_input_submitted(self) -> None:
        index = self.query_one(OptionList).highlighted
        typed = self._typed
        if typed.endswith((os.sep, "/")) and index == 0:
            self._open(os.path.normpath(os.path.join(self._folder, typed)))
        elif index is None:
            self.show_error(InputError("No file here has that in its name."))
        else:
            self._open(self._paths[index])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._open(self._paths[event.option_index])

    def _open(self, path: str | None) -> None:
        if path is None:
            folder = os.path.join(self._listed, "")  # the slash tells it from a built-in set
            self.close_and(partial(open_instead, self.host, folder))
        elif os.path.isdir(path):
            self._folder = path
            self.query_one(Input).value = ""
            self.on_input_changed()
        elif not os.path.isfile(path):  # a pipe or a device could keep the app waiting for ever
            self.show_error(InputError(f"{path} is not a regular file."))
        else:
            # With the folder spelled out, a file called xor is not the built-in set.
            path = path if os.path.splitext(path)[1] else os.path.join(os.curdir, path)
            self.close_and(partial(open_instead, self.host, path))
