"""How shells differ: in quoting the words of a command, and in expanding wildcards."""

import glob
import re
import shlex
import sys
from collections.abc import Sequence

from perceptron_tui.support.text import printable


def shell_line(words: Sequence[str]) -> str:
    return " ".join(map(windows_word if sys.platform == "win32" else _posix_word, words))


def files_matching(word: str) -> list[str]:
    """Expand * and ?, which the shells of Windows leave to the program. No name there has them."""
    if sys.platform != "win32":
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]


def printing(lines: Sequence[str]) -> str:
    """A command that prints these lines of plain names, numbers and commas."""
    text = "\\n".join(lines)
    if sys.platform == "win32":  # cmd and PowerShell have no such command in common
        return shell_line(["python", "-c", f"print('{text}')"])
    return shell_line(["printf", f"{text}\\n"])


def in_ascii(line: str) -> str:
    """Rewrite a `shell_line` in pure ASCII, so that the shell still reads the same words."""
    if sys.platform == "win32":  # cmd has no way to spell a letter by its number
        return line

    def respell(quoted: re.Match[str]) -> str:
        if quoted[0].isascii():
            return quoted[0]
        data = quoted[0].replace("\\", "\\\\").encode(sys.getfilesystemencoding(), "replace")
        return "$" + "".join(chr(byte) if byte < 128 else f"\\{byte:o}" for byte in data)

    # Non-ASCII text is always inside single quotes, and shlex writes an apostrophe as "'".
    return re.sub(r""" "'" | '[^']*' """, respell, line, flags=re.VERBOSE)


def _posix_word(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # $'…' spells out control characters, which would otherwise act on the terminal.
    spelled = word.encode(errors="surrogateescape")
    return "$'" + "".join(chr(b) if bytes([b]).isalnum() else f"\\x{b:02x}" for b in spelled) + "'"


def windows_word(word: str) -> str:
    """For both cmd and PowerShell. A $name or a backtick is escaped for PowerShell alone.

    Inside double quotes neither shell runs anything, though cmd still expands a %VARIABLE%.
    """
    if re.fullmatch(r"--?[a-z-]*|[\w.][\w.:/\\+-]*", word):
        return word
    word = re.sub(r"[`“”„]|\$(?=[\w{($?^:])", r"`\g<0>", printable(word))
    word = re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", word)  # before a quote, they would escape it
    return '"' + word.replace('"', '""') + '"'
