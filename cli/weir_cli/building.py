"""build and package."""

from weir_build import distribution
from weir_lab import lab

from .options import Arguments, Commands, command


def _build(_arguments: Arguments) -> None:
    """Install and build what the lab needs, which then runs without a network."""
    lab.build()


def _package(_arguments: Arguments) -> None:
    """Make the ONOS app, the switch's Debian package, and an archive of the client and the lab."""
    for file in distribution.make():
        print(file)


def add_commands(commands: Commands) -> None:
    command(commands, "build", _build)
    command(commands, "package", _package)
