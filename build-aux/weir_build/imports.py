"""Checks the .oar against ONOS 2.7, which cannot be assembled as the lab's ONOS is."""

import re
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from weir_client.errors import WeirError

from . import java, onos
from .steps import BUILD, ROOT, files_under, run_logged, step

_REPOSITORY = BUILD / "onos-2.7"

# What an app can import there, at the versions in ONOS 2.7.0's deps/deps.json.
_STOCK = (
    "org.onosproject/onlab-misc/2.7.0",
    "org.onosproject/onlab-osgi/2.7.0",
    "org.onosproject/onos-api/2.7.0",
    "org.onosproject/onos-cli/2.7.0",
    # No build of 2.7.0 is published.  Its source is the same as this one's.
    "org.onosproject/onos-protocols-openflow-api/2.5.6",
    "org.onosproject/openflowj/3.2.1.onos",
    "com.fasterxml.jackson.core/jackson-annotations/2.11.0",
    "com.fasterxml.jackson.core/jackson-core/2.11.0",
    "com.fasterxml.jackson.core/jackson-databind/2.11.0",
    "com.google.guava/guava/22.0",
    "io.netty/netty-buffer/4.1.35.Final",
    "io.netty/netty-common/4.1.35.Final",
    "javax.servlet/javax.servlet-api/3.1.0",
    "javax.ws.rs/javax.ws.rs-api/2.1",
    "org.apache.karaf.shell/org.apache.karaf.shell.core/4.2.9",
    "org.glassfish.jersey.containers/jersey-container-servlet-core/2.27",
    "org.osgi/org.osgi.core/6.0.0",
    "org.slf4j/slf4j-api/1.7.25",
)
_ANNOTATIONS = (
    "com.google.code.findbugs/jsr305/3.0.2",
    "org.osgi/org.osgi.service.component.annotations/1.3.0",
)
_STOCK_FEATURES = {"onos-api", "onos-thirdparty-base", "onos-thirdparty-web"}
_ONOS = ("org.onosproject", "org.onlab")
_JAVA_MODULES = ("java.base", "java.xml")
_LAB = re.compile(rb"org[./]weir[./]lab\b|weir-lab-provider|lab-openflow")
_JVM = ("-J-Djdk.util.zip.disableZip64ExtraFieldValidation=true", "-J-XX:TieredStopAtLevel=1")

_Version = tuple[int, ...]


class _Clause(NamedTuple):
    package: str
    version: str
    optional: bool


def _clauses(jar: Path, header: str) -> list[_Clause]:
    with zipfile.ZipFile(jar) as bundle:
        manifest = re.sub(r"\r?\n ", "", bundle.read("META-INF/MANIFEST.MF").decode())
    value = "".join(re.findall(rf"^{header}: (.*?)\r?$", manifest, re.MULTILINE))
    return [
        _Clause(
            clause.partition(";")[0].strip(),
            "".join(re.findall(r';version="?([^";]+)', clause)) or "0",
            "resolution:=optional" in clause,
        )
        for clause in re.findall(r'(?:"[^"]*"|[^,"])+', value)
    ]


def _version(text: str) -> _Version:
    return (*map(int, text.split(".")[:3]), 0, 0)[:3]


def _allows(wanted: str, version: _Version) -> bool:
    """Takes an OSGi range, in which a lone version is the lowest."""
    if wanted[0] not in "[(":
        return _version(wanted) <= version
    low, high = map(_version, wanted[1:-1].split(","))
    return (
        low < version < high
        or (wanted[0], low) == ("[", version)
        or (wanted[-1], high) == ("]", version)
    )


def _fetch(coordinates: tuple[str, ...]) -> list[Path]:
    artifacts = [onos.Artifact(*each.split("/")) for each in coordinates]
    jars = [_REPOSITORY / each.path for each in artifacts]
    title = "Fetching ONOS 2.7's bundles"
    step("onos-2.7", title, [], jars, lambda: onos.download(set(artifacts), _REPOSITORY))
    return jars


def _tool(name: str, *arguments: str | Path) -> str:
    return run_logged("imports", [java.home() / "bin" / name, *arguments])


def _check_packages(bundles: list[Path], stock: list[Path]) -> int:
    exported = [
        (clause.package, _version(clause.version))
        for jar in (*bundles, *stock)
        for clause in _clauses(jar, "Export-Package")
    ]
    for module in _JAVA_MODULES:
        listing = _tool("java", "--describe-module", module)
        exported += [(name, _version("0")) for name in re.findall(r"^exports (\S+)", listing, re.M)]
    imports = [
        (jar, clause)
        for jar in bundles
        for clause in _clauses(jar, "Import-Package")
        if not clause.optional
    ]
    for jar, (package, wanted, _) in imports:
        if not any(name == package and _allows(wanted, version) for name, version in exported):
            raise WeirError(f"{jar.name} imports {package} {wanted}, which ONOS 2.7 lacks.")
    return len(imports)


def _members(path: Path, classes: list[str]) -> set[str]:
    """Returns the fields and methods of ONOS that these classes link to, with their types."""
    listing = _tool("javap", *_JVM, "-v", "-p", "-cp", path, *classes)
    return set(re.findall(r"= \w+ref .*// (org/(?:onosproject|onlab)/\S+)", listing))


def _check_members(bundle: Path, libraries: list[Path], scratch: Path) -> set[str]:
    """Compiles the bundle's source against 2.7.  It has to link just as the shipped one does."""
    name = bundle.parents[1].name.removeprefix("weir-")
    (module,) = ROOT.glob(f"*/{name}/src/main/java")
    sources = [file for file in files_under(module) if file.suffix == ".java"]
    output = scratch / name
    path = ":".join(map(str, (bundle, *libraries)))
    _tool("javac", *_JVM, "--release", "11", "-proc:none", "-cp", path, "-d", output, *sources)
    classes = [str(file.relative_to(output).with_suffix("")) for file in files_under(output)]
    shipped = _members(bundle, classes)
    if missing := shipped - _members(output, classes):
        raise WeirError(f"{bundle.name} uses {min(missing)}, which differs in ONOS 2.7.")
    return shipped


def _check_independence(contents: Path, bundles: list[Path]) -> None:
    (file,) = contents.rglob("*-features.xml")
    features = ElementTree.parse(file)
    for feature in features.findall("{*}feature/{*}feature"):
        if feature.text not in _STOCK_FEATURES:
            raise WeirError(f"The app needs the feature {feature.text}, which ONOS 2.7 lacks.")
    carried = {f"mvn:org.weir/{jar.parents[1].name}/{jar.parent.name}" for jar in bundles}
    if odd := carried ^ {str(each.text) for each in features.findall(".//{*}bundle")}:
        raise WeirError(f"The app does not both carry and install {min(odd)}.")

    texts = {each.name: each.read_bytes() for each in contents.rglob("*.xml")}
    for jar in bundles:
        with zipfile.ZipFile(jar) as bundle:
            texts |= {f"{name} in {jar.name}": bundle.read(name) for name in bundle.namelist()}
    for name, text in texts.items():
        if match := _LAB.search(text):
            raise WeirError(f"{name} refers to the lab's {match[0].decode()}.")


def check() -> str:
    java.build()
    libraries = _fetch(_STOCK + _ANNOTATIONS)
    with tempfile.TemporaryDirectory() as folder:
        contents = Path(folder, "oar")
        with zipfile.ZipFile(java.APP) as app:
            app.extractall(contents)
        bundles = sorted(contents.rglob("*.jar"))
        _check_independence(contents, bundles)
        n_imports = _check_packages(bundles, libraries[: len(_STOCK)])
        members = {
            member
            for bundle in bundles
            if any(each.package.startswith(_ONOS) for each in _clauses(bundle, "Import-Package"))
            for member in _check_members(bundle, libraries + bundles, Path(folder))
        }
    if not n_imports or not members:
        raise WeirError("The check found no use of ONOS in the app: see build/logs/imports.log.")
    return (
        f"ONOS 2.7 meets {n_imports} imports of {len(bundles)} bundles, and has the"
        f" {len(members)} fields and methods that they use; nothing refers to the lab"
    )
