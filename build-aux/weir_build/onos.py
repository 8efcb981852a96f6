"""Assembles an ONOS that boots offline, from Karaf and published bundles."""

import configparser
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from .java import maven
from .steps import BUILD, IS_ARCHIVE, PREBUILT, ROOT, run_logged, step

KARAF = (PREBUILT if IS_ARCHIVE else BUILD / "onos") / "karaf"

_SOURCES = ROOT / "lab/onos"
_DOWNLOADS = BUILD / "onos/downloads"
_KARAF_ARCHIVE = "mvn:org.apache.karaf/apache-karaf/4.2.15/tar.gz"
# Later versions also read each file's POM and its parents, which the lab has no use for.
_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy"


class Artifact(NamedTuple):
    groupId: str
    artifactId: str
    version: str
    type: str = "jar"
    classifier: str = ""

    @property
    def path(self) -> Path:
        """Its place in a Maven repository."""
        name = "-".join(filter(None, (self.artifactId, self.version, self.classifier)))
        folder = Path(*self.groupId.split("."), self.artifactId, self.version)
        return folder / f"{name}.{self.type}"


def _artifacts(urls: Iterable[str]) -> set[Artifact]:
    found = (re.search(r"mvn:([^$\s]+)", url) for url in urls)
    return {Artifact(*match[1].split("/")) for match in found if match}


def download(artifacts: set[Artifact], repository: Path) -> None:
    """Fetches exactly these files, without their dependencies, in one Maven run."""
    project = ElementTree.fromstring(
        "<project><modelVersion>4.0.0</modelVersion><groupId>org.weir</groupId>"
        "<artifactId>downloads</artifactId><version>0</version><build><plugins><plugin>"
        "<artifactId>maven-dependency-plugin</artifactId>"
        "<configuration><artifactItems/></configuration>"
        "</plugin></plugins></build></project>"
    )
    items = next(project.iter("artifactItems"))
    for artifact in sorted(artifacts):
        item = ElementTree.SubElement(items, "artifactItem")
        folder = str(repository / artifact.path.parent)
        for tag, text in {**artifact._asdict(), "outputDirectory": folder}.items():
            if text:
                ElementTree.SubElement(item, tag).text = text
    _DOWNLOADS.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(project).write(_DOWNLOADS / "pom.xml")
    maven("onos", "--file", _DOWNLOADS / "pom.xml", _COPY_GOAL)


def _needed_files(boot_features: list[str]) -> list[str]:
    """Returns the URLs that these features, and those that they depend on, install."""
    repositories = [
        _SOURCES / "features.xml",
        *KARAF.glob("system/org/apache/karaf/features/standard/*/*.xml"),
        *KARAF.glob("system/org/ops4j/pax/web/pax-web-features/*/*.xml"),
    ]
    features = [
        feature
        for file in repositories
        for feature in ElementTree.parse(file).getroot().findall("{*}feature")
    ]
    wanted = list(boot_features)
    for name in wanted:
        for feature in (each for each in features if each.get("name") == name):
            depends_on = {(each.text or "").strip() for each in feature.findall("{*}feature")}
            wanted += depends_on - set(wanted)

    # Karaf resolves a conditional's bundles even where its condition does not hold.
    return [
        file.text or ""
        for feature in features
        if feature.get("name") in wanted
        for file in feature.findall(".//{*}bundle") + feature.findall(".//{*}configfile")
    ]


def _configure() -> list[str]:
    """Applies the lab's settings, and returns the features that Karaf will boot."""
    overrides = configparser.ConfigParser(interpolation=None, delimiters=["="])
    overrides.optionxform = str  # type: ignore[assignment, method-assign]
    overrides.read(_SOURCES / "overrides.ini")
    for name in overrides.sections():
        with (KARAF / "etc" / name).open("a") as file:
            for key, value in overrides[name].items():
                file.write(f"\n{key} = {' '.join(value.split())}\n")
    shutil.copy(_SOURCES / "features.xml", KARAF / "etc/lab-features.xml")
    shutil.copy(_SOURCES / "left-out.xml", KARAF / "etc/org.apache.karaf.features.xml")
    return re.findall(r"[\w-]+", overrides["org.apache.karaf.features.cfg"]["featuresBoot"])


def _assemble() -> None:
    shutil.rmtree(KARAF, ignore_errors=True)
    KARAF.mkdir(parents=True)
    (archive,) = _artifacts([_KARAF_ARCHIVE])
    download({archive}, _DOWNLOADS)
    run_logged("tar", ["tar", "xzf", _DOWNLOADS / archive.path, "--strip-components=1"], cwd=KARAF)

    system = KARAF / "system"
    needed = _artifacts(_needed_files(_configure()))
    download({each for each in needed if not (system / each.path).exists()}, system)


def assemble() -> Path:
    step("onos", "Assembling ONOS", [_SOURCES], [KARAF], _assemble)
    return KARAF
