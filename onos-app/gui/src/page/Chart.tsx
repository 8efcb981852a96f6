import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

const HEIGHT = 130;
const LEAST_SECONDS = 20;

export interface ChartKind {
  labels: string[];
  format: (value: number) => string;
}

function timeSpan({ data: [times] }: uPlot): [number, number] {
  const last = times[times.length - 1] ?? Date.now() / 1000;
  return [Math.min(times[0] ?? last, last - LEAST_SECONDS), last];
}

function options({ labels, format }: ChartKind, host: HTMLElement): uPlot.Options {
  const colour = (name: string) => () => getComputedStyle(host).getPropertyValue(`--${name}`);
  const axis = {
    stroke: colour("muted"),
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
  };
  const latest = (plot: uPlot, series: number) => plot.data[series]?.at(-1) ?? 0;
  return {
    width: host.clientWidth,
    height: HEIGHT,
    cursor: { drag: { x: false }, y: false },
    scales: {
      x: { range: timeSpan },
      y: { range: (_, least, most) => [Math.min(0, least), Math.max(1, most * 1.1)] },
    },
    axes: [
      { ...axis, size: 24, space: 80, values: "{HH}:{mm}:{ss}" },
      { ...axis, size: 70, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      { class: "hidden" },
      ...labels.map((label, index): uPlot.Series => ({
        label,
        stroke: colour(["accent", "good", "bad"][index] ?? "muted"),
        width: 2,
        points: { show: false },
        value: (plot, value: number | null, series) => format(value ?? latest(plot, series)),
      })),
    ],
  };
}

/** The data's first row is times, in seconds. */
export function Chart({ kind, data }: { kind: ChartKind; data: number[][] }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const made = new uPlot(options(kind, element), [[]], element);
    const observer = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [kind]);
  useEffect(() => plot.current?.setData(data as uPlot.AlignedData), [data]);
  return <div class="chart" ref={host} />;
}
