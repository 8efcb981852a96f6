"""test."""

from collections.abc import Callable

from weir_build import checks, packages, switch_checks
from weir_build.steps import progress, say
from weir_client.errors import WeirError
from weir_lab import lab

from .options import Arguments, Commands, command

_FUZZ_SECONDS = {False: 5, True: 600}


def _end_to_end() -> str:
    found = lab.find()
    if found and any(found.running().values()):
        raise WeirError("The end-to-end tests start their own lab: first run `./weir lab down`.")
    lab.build()
    return checks.pytest("it-tests/end_to_end")


_PARTS: dict[str, Callable[[bool], str]] = {
    "scripts": lambda _: checks.lint_scripts(),
    "client": lambda _: checks.pytest("cli/tests"),
    "engine": lambda _: switch_checks.test_engine(),
    "fuzz": lambda full: switch_checks.fuzz(_FUZZ_SECONDS[full]),
    "java": checks.test_java,
    "switch": switch_checks.test_switch,
    "c-lint": lambda _: switch_checks.lint(),
    "end-to-end": lambda _: _end_to_end(),
}


def _test(arguments: Arguments) -> int:
    """Install what is missing, and run all linters and tests."""
    for name in set(arguments.parts) - _PARTS.keys():
        raise WeirError(f"There is no part {name!r}, only {', '.join(_PARTS)}.")
    packages.require(packages.SWITCH + packages.JAVA + packages.LAB + packages.TESTS)
    failed = []
    for name in arguments.parts or _PARTS:
        try:
            with progress(f"Checking {name}"):
                print(f"{name}: {_PARTS[name](arguments.full)}", flush=True)
        except WeirError as error:
            say(f"{name}: FAILED: {error}")
            failed.append(name)
    print(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return int(bool(failed))


def add_commands(commands: Commands) -> None:
    parser = command(commands, "test", _test)
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"of {', '.join(_PARTS)}")
    parser.add_argument("--full", action="store_true", help="add the long runs (two hours)")
