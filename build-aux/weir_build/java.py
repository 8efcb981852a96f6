"""Builds the ONOS app and the lab's provider with Maven."""

from pathlib import Path

from . import packages
from .steps import IS_ARCHIVE, PREBUILT, ROOT, doing_steps, files_under, run_logged, step

APP = (PREBUILT if IS_ARCHIVE else ROOT / "onos-app/oar/target") / "weir.oar"
LAB_PROVIDER = (PREBUILT if IS_ARCHIVE else ROOT / "lab/provider/target") / "weir-lab-provider.jar"

# Maven runs are short, so the optimizing compiler only gets in their way.
_ENVIRONMENT = {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}


def home() -> Path:
    """Debian's JDK 17, whichever Java is the machine's default."""
    return min(Path("/usr/lib/jvm").glob("java-17-openjdk-*"))


def maven(name: str, *arguments: str | Path, timeout: float = 1800) -> str:
    packages.require(packages.JAVA)
    command = ["mvn", "--batch-mode", "--no-transfer-progress", *arguments]
    return run_logged(
        name, command, env={**_ENVIRONMENT, "JAVA_HOME": str(home())}, timeout=timeout
    )


def _app_inputs() -> list[Path]:
    modules = files_under(ROOT / "onos-app", ROOT / "cli/karaf", ROOT / "lab/provider")
    modules += files_under(ROOT / "yang")
    return [ROOT / "pom.xml", *(file for file in modules if "src/test" not in str(file))]


def _program_inputs(module: str) -> list[Path]:
    return [ROOT / "pom.xml", ROOT / "onos-app", ROOT / "it-tests" / module]


def verify(*options: str) -> str:
    """Lints and tests every module, which also builds what the other checks run."""
    programs = {module: _program_inputs(module) for module in ("fuzz", "oracle")}
    with doing_steps({"app": _app_inputs(), **programs}):
        return maven("java-tests", "-Plint,oracle", *options, "clean", "verify", timeout=7200)


def build() -> None:
    step(
        "app",
        "Building the ONOS app",
        _app_inputs(),
        [APP, LAB_PROVIDER],
        lambda: maven("app", "clean", "package", "-Dmaven.test.skip"),
    )


def test_program(module: str, main_class: str, *options: str) -> list[str]:
    """Returns the command that runs a class from a module of it-tests."""
    target = ROOT / "it-tests" / module / "target"
    step(
        module,
        f"Building it-tests/{module}",
        _program_inputs(module),
        [
            target / "classpath",
            *(ROOT / "onos-app" / name / "target" for name in ("api", "planner")),
        ],
        lambda: maven(
            module, "-Poracle", "-DskipTests", "-am", "-pl", f"it-tests/{module}", "package"
        ),
    )
    path = f"{target / 'test-classes'}:{(target / 'classpath').read_text()}"
    return [str(home() / "bin/java"), *options, "-cp", path, main_class]
