"""Runs the tutorial's commands in one shell, and looks for the output that it shows."""

import re
import subprocess

from weir_build.steps import ROOT

STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
END = "\f"


def test_the_tutorial_works_as_written(net, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text().replace("/tmp/", f"{tmp_path}/")
    steps = STEP.findall(page)
    script = "".join(f"{commands}printf '{END}'\n" for commands, _ in steps)
    output = subprocess.check_output(["bash", "-ec", script], cwd=ROOT, text=True, timeout=600)
    for (commands, shown), printed in zip(steps, output.split(END)[:-1], strict=True):
        assert shown.strip() in printed, commands
    assert sum(bool(shown) for _, shown in steps) == page.count("```text") > 0
    assert net.api.pipelines() == []
