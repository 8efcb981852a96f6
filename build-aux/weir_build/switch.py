"""Builds Open vSwitch from Debian's source package, with or without Weir."""

import json
import platform
import shutil
import tempfile
from pathlib import Path

from . import packages
from .steps import BUILD, JOBS, ROOT, digest, files_under, run_logged, step

SOURCES = ROOT / "ovs-patches"
PATCHED = BUILD / "ovs"
STOCK = BUILD / "ovs-stock"

_TARBALL = Path("/usr/src/openvswitch/openvswitch.tar.gz")

# DPDK itself needs SSE 4.2, so this rules out no machine.
_CFLAGS = "-g -O2" + (" -msse4.2 -mpopcnt" if platform.machine() == "x86_64" else "")


def tool_folders(tree: Path) -> list[Path]:
    return [tree / name for name in ("utilities", "vswitchd", "ovsdb")]


def _add_weir(tree: Path) -> None:
    for patch in sorted((SOURCES / "patches").glob("*.patch")):
        run_logged("patch", ["patch", "-p1", "--no-backup-if-mismatch", "-i", patch], cwd=tree)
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
        run_logged("tar", ["tar", "xzf", _TARBALL, "--strip-components=1", "-C", folder])
        if tree == PATCHED:
            _add_weir(Path(folder))
        _update_tree(Path(folder), tree)
    if not (tree / "Makefile").exists():
        run_logged(tree.name, ["./boot.sh"], cwd=tree)
        options = ["--with-dpdk=shared", "--disable-afxdp", "--enable-Werror"]
        # Linters and manuals of OVS's own would depend on what else is installed.
        checks = ["ovs_cv_flake8=no", "SPHINXBUILD=none", "ovs_cv_dot=no"]
        run_logged(tree.name, ["./configure", *options, *checks, f"CFLAGS={_CFLAGS}"], cwd=tree)
    run_logged(tree.name, ["make", f"-j{JOBS}", "--silent", "LIBTOOLFLAGS=--silent"], cwd=tree)


def build_patched() -> Path:
    packages.require(packages.SWITCH)
    inputs = [SOURCES / part for part in ("patches", "glue", "tests")]
    inputs += (SOURCES / "engine").glob("*.[ch]")
    title = "Building Open vSwitch with DPDK and Weir (3 minutes the first time)"
    step("ovs", title, [_TARBALL, *inputs], [PATCHED], lambda: _build(PATCHED))
    return PATCHED


def build_stock() -> Path:
    packages.require(packages.SWITCH)
    title = "Building the unpatched Open vSwitch (3 minutes)"
    step("ovs-stock", title, [_TARBALL], [STOCK], lambda: _build(STOCK))
    return STOCK


def debians_vswitchd() -> Path:
    """Only unpacks the package, since installing it would start a switch on this machine."""
    folder = BUILD / "ovs-debian"

    def unpack() -> None:
        with tempfile.TemporaryDirectory() as download:
            run_logged(
                folder.name, ["apt-get", "download", "openvswitch-switch"], cwd=Path(download)
            )
            run_logged(folder.name, ["dpkg", "--extract", *Path(download).glob("*.deb"), folder])

    packages.require(packages.SWITCH + packages.STOCK_SWITCH)
    step(folder.name, "Unpacking Debian's own Open vSwitch", [_TARBALL], [folder], unpack)
    return folder / "usr/lib/openvswitch-switch/ovs-vswitchd"
