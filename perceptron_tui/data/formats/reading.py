"""Recognises a file's format by its content."""

import re
import unicodedata
from dataclasses import replace

from perceptron_tui.data.formats import arrays
from perceptron_tui.data.formats.arff import is_arff, read_arff
from perceptron_tui.data.formats.delimited import read_delimited
from perceptron_tui.data.formats.idx import is_idx, read_idx
from perceptron_tui.data.formats.libsvm import is_libsvm, read_libsvm
from perceptron_tui.data.formats.matlab import refuse_octave_text
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.sizing import unpacked
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.formats.xlsx import is_zip, read_xlsx
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import decode

_JSON = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{])')
_USUAL = ReadOptions()


def read_table(content: bytes, name: str, options: ReadOptions = _USUAL) -> Table:
    return replace(_read(content, name, options), options=options)


def _read(content: bytes, name: str, options: ReadOptions) -> Table:
    def takes(kind: str, *allowed: str) -> None:
        for option, value in vars(options).items():
            if value and option not in allowed and not options.is_side_file:
                flag = option.replace("_", "-")
                raise InputError(f"--{flag} does not apply to {name}, which is {kind}. Drop it.")

    content = unpacked(content, name)
    if is_idx(content):
        takes("an IDX file", "transpose")
        return read_idx(content, name, options.transpose)
    if arrays.is_arrays(content):
        takes("a file of arrays", "arrays", "transpose")
        return arrays.read_arrays(content, name, options)
    if is_zip(content):
        takes("a workbook", "sheet", "skip_rows", "transpose")
        return read_xlsx(content, name, options)
    text, encoding = decode(content, name, options.encoding)
    text = unicodedata.normalize("NFC", text)
    if _JSON.match(text[:1000]):
        raise InputError(
            f"{name} holds JSON, and is not a saved run. JSON records cannot be read as points: "
            "save them as CSV, with a column for each input and one for the label."
        )
    refuse_octave_text(text, name)
    if is_arff(text):
        takes("ARFF", "encoding")
        table = read_arff(text, name)
    elif is_libsvm(_after(text[:20_000], options.skip_rows)):
        takes("LIBSVM", "encoding", "skip_rows")
        table = read_libsvm(_after(text, options.skip_rows), name)
    else:
        takes("text", "encoding", "skip_rows", "transpose")
        table = read_delimited(_after(text, options.skip_rows), name, options.transpose)
    notes = list(table.notes)
    if options.skip_rows:
        notes.insert(0, f"Read from line {options.skip_rows + 1:,} on.")
    return replace(table, notes=(*encoding_notes(encoding, options), *notes))


def encoding_notes(encoding: str, options: ReadOptions) -> list[str]:
    """Owns up to a guess."""
    if encoding in ("ascii", "utf_8") or options.encoding:
        return []
    return [f"Read the text as {encoding.replace('_', '-')}. If names look wrong, use --encoding."]


def _after(text: str, lines: int | None) -> str:
    """The first lines are made blank, so that the others keep their numbers."""
    if not lines:
        return text
    *skipped, rest = text.split("\n", lines)
    return "\n" * len(skipped) + rest if len(skipped) == lines else ""
