"""The linters and tests of the Java and Python code.  Each returns its runner's verdict."""

import re
import sys
from pathlib import Path

from weir_client.errors import WeirError

from . import distribution, java, packages, switch_checks
from .steps import BUILD, ROOT, run_logged, step

_VENV = BUILD / "venv"
_ESPER_QUERIES = {False: 400, True: 20_000}
_REQUIREMENTS = ROOT / "build-aux/requirements.txt"


def _install_tools() -> None:
    run_logged("venv", [sys.executable, "-m", "venv", "--clear", _VENV])
    run_logged("venv", [_VENV / "bin/pip", "install", "--requirement", _REQUIREMENTS])


def _tool(name: str) -> Path:
    packages.require(packages.TESTS)
    step("venv", "Installing Python's test tools", [_REQUIREMENTS], [_VENV], _install_tools)
    return _VENV / "bin" / name


def _last_line(output: str) -> str:
    return output.strip().splitlines()[-1].strip("= ")


def lint_scripts() -> str:
    verdicts = [
        run_logged("ruff", [_tool("ruff"), "check"]),
        run_logged("ruff", [_tool("ruff"), "format", "--check"]),
        run_logged("mypy", [_tool("mypy")]),
    ]
    scripts = ["weir", ".ci/run", *distribution.MAINTAINER_SCRIPTS]
    run_logged("shellcheck", ["shellcheck", *map(str, scripts)])
    return "; ".join(map(_last_line, verdicts))


def lint_interfaces() -> str:
    """ESLint, tsc and Prettier on the GUI, and yanglint on the model."""
    gui = ROOT / "onos-app/gui"
    run_logged("npm", ["npm", "install", "--no-save", "--no-audit", "--no-fund"], cwd=gui)
    run_logged("gui-lint", ["npm", "run", "lint"], cwd=gui)
    if warnings := run_logged("yanglint", ["yanglint", "yang/weir.yang"]):
        raise WeirError(warnings)
    return "no findings"


def test_java(full: bool) -> str:
    """Also runs Spotless, Error Prone and NullAway, and the comparison with Esper."""
    switch_checks.build_replay()
    output = java.verify(f"-Dweir.queries={_ESPER_QUERIES[full]}")
    totals = re.findall(r"Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \d+$", output, re.M)
    (compared,) = re.findall(r"^Compared .* differ", output, re.M)
    return f"{sum(map(int, totals))} tests passed. {compared}"


def esper_command() -> list[str]:
    """Returns the command that runs an EPL file on Esper."""
    return java.test_program("oracle", "org.weir.oracle.Esper", "-XX:TieredStopAtLevel=1")


def pytest(folder: str, *options: str) -> str:
    command = [str(_tool("pytest")), folder, *options]
    output = run_logged(f"pytest-{Path(folder).name}", command, timeout=7200)
    skipped = [line for line in output.splitlines() if line.startswith("SKIPPED")]
    return "\n".join([_last_line(output), *skipped])
