"""Types into a program on a Windows console: windows_console.py KEY FILE LAST_KEYS COMMAND...

It presses KEY until FILE appears, types LAST_KEYS, and exits with the program's status.
Start it in a console of its own. Any standard input that it was given goes to the program.
"""

import ctypes
import msvcrt
import os
import struct
import subprocess
import sys
import time

_KEY_EVENT = 1


def press(keyboard, keys):
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(keyboard))
    for key in keys:
        record = struct.pack("HxxiHHHHI", _KEY_EVENT, True, 1, 0, 0, ord(key), 0)
        written = ctypes.byref(ctypes.c_ulong())
        assert ctypes.windll.kernel32.WriteConsoleInputW(handle, record, 1, written)


def main(key, file, last_keys, *command):
    patience = float(os.environ.get("PATIENCE", 60))
    keyboard, screen = os.open("CONIN$", os.O_RDWR), os.open("CONOUT$", os.O_RDWR)
    program = subprocess.Popen(command, stdin=sys.stdin, stdout=screen, stderr=sys.stderr)
    try:
        deadline = time.monotonic() + patience
        while not os.path.exists(file) and program.poll() is None:
            assert time.monotonic() < deadline, f"{file} never appeared"
            press(keyboard, key)
            time.sleep(0.5)
        press(keyboard, last_keys)
        return program.wait(patience)
    finally:
        program.kill()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
