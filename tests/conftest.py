import asyncio
import io
import json
import os
import signal
import sysconfig
from contextlib import ExitStack
from types import SimpleNamespace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process compiles the package again

import pytest
from hypothesis import HealthCheck, settings

from perceptron_tui.cli.main import main
from perceptron_tui.render.cells import Theme
from perceptron_tui.tui.headless import headless_driver
from perceptron_tui.tui.launch import Launch
from tests.helpers import opened
from tests.systems import WINDOWS, split

# nohup and & make a process ignore these, and so the programs that the tests send them to.
signal.signal(signal.SIGINT, signal.default_int_handler)
if not WINDOWS:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="accept the screens as drawn")
    parser.addoption("--sweeps", action="store_true", help="also run the long sweeps, as CI does")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--sweeps"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("sweep")])
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


@pytest.fixture(autouse=True)
def plain_surroundings(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has an empty folder, and none of the developer's terminal settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    for name in ("NO_COLOR", "COLORTERM", "COLORFGBG", "FORCE_COLOR", "LC_ALL", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def installed(monkeypatch):
    """A shell finds this Python and its perceptron-tui."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line. With --json, the result has a `report`."""

    def run(line, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(split(line))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        report = json.loads(out, parse_constant=pytest.fail) if "--json" in line and out else None
        return SimpleNamespace(status=status, out=out, err=err, report=report)

    return run


class User:
    """The real app, driven a key at a time from an ordinary test."""

    def __init__(self, launch, size):
        self._loop = asyncio.new_event_loop()
        self._requests = asyncio.Queue()
        self._task = self._loop.create_task(self._serve(launch, size))
        self.do(lambda driver: asyncio.sleep(0))

    async def _serve(self, launch, size):
        async with headless_driver(launch, size) as self.driver:
            while request := await self._requests.get():
                action, result = request
                result.set_result(await action(self.driver))

    def do(self, action):
        result = self._loop.create_future()
        self._requests.put_nowait((action, result))
        first = asyncio.wait([result, self._task], return_when=asyncio.FIRST_COMPLETED)
        self._loop.run_until_complete(first)
        return result.result() if result.done() else self._task.result()

    def close(self):
        if not self._task.done():
            self._requests.put_nowait(None)
            self._loop.run_until_complete(self._task)
        self._loop.close()

    def press(self, keys):
        self.do(lambda driver: driver.press(*keys.split()))
        return self

    def enter(self, text):
        self.do(lambda driver: driver.press(*text, "enter"))
        return self

    @property
    def app(self):
        return self.driver.app

    @property
    def screen(self):
        return self.driver.screen

    @property
    def state(self):
        return self.driver.report()

    def sees(self, phrase):
        return phrase in " ".join(self.screen.replace("│", " ").split())


@pytest.fixture
def app():
    with ExitStack() as stack:

        def start(line="blobs", size=(80, 24), theme=None, **options):
            user = User(Launch(opened(line), theme or Theme(), **options), size)
            stack.callback(user.close)
            return user

        yield start


@pytest.fixture
def snapshot(request):
    """Compares text with a file, which --update-snapshots rewrites."""

    def compare(path, text):
        if request.config.getoption("--update-snapshots"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare
