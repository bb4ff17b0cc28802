"""Plays a lesson unattended, to find the faults that reading its file cannot."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_tui.render.numbers import number
from perceptron_tui.support import InputError, exact
from perceptron_tui.teaching.lesson import Page
from perceptron_tui.teaching.script import OptionChange
from perceptron_tui.tui.headless import HeadlessDriver, drive
from perceptron_tui.tui.launch import Launch
from perceptron_tui.tui.layout import NO_ROOM

SEEDS_TRIED = 10


def first_fault(launch: Launch) -> str | None:
    """A lesson that gives each student a seed is played with several."""
    has_student_seed = False

    async def play(driver: HeadlessDriver) -> str | None:
        nonlocal has_student_seed
        player = driver.app.controller.lesson_player
        has_student_seed = player is not None and player.progress.lesson.has_student_seed
        return await play_lesson(driver)

    for seed in range(SEEDS_TRIED):
        fault = drive(replace(launch, student_seed=seed), (80, 24), play).failure
        if not has_student_seed:
            return fault
        if fault:
            return f"With seed {seed}: {fault}"
    return None


async def play_lesson(
    driver: HeadlessDriver, seen: Callable[[str], None] = lambda _: None
) -> str | None:
    """Go through the open lesson as a student would, trying every answer. Gives the first fault."""
    screens: list[str] = []

    def look() -> None:
        screens.append(driver.screen)
        seen(driver.screen)

    while (lesson_player := driver.app.controller.lesson_player) is not None:
        progress, page = lesson_player.progress, lesson_player.progress.page
        look()
        if page.until is not None:
            if not progress.is_watching:
                return f"{page.place}: until holds before the student has done anything"
            try:
                await _solve(driver, page)
            except InputError as error:
                return f"{page.place}, solution: {error}"
            look()
        if driver.app.controller.lesson_player is None:
            break
        if progress.is_watching:
            unmet = page.until.failure(driver.report()) if page.until else None
            return f"{page.place}: {progress.broken_claim or unmet}"
        for choice in range(len(page.answers)):
            await driver.press(str(choice + 1))
            look()
        if page.number is not None and progress.expected is not None:
            typed = (
                number(progress.expected) if page.asks_about_the_run else exact(progress.expected)
            )
            if not page.number.accepts(float(typed), progress.expected):
                return (
                    f"{page.place}: {page.number.answer} is {exact(progress.expected)}, so the "
                    f"{typed} that a screen shows would be wrong. Give a wider tolerance"
                )
            await driver.press("enter", *typed, "enter")
            look()
        if any(NO_ROOM in screen for screen in screens):
            return f"{page.place}: its text crowds out the simulator. Shorten it, or split the page"
        last = progress.is_last
        await driver.press("enter")
        if last:
            return None
    notice = driver.app.session.controls.notice
    return notice.text if notice else "The lesson ended early."


async def _solve(driver: HeadlessDriver, page: Page) -> None:
    for move in page.solution:
        if isinstance(move, OptionChange):
            driver.app.session.change({move.name: move.text}, "")
            await driver.settle()
        else:
            await driver.press(move)
