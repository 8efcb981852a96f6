"""The linters and tests of the Java and Python code.  Each returns its runner's verdict."""

import re
import sys
from pathlib import Path

from . import java, packages
from .steps import BUILD, ROOT, run_logged, step

_VENV = BUILD / "venv"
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
    run_logged("shellcheck", ["shellcheck", "weir", ".ci/run"])
    return "; ".join(map(_last_line, verdicts))


def test_java() -> str:
    """Also runs Spotless, Error Prone and NullAway."""
    output = java.maven("java-tests", "-Plint", "clean", "verify")
    totals = re.findall(r"Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \d+$", output, re.M)
    return f"{sum(map(int, totals))} tests passed, in {len(totals)} modules"


def pytest(folder: str) -> str:
    output = run_logged(f"pytest-{Path(folder).name}", [_tool("pytest"), folder])
    skipped = [line for line in output.splitlines() if line.startswith("SKIPPED")]
    return "\n".join([_last_line(output), *skipped])
