"""Draws a benchmark's ratios beside their targets, with gnuplot."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from weir_build import packages

from .figures import Figure

_SCRIPT = """
set terminal svg size 900,{height} font 'sans-serif,13' noenhanced background 'white'
set xrange [0:]
set yrange [{count} - 0.4:-0.6]
set ytics scale 0
set grid xtics
set border 3
set tics nomirror
set key below
plot $rows using ($1/2):0:($1/2):(0.3):ytic(5) with boxxyerror fill solid noborder \
        linecolor '#9cc4f0' title 'median', \
     '' using 1:0:2:3 with xerrorbars pointsize 0 linecolor '#0b62c4' title 'spread', \
     '' using 4:($0-0.42):(0):(0.84) with vectors nohead linewidth 3 linecolor '#c0261f' \
        title 'target'
"""


def _row(figure: Figure, spread: tuple[float, float]) -> str:
    target = (figure.target or "NaN").split()[-1]
    return f'{figure.value} {spread[0]} {spread[1]} {target} "{figure.name}, {figure.unit}"'


def draw(figures: Sequence[Figure], file: Path) -> None:
    """Leaves out what is no ratio of several samples, and draws nothing if that is all."""
    rows = [
        _row(each, each.spread)
        for each in figures
        if each.spread and each.unit.startswith(("of ", "times ")) and each.unit != "of its time"
    ]
    if rows:
        packages.require(packages.CHARTS)
        data = "\n".join(["$rows << END", *rows, "END"])
        script = data + _SCRIPT.format(height=90 + 26 * len(rows), count=len(rows))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            subprocess.run(
                ["gnuplot"], input=script.encode(), stdout=subprocess.PIPE, check=True
            ).stdout
        )
