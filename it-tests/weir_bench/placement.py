"""How good placements are, and how long planning takes, in simulation."""

import json

from weir_build import java
from weir_build.steps import progress, run_logged

from .figures import Figure, at_most, under


def run() -> list[Figure]:
    command = java.test_program("placement", "org.weir.planner.Benchmark", "-Xmx4g")
    with progress("Measuring placement"):
        found = json.loads(run_logged("placement", command).splitlines()[-1])
    return [
        at_most("mean cost over the optimum, 200 cases", float(found["weir"]), "x", 1.05),
        Figure("the worst of those", float(found["worst"]), "x"),
        Figure("all at the sink, whatever the capacity", found["atSink"], "x"),
        Figure("all at the source, whatever the capacity", found["atSource"], "x"),
        under("planning 1,000 pipelines on 1,000 switches", found["plan"] / 1000, "s", 10),
        under("planning again after a link is cut, median", found["replan"], "ms", 200),
        Figure("the slowest of 21", found["slowestReplan"], "ms"),
        Figure("the median, with the changed switches' flows", found["rewrite"], "ms"),
    ]
