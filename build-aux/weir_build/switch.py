"""Builds Open vSwitch from Debian's source package, with or without Weir."""

import json
import platform
import re
import shutil
import tempfile
from pathlib import Path

from weir_client.errors import WeirError

from . import packages
from .steps import BUILD, IS_ARCHIVE, JOBS, ROOT, digest, files_under, run_logged, step

SOURCES = ROOT / "ovs-patches"
PATCHED = BUILD / "ovs"
STOCK = BUILD / "ovs-stock"
PACKAGED = BUILD / "ovs-packaged"

PACKAGE = "weir-switch"
INSTALLED = Path("/usr/lib", PACKAGE)
SCHEMA = (
    Path("/usr/share/openvswitch") if IS_ARCHIVE else PATCHED / "vswitchd"
) / "vswitch.ovsschema"

_UPSTREAM = Path("/usr/src/openvswitch")

# DPDK itself needs SSE 4.2, so this rules out no machine.
_CFLAGS = "-g -O2" + (" -msse4.2 -mpopcnt" if platform.machine() == "x86_64" else "")
_DEBIANS_VSWITCHD = "usr/lib/openvswitch-switch/ovs-vswitchd"
_DEBIANS_FOLDERS = ("--prefix=/usr", "--localstatedir=/var", "--sysconfdir=/etc")


def tool_folders(tree: Path) -> list[Path]:
    return [tree / name for name in ("utilities", "vswitchd", "ovsdb")]


def lab_tool_folders() -> list[Path]:
    if IS_ARCHIVE:
        return [INSTALLED, Path("/usr/bin"), Path("/usr/sbin")]
    return tool_folders(PATCHED)


def require_installed() -> None:
    if not (INSTALLED / "ovs-vswitchd").exists():
        raise WeirError(f"The switch is missing: run `sudo apt-get install ./{PACKAGE}_*.deb`.")


def _unpack(tree: Path) -> None:
    """Debian 12 has the source as an archive, and Debian 13 as a tree."""
    archive = _UPSTREAM / "openvswitch.tar.gz"
    if archive.exists():
        run_logged("tar", ["tar", "xzf", archive, "--strip-components=1"], cwd=tree)
    else:
        shutil.copytree(_UPSTREAM, tree, dirs_exist_ok=True)
        (tree / "tests/testsuite").unlink()  # It was generated before the patches.


def release(tree: Path) -> str:
    """Such as 3.1."""
    (found,) = re.findall(r"^AC_INIT\D*(\d+\.\d+)", (tree / "configure.ac").read_text(), re.M)
    return str(found)


def _add_weir(tree: Path) -> None:
    releases = {each.stem: each for each in sorted((SOURCES / "patches/releases").iterdir())}
    if release(tree) not in releases:
        raise WeirError(
            f"Weir has patches for Open vSwitch {' and '.join(releases)}, not {release(tree)}."
        )
    for patch in (*sorted((SOURCES / "patches").glob("*.patch")), releases[release(tree)]):
        options = ["-p1", "--fuzz=0", "--no-backup-if-mismatch"]
        run_logged("patch", ["patch", *options, "-i", patch], cwd=tree)
    shutil.copytree(SOURCES / "glue", tree, dirs_exist_ok=True)
    shutil.copytree(SOURCES / "tests", tree / "tests", dirs_exist_ok=True)
    (tree / "lib/weir").mkdir()
    for file in (SOURCES / "engine").glob("*.[ch]"):
        shutil.copy(file, tree / "lib/weir")


def _update_tree(fresh: Path, tree: Path) -> None:
    """Copies only what changed since last time, so that make has little to do."""
    manifest = tree / "sources.json"
    before: dict[str, str] = json.loads(manifest.read_text()) if manifest.exists() else {}
    now = {}
    for file in files_under(fresh):
        name = str(file.relative_to(fresh))
        now[name] = digest([file], fresh)
        if before.get(name) != now[name]:
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, tree / name)
    manifest.write_text(json.dumps(now))


def _build(tree: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _unpack(Path(folder))
        if tree != STOCK:
            _add_weir(Path(folder))
        _update_tree(Path(folder), tree)
    if not (tree / "Makefile").exists():
        run_logged(tree.name, ["./boot.sh"], cwd=tree)
        options = ["--with-dpdk=shared", "--enable-Werror"]
        options += (
            [*_DEBIANS_FOLDERS, "--enable-afxdp"] if tree == PACKAGED else ["--disable-afxdp"]
        )
        # Linters and manuals of OVS's own would depend on what else is installed.
        checks = ["ovs_cv_flake8=no", "SPHINXBUILD=none", "ovs_cv_dot=no"]
        run_logged(tree.name, ["./configure", *options, *checks, f"CFLAGS={_CFLAGS}"], cwd=tree)
    run_logged(tree.name, ["make", f"-j{JOBS}", "--silent", "LIBTOOLFLAGS=--silent"], cwd=tree)


def _build_with_weir(tree: Path, title: str) -> Path:
    inputs = [SOURCES / part for part in ("patches", "glue", "tests")]
    inputs += (SOURCES / "engine").glob("*.[ch]")
    title += " (3 minutes the first time)"
    step(tree.name, title, [_UPSTREAM, *inputs], [tree], lambda: _build(tree))
    return tree


def build_patched() -> Path:
    packages.require(packages.SWITCH)
    return _build_with_weir(PATCHED, "Building Open vSwitch with DPDK and Weir")


def build_packaged() -> Path:
    """Unlike the other trees, this one finds the system's database and sockets by default."""
    packages.require(packages.SWITCH + packages.PACKAGING)
    return _build_with_weir(PACKAGED, "Building the switch with Debian's paths")


def build_stock() -> Path:
    packages.require(packages.SWITCH)
    title = "Building the unpatched Open vSwitch (3 minutes)"
    step("ovs-stock", title, [_UPSTREAM], [STOCK], lambda: _build(STOCK))
    return STOCK


def debians_vswitchd() -> Path:
    """Only unpacks the package, since installing it would start a switch on this machine."""
    if IS_ARCHIVE:
        return Path("/", _DEBIANS_VSWITCHD)
    folder = BUILD / "ovs-debian"

    def unpack() -> None:
        with tempfile.TemporaryDirectory() as download:
            run_logged(
                folder.name, ["apt-get", "download", "openvswitch-switch"], cwd=Path(download)
            )
            run_logged(folder.name, ["dpkg", "--extract", *Path(download).glob("*.deb"), folder])

    packages.require(packages.SWITCH + packages.STOCK_SWITCH)
    step(folder.name, "Unpacking Debian's own Open vSwitch", [_UPSTREAM], [folder], unpack)
    return folder / _DEBIANS_VSWITCHD
