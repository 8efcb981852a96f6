"""Makes the three files that a user installs."""

import re
import shutil
import string
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from . import java, onos, switch
from .steps import BUILD, PREBUILT, ROOT, progress, run_logged

FOLDER = BUILD / "packages"
MAINTAINER_SCRIPTS = sorted((ROOT / "build-aux" / switch.PACKAGE).glob("p*"))

_CONTROL = ROOT / "build-aux" / switch.PACKAGE / "control"
_PROGRAMS = ("vswitchd/ovs-vswitchd", "utilities/ovs-ofctl")
_LEGAL = ("LICENSE", "NOTICE")
_ARCHIVED = (
    *_LEGAL,
    "README.md",
    "build-aux/weir_build",
    "cli/weir_cli",
    "cli/weir_client",
    "docs",
    "examples",
    "lab/weir_lab",
    "weir",
    "yang",
)


class Packages(NamedTuple):
    app: Path
    switch: Path
    archive: Path


def _version() -> str:
    return ElementTree.parse(ROOT / "pom.xml").findtext("{*}version", "")


def _libraries(programs: list[Path]) -> str:
    """dpkg-shlibdeps works only in something like a source package."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "debian").mkdir()
        Path(folder, "debian/control").touch()
        run_logged("deb", ["dpkg-shlibdeps", "-Tfound", *programs], cwd=Path(folder))
        return Path(folder, "found").read_text().strip().removeprefix("shlibs:Depends=")


def _control(tree: Path, programs: list[Path]) -> str:
    libraries, release = _libraries(programs), switch.release(tree)
    major, minor = map(int, release.split("."))
    return string.Template(_CONTROL.read_text()).substitute(
        version=f"{_version()}+ovs{release}",
        architecture=run_logged("deb", ["dpkg", "--print-architecture"]).strip(),
        dpdk_abi=re.findall(r"librte-eal(\d+)", libraries)[0],
        release=release,
        next_release=f"{major}.{minor + 1}",
        libraries=libraries,
    )


def _make_deb(tree: Path) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)

        def install(source: Path, target: Path | str, *options: str) -> Path:
            staged = stage / str(target).lstrip("/")
            run_logged("deb", ["install", "-D", *options, source, staged])
            return staged

        programs = [
            install(tree / name, switch.INSTALLED / Path(name).name, "--strip")
            for name in _PROGRAMS
        ]
        install(programs[-1], "usr/bin/ovs-ofctl")
        documents = Path("usr/share/doc", switch.PACKAGE)
        for name in _LEGAL:
            install(ROOT / name, documents / name, "--mode=644")
            install(tree / name, documents / f"{name}.openvswitch", "--mode=644")
        for script in MAINTAINER_SCRIPTS:
            install(script, f"DEBIAN/{script.name}")
        (stage / "DEBIAN/control").write_text(_control(tree, programs))
        stage.chmod(0o755)
        run_logged("deb", ["dpkg-deb", "--root-owner-group", "--build", stage, FOLDER])
    (made,) = FOLDER.glob("*.deb")
    return made


def _archived(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if Path(entry.name).name == "__pycache__":
        return None
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry


def _make_archive() -> Path:
    top = Path(f"weir-{_version()}")
    contents = {ROOT / name: top / name for name in _ARCHIVED}
    for built in (java.APP, java.LAB_PROVIDER, onos.KARAF):
        contents[built] = top / PREBUILT.name / built.name
    made = FOLDER / f"{top}.tar.gz"
    with tarfile.open(made, "w:gz", compresslevel=1) as archive:  # Jars are compressed already.
        for source, name in contents.items():
            archive.add(source, str(name), filter=_archived)
    return made


def make() -> Packages:
    tree = switch.build_packaged()
    java.build()
    onos.assemble()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    with progress("Packing"):
        app = Path(shutil.copy(java.APP, FOLDER / f"weir-{_version()}.oar"))
        return Packages(app, _make_deb(tree), _make_archive())
