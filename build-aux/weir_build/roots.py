"""Bare Debian systems in folders, which reach packages the way this machine does.

Files go in as copies, and every mount lives in a namespace that ends with its command.  So
removing a root can never reach outside it.
"""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from weir_client.errors import WeirError

from . import packages
from .steps import BUILD, run_logged, step

ROOTS = BUILD / "roots"

_SETTINGS = (
    "/etc/apt/apt.conf",
    "/etc/apt/apt.conf.d",
    "/etc/apt/auth.conf",
    "/etc/apt/auth.conf.d",
    "/etc/hosts",
    "/etc/resolv.conf",
    "/usr/local/share/ca-certificates",
)
_USER_SETTINGS = (".m2/settings.xml", ".npmrc")
_PASSED_ON = ("http_proxy", "https_proxy", "no_proxy", "npm_config_registry")
_ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "DEBIAN_FRONTEND": "noninteractive",
    "NODE_EXTRA_CA_CERTS": "/etc/ssl/certs/ca-certificates.crt",
}

# All that a command starts ends with it, since it has process ids of its own.
_PRIVATE = ("unshare", "--mount", "--uts", "--ipc", "--pid", "--kill-child")

# Mininet would tune the whole machine's kernel, and would leave a mere chroot when it enters a
# host's namespace.  The shell stays, to collect orphans.
_ENTER = """
root=$1; shift
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
for shared in "$root"/proc/sys/fs "$root"/proc/sys/kernel "$root"/proc/sys/vm; do
    mount --bind -o ro "$shared" "$shared"
done
mount -t sysfs sysfs "$root/sys"
mount -t tmpfs tmpfs "$root/run"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
mkdir "$root/run/lock"
cd "$root"
pivot_root . .
/usr/bin/umount --lazy .
cd /
/usr/bin/env -i "$@"
exit
"""
_TUN = os.makedev(10, 200)


def _mirror() -> str:
    listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    if not run_logged("apt", listing):
        run_logged("apt", ["apt-get", "update"])
    for mirror in run_logged("apt", listing).split():
        return mirror
    raise WeirError("This machine's apt has no source of Debian's packages.")


def _bootstrap(suite: str, image: Path) -> None:
    with tempfile.TemporaryDirectory(dir=image.parent) as folder:
        options = ["--variant=minbase", "--include=ca-certificates"]
        command = ["debootstrap", *options, suite, folder, _mirror()]
        run_logged(f"debootstrap-{suite}", [*_PRIVATE, "--mount-proc", *command])
        Path(folder).chmod(0o755)
        run_logged("tar", ["tar", "cf", image, "--exclude=*.deb", "."], cwd=Path(folder))


class Root:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def unpack(self, suite: str) -> None:
        """Makes this a fresh system, in which installing a package starts no service."""
        if os.geteuid() != 0:
            raise WeirError("Making a Debian system in a folder needs root: run this with sudo.")
        packages.require(packages.ROOTS + packages.LAB)
        image = ROOTS / f"{suite}.tar"
        ROOTS.mkdir(parents=True, exist_ok=True)
        step(image.name, f"Bootstrapping {suite}", [], [image], lambda: _bootstrap(suite, image))
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        run_logged("tar", ["tar", "xf", image], cwd=self.folder)

        self.path("/usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        self.path("/usr/sbin/policy-rc.d").chmod(0o755)
        self.path("/etc/dpkg/dpkg.cfg.d/scratch").write_text("force-unsafe-io\n")
        self.path("/dev/net").mkdir(exist_ok=True)
        os.mknod(self.path("/dev/net/tun"), stat.S_IFCHR | 0o666, _TUN)
        self._adopt_settings()

    def _adopt_settings(self) -> None:
        places = {Path(name): name for name in _SETTINGS}
        places |= {Path.home() / name: f"/root/{name}" for name in _USER_SETTINGS}
        for source, name in places.items():
            if source.exists():
                self.copy_in(source, name)
        self.run("certificates", "update-ca-certificates")

    def path(self, name: str) -> Path:
        return self.folder / name.lstrip("/")

    def copy_in(self, source: Path, name: str) -> None:
        target = self.path(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            target.unlink(missing_ok=True)  # A link would be followed on this machine.
            shutil.copy(source, target)

    def run(self, log: str, *command: str, online: bool = False, timeout: float = 1800) -> str:
        """Unless it is online, the command has only a loopback of its own."""
        passed_on = {
            key: value for key, value in os.environ.items() if online and key.lower() in _PASSED_ON
        }
        variables = [f"{key}={value}" for key, value in (_ENVIRONMENT | passed_on).items()]
        network, script = ([], _ENTER) if online else (["--net"], f"ip link set lo up{_ENTER}")
        shell = [*_PRIVATE, *network, "sh", "-ec", script, "sh", str(self.folder)]
        return run_logged(
            f"{self.folder.name}/{log}", [*shell, *variables, *command], timeout=timeout
        )

    def install(self, names: Iterable[str]) -> None:
        self.run("apt", "apt-get", "update", online=True)
        self.run(
            "apt", "apt-get", "install", "--yes", "--no-install-recommends", *names, online=True
        )


@contextlib.contextmanager
def scratch(suite: str, name: str) -> Iterator[Root]:
    """Yields a fresh system outside the checkout.  Its logs stay, in a folder of this name."""
    # /tmp often forbids device files.
    with tempfile.TemporaryDirectory(prefix="weir-", dir="/var/tmp") as folder:
        root = Root(Path(folder, name))
        root.unpack(suite)
        yield root
