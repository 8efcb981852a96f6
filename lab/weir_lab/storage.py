"""The Atomix node that holds a cluster's store.  The management network meets in its namespace."""

from weir_build import java, onos
from weir_client.waiting import wait_until

from .nodes import Node

CLUSTER = "weir-lab"
ADDRESS = "172.31.0.250"
PORT = 5679

# Under Karaf's system/, where ONOS has them too.
_LIBRARIES = (
    "com/esotericsoftware",
    "com/google/guava",
    "com/typesafe",
    "io/atomix",
    "io/github/classgraph",
    "io/netty",
    "org/apache/commons/commons-lang3",
    "org/apache/commons/commons-math3",
    "org/apache/felix/org.apache.felix.framework",
    "org/objenesis",
    "org/ops4j/pax/logging/pax-logging-api",
    "org/ow2/asm/asm/5.2",
)


class Storage(Node):
    def __init__(self) -> None:
        super().__init__("storage")

    def launch(self, options: list[str]) -> None:
        jars = (jar for each in _LIBRARIES for jar in (onos.KARAF / "system" / each).rglob("*.jar"))
        path = ":".join(map(str, [java.LAB_PROVIDER, *jars]))
        program = ["org.weir.lab.Storage", CLUSTER, self.name, f"{ADDRESS}:{PORT}"]
        quiet = "-Dorg.ops4j.pax.logging.DefaultServiceLog.level=INFO"
        self.start("atomix", [java.home() / "bin/java", *options, quiet, "-cp", path, *program])

        def has_started() -> bool:
            self.check_alive("atomix")
            return b"Storing" in (self.folder / "atomix.log").read_bytes()

        wait_until(has_started, 120, "Atomix does not start.")
