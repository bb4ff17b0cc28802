"""The app as a process on a pseudo-terminal."""

import select
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.measure import Row, ms
from tests.terminal import APP, Terminal

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline_app.py"))]
END_OF_FRAME = b"\x1b[1;1H"  # Textual parks the cursor there
QUESTION, ANSWER = b"\x1b[6n", b"\x1b[1;1R"
NOISY = ["line", "--flip", "0.05", "--max-epochs", "1e9"]
THIRTY_A_SECOND = "+++ "
_PLAYED_VIEWS = (
    *("neuron", "weights", "lift", "trace", "dual", "weight-space", "proof", "evidence"),
    *("slack", "held-out", "editor", "predict"),
)
KEY_REPEATS = 30  # a second, while a key is held down


class Link(Terminal):
    """Answers the app's questions without emulating a screen, which would cost a core."""

    def __init__(self, command: list[str], size: tuple[int, int] = (120, 40), **env: str) -> None:
        self._tail = b""
        super().__init__(command, size, env)

    def deliver(self, data: bytes) -> bytes:
        self.send(ANSWER * (self._tail + data).count(QUESTION))
        self._tail = (self._tail + data)[1 - len(QUESTION) :]
        return data

    def until(self, marker: bytes) -> float:
        began, seen = perf_counter(), b""
        while marker not in seen:
            assert perf_counter() - began < 60, f"never saw {marker!r}"
            seen = seen[-200:] + self.deliver(self.receive())
        return perf_counter() - began

    def during(self, seconds: float) -> bytes:
        deadline, seen = perf_counter() + seconds, []
        while (left := deadline - perf_counter()) > 0:
            seen.append(self.deliver(self.receive(left)))
        return b"".join(seen)

    def holding(self, key: str, seconds: float) -> bytes:
        began, seen = perf_counter(), []
        for press in range(1, round(seconds * KEY_REPEATS) + 1):
            self.send(key)
            seen.append(self.during(began + press / KEY_REPEATS - perf_counter()))
        return b"".join(seen)

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.family())

    def watch(
        self, seconds: float, once_a_frame: bytes = END_OF_FRAME, held: str = ""
    ) -> tuple[float, float, float]:
        """Frames a second, share of a core, and bytes a frame."""
        before = self.cpu_seconds()
        output = self.holding(held, seconds) if held else self.during(seconds)
        frames = output.count(once_a_frame)
        return (
            frames / seconds,
            (self.cpu_seconds() - before) / seconds,
            len(output) / (frames or 1),
        )


def p95(times: list[float]) -> float:
    return float(np.quantile(times, 0.95))


def playing() -> Iterator[Row]:
    def play(points: int, *options: str, keys: str = THIRTY_A_SECOND) -> tuple[float, float, float]:
        with Link([*APP, *NOISY, "--n", str(points), *options]) as link:
            link.until(b"Not separable")
            link.during(1.5)
            link.send(keys)
            link.during(0.5)
            return link.watch(6)

    with Link([*BASELINE, "1322"]) as link:
        link.during(2)
        slow_fps, _, slow_bytes = link.watch(5, b"frame")
    fps, cpu, size = play(1322)
    yield Row("1,322 points at 120×40", f"{fps:.1f} frames a second", "≥ 28", fps >= 28)
    yield Row("its share of a core", f"{cpu:.0%}", "≤ 35%", cpu <= 0.35)
    ratio = fps / slow_fps
    yield Row(
        "frames, against rebuilding", f"{ratio:.1f}× ({slow_fps:.1f} a second)", "≥ 6×", ratio >= 6
    )
    # At 30 the app is at its cap, so the ratio above only tells how fast the baseline is.
    faster = play(1322, "--fps", "60", keys="+" + THIRTY_A_SECOND)[0]
    yield Row("the same, with `--fps 60`", f"{faster / slow_fps:.1f}× ({faster:.1f} a second)")
    ratio = size / slow_bytes
    sizes = f"{size / 1000:.1f} against {slow_bytes / 1000:.0f} KB"
    yield Row(
        "bytes a frame, against rebuilding", f"{ratio:.3f}× ({sizes})", "≤ 0.1×", ratio <= 0.1
    )
    ratio = play(100_000)[0] / fps
    yield Row("frames with 100,000 points", f"{ratio:.2f}×", "≥ 0.67×", ratio >= 2 / 3)


def many_classes() -> Iterator[Row]:
    # With this margin, seven-blobs is still learning when the watch ends.
    for data in ("digits", "seven-blobs --multiclass --update-margin 1e6"):
        with Link([*APP, *data.split()]) as link:
            link.until(b"Separable")
            link.during(1.5)
            link.send(THIRTY_A_SECOND)
            link.during(0.5)
            fps, cpu, _ = link.watch(6)
        measured = f"{fps:.1f} frames a second, {cpu:.0%} of a core"
        yield Row(f"`{data.partition(' --update')[0]}` at 120×40", measured, "≥ 28", fps >= 28)
    times = []
    for _ in range(3):
        with Link([*APP, "digits"]) as link:
            link.until(b"Working out")
            link.during(0.02)  # the rest of that frame
            seen = b""
            while b"Separable" not in seen:
                link.send("n")
                began, frame = perf_counter(), b""
                while END_OF_FRAME not in frame:
                    frame += link.deliver(link.receive())
                times.append(perf_counter() - began)
                seen = frame + link.during(0.05)
    wait = p95(times)
    yield Row("key to paint during the digits' verdict, p95", ms(wait), "≤ 50 ms", wait <= 0.05)


def views() -> Iterator[Row]:
    for view in _PLAYED_VIEWS:
        yield view_row(view, "as for `playing`", start=THIRTY_A_SECOND)
    yield view_row("steer", "with `<` held down", start="<", held="<")


def view_row(view: str, how: str, start: str, held: str = "") -> Row:
    with Link([*APP, *NOISY, "--n", "1322", "--view", view]) as link:
        link.during(4)
        link.send(start)
        link.during(0.5)
        fps, cpu, size = link.watch(4, held=held)
    measured = f"{fps:.1f} frames a second, {cpu:.0%} of a core, {size / 1000:.1f} KB a frame"
    return Row(f"`{view}`, {how}", measured, "≥ 28, ≤ 35%", fps >= 28 and cpu <= 0.35)


def first_paint() -> Iterator[Row]:
    def start(command: list[str]) -> float:
        with Link(command, (80, 24)) as link:
            return link.until(b"update 0")

    ours, bare = np.min([(start(APP), start(BASELINE)) for _ in range(6)], axis=0).tolist()
    yield Row(
        "against a minimal app", f"{ours / bare:.2f}× ({ms(ours)})", "≤ 1.5×", ours <= 1.5 * bare
    )


def keys() -> Iterator[Row]:
    def step(command: list[str]) -> float:
        with Link(command) as link:
            link.during(3)
            times = []
            for _ in range(60):
                link.send("n")
                times.append(link.until(END_OF_FRAME))
                link.during(0.05)
            return p95(times)

    def hide_verdict(link: Link, presses: int) -> float:
        times = []
        for _ in range(presses):
            link.send("h")
            times.append(link.until(b"your guess"))
            link.send("h")
            link.until(END_OF_FRAME)  # or this press and the next could cancel out in one frame
            link.during(0.07)
        return p95(times)

    ours, bare = step([*APP, *NOISY, "--n", "1322"]), step(BASELINE)
    measured = f"{ms(ours)} ({ours / bare:.1f}× a minimal app)"
    yield Row("key to paint, p95", measured, "≤ 50 ms", ours <= 0.05)
    with Link([*APP, *NOISY, "--n", "2000", "--kernel", "rbf"]) as link:
        link.until(b"Working out")
        wait = hide_verdict(link, 15)
    yield Row("while a solver works", ms(wait), "≤ 50 ms", wait <= 0.05)
    with Link([*APP, *NOISY, "--n", "1322"]) as link:
        link.until(b"Not separable")
        link.send("r")
        wait = hide_verdict(link, 40)
    yield Row("during a long run", ms(wait), "≤ 50 ms", wait <= 0.05)


def paused() -> Iterator[Row]:
    with Link(APP) as link:
        link.until(b"Separable")
        link.send("nnn")
        link.during(1)
        before, sent = link.cpu_seconds(), len(link.during(8))
        cpu = (link.cpu_seconds() - before) / 8
        sizes = [process.memory_info().rss / 1e6 for process in link.family()]
    with Link(BASELINE) as link:
        link.during(2)
        bare = link.family()[0].memory_info().rss / 1e6
    yield Row("bytes sent in 8 s", str(sent), "0", sent == 0)
    yield Row("share of a core", f"{cpu:.1%}", "< 1%", cpu < 0.01)
    measured = f"{sum(sizes):.0f} MB with the solver; {sizes[0]:.0f} MB without"
    measured += f" ({sizes[0] / bare:.1f}× a minimal app)"
    yield Row("resident memory", measured, "≤ 150 MB", sum(sizes) <= 150)


def classroom() -> Iterator[Row]:
    def lab(command: list[str], ready: bytes) -> float:
        with ExitStack() as stack:
            links = [stack.enter_context(Link(command, (80, 24))) for _ in range(30)]
            for link in links:
                link.until(ready)
            for link in links:
                link.during(0.05)
            due = {link: perf_counter() + i / 60 for i, link in enumerate(links)}
            by_file, pressed, times = {link.master: link for link in links}, {}, []
            while len(times) < 600:
                for link in links:
                    if link not in pressed and perf_counter() >= due[link]:
                        link.send("n")
                        pressed[link] = perf_counter()
                        due[link] += 0.5
                for file in select.select(list(by_file), [], [], 0.002)[0]:
                    link = by_file[file]
                    if END_OF_FRAME in link.deliver(link.receive(0)) and link in pressed:
                        times.append(perf_counter() - pressed.pop(link))
            return p95(times)

    ours, bare = lab([*APP, "overlapping-blobs"], b"fixed bound"), lab(BASELINE, b"update 0")
    measured = f"{ms(ours)} ({ours / bare:.1f}× a minimal app)"
    yield Row("30 apps stepping twice a second, p95", measured, "≤ 250 ms", ours <= 0.25)


def slow_link() -> Iterator[Row]:
    def delay(command: list[str], start: str, key: str, marker: bytes) -> float:
        """Like SSH, the link takes all that it is given at once, and passes it on at 32 KB/s."""
        with Link(command) as link:
            link.during(3)
            link.send(start)
            began, queue, seen, sent, pressed = perf_counter(), b"", b"", 0, None
            while pressed is None or marker not in seen:
                now = perf_counter()
                if pressed is None and now - began > 3:
                    link.send(key)
                    pressed, seen = now, b""
                if pressed is not None and now - pressed > 10:
                    break
                queue += link.receive(0)
                allowed = int(32_000 * (now - began)) - sent
                seen, queue, sent = (
                    seen + link.deliver(queue[:allowed]),
                    queue[allowed:],
                    sent + allowed,
                )
                time.sleep(0.004)
            return perf_counter() - pressed

    left = b"\x1b[?1049l"
    bare = delay([*BASELINE, "1322"], "", "\x11", left)
    for what, key, marker in (("pause", " ", b"paused"), ("quit", "q", left)):
        wait = max(
            delay([*APP, *NOISY, "--n", "1322"], THIRTY_A_SECOND, key, marker) for _ in range(2)
        )
        against = (
            f" (rebuilding: {'over 10 s' if bare > 10 else ms(bare)})" if what == "quit" else ""
        )
        yield Row(f"{what} at 32 KB/s", ms(wait) + against, "≤ 0.5 s", wait <= 0.5)
    wait = max(
        delay([*APP, *NOISY, "--n", "1322", "--view", view], THIRTY_A_SECOND, " ", b"paused")
        for view in ("neuron", "weight-space")
    )
    yield Row("pause in `neuron` and `weight-space`", ms(wait), "≤ 0.5 s", wait <= 0.5)
