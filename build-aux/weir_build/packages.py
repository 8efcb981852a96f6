"""The Debian packages that each job needs."""

import os
import shutil
import subprocess

from weir_client.errors import WeirError

from .steps import progress, run_logged

SWITCH = (
    "autoconf",
    "automake",
    "gcc",
    "libc6-dev",
    "libcap-ng-dev",
    "libdpdk-dev",
    "libnuma-dev",
    "libpcap-dev",
    "libssl-dev",
    "libtool",
    "make",
    "openssl",
    "openvswitch-source",
    "patch",
    "pkg-config",
)
# Debian's npm conflicts with other builds of Node.js, which bring their own.
JAVA = ("maven", "openjdk-17-jdk-headless", *(() if shutil.which("npm") else ("npm",)))
LAB = ("ethtool", "iproute2")
STOCK_SWITCH = ("libbpf1", "libcap-ng0", "libnuma1", "libssl3", "libunbound8", "libxdp1")
PREBUILT_LAB = (*LAB, "librte-net-af-packet23", "openjdk-17-jre-headless")
# Debian's switch has AF_XDP ports and looks up names, so the one that takes its place must too.
PACKAGING = ("dpkg-dev", "libbpf-dev", "libunbound-dev", "libxdp-dev")
ROOTS = ("debian-archive-keyring", "debootstrap", "git")
CHARTS = ("gnuplot-nox",)
TESTS = (
    "chromium",
    "clang",
    "clang-tidy",
    "collectd-core",
    "fonts-dejavu-core",
    "libclang-rt-dev",
    "libcmocka-dev",
    "libyang2-tools",
    "openssh-client",
    "procps",
    "python3-venv",
    "shellcheck",
    "sshpass",
    "tshark",
)


def _missing(packages: tuple[str, ...]) -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\\n", *packages],
        capture_output=True,
        text=True,
        check=False,
    ).stdout.splitlines()
    return [package for package in packages if f"{package} installed" not in listing]


def require(packages: tuple[str, ...]) -> None:
    if not shutil.which("dpkg-query"):
        raise WeirError("Weir builds from Debian's packages: run it on Debian 12.")
    missing = _missing(packages)
    if not missing:
        return
    if os.geteuid() != 0:
        raise WeirError(f"Packages are missing: run `sudo apt-get install {' '.join(missing)}`.")
    with progress(f"Installing {', '.join(missing)}"):
        run_logged("apt", ["apt-get", "update"])
        run_logged(
            "apt",
            ["apt-get", "install", "--yes", "--no-install-recommends", *missing],
            env={"DEBIAN_FRONTEND": "noninteractive"},
        )
