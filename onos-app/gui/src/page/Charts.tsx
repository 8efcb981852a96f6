import type { VNode } from "preact";
import { Chart, type ChartKind } from "./Chart";
import { bytes, compact, saved } from "./format";
import type { Rate } from "./model";
import { Card } from "./parts";

export interface Reading {
  seconds: number;
  pipelines: Rate[];
}

const RATE: ChartKind = { labels: ["events in", "rows out", "drops"], format: compact };
const TRAFFIC: ChartKind = { labels: ["to a broker", "with Weir"], format: (n) => `${bytes(n)}/s` };

/** Of one pipeline, or else the sums over all. */
export function Charts({ history, name }: { history: Reading[]; name?: string }): VNode {
  const series = (pick: (rate: Rate) => number) =>
    history.map((reading) =>
      reading.pipelines
        .filter((each) => each.name === (name ?? each.name))
        .reduce((sum, each) => sum + pick(each), 0),
    );
  const times = history.map((each) => each.seconds);
  const broker = series((each) => each.traffic.broker);
  const weir = series((each) => each.traffic.weir);
  const now = { broker: broker.at(-1) ?? 0, weir: weir.at(-1) ?? 0, measured: true };
  const rates = [
    series((each) => each.eventsPerSecond),
    series((each) => each.rowsPerSecond),
    series((each) => each.dropsPerSecond),
  ];
  return (
    <>
      <Card title="Rate" class="half" tools={<span class="muted">a second</span>}>
        <Chart kind={RATE} data={[times, ...rates]} />
      </Card>
      <Card
        title="Traffic saved"
        class="half"
        tools={<strong title="In bytes a second times link cost">{saved(now)}</strong>}
      >
        <Chart kind={TRAFFIC} data={[times, broker, weir]} />
      </Card>
    </>
  );
}
