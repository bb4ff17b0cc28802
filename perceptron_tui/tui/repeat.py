"""Shows the command that repeats the setup."""

from perceptron_tui.errors import InputError
from perceptron_tui.shell import in_ascii
from perceptron_tui.tui.dialogs.basic import TextDialog
from perceptron_tui.tui.host import Host


def show_command(host: Host) -> None:
    command = host.session.problem.command()
    if command is None:
        raise InputError(
            "No command repeats piped or edited data. Press w to save the run instead."
        )
    if host.cell_theme.ascii:
        command = in_ascii(command)
    host.copy_to_clipboard(command)
    if host.in_multiplexer:
        copied = "tmux and screen usually block copying. Hold shift and select it instead.\n"
    else:
        copied = "Copied, if your terminal allows it. "
    note = f"{copied}Put run before the data for a summary."
    host.show(TextDialog("The command that repeats this setup", f"{command}\n\n{note}"))
