import type { VNode } from "preact";
import { clip, compact, exact, listed, short } from "./format";
import { arrange } from "./layout";
import type { Counters, Plan, Statistics } from "./model";
import { Empty } from "./parts";

const BOX = { width: 138, height: 76 };
const MOST_OPERATORS = 120;

function sumsById(statistics: Statistics | undefined): Map<string, Counters> {
  const sums = new Map<string, Counters>();
  for (const { id, counters } of statistics?.operators ?? []) {
    const sum = sums.get(id) ?? {};
    Object.entries(counters).forEach(([name, n]) => (sum[name] = (sum[name] ?? 0) + (n ?? 0)));
    sums.set(id, sum);
  }
  return sums;
}

function dropsIn(counters: Counters): number {
  return Object.entries(counters)
    .filter(([name]) => /^(drop_|lost)/.test(name))
    .reduce((sum, [, count]) => sum + (count ?? 0), 0);
}

function Counts({ counters }: { counters: Counters }): VNode {
  const drops = dropsIn(counters);
  return (
    <text y={28} class={drops ? "drops" : "counts"}>
      {compact(counters.in ?? 0)} in, {compact(counters.rows ?? counters.passed ?? 0)} out
      {drops ? ` ⚠${compact(drops)}` : ""}
    </text>
  );
}

/** Without statistics, it is a preview. */
export function OperatorGraph(props: { plan: Plan; statistics?: Statistics }): VNode {
  const operators = props.plan.stages.flatMap((stage) =>
    stage.operators.map((operator) => ({ ...operator, devices: stage.devices.map(short) })),
  );
  if (operators.length === 0) {
    return <Empty>It has no operator. Add a source and a statement.</Empty>;
  } else if (operators.length > MOST_OPERATORS) {
    return <Empty>{exact(operators.length)} operators are too many to draw. See Counters.</Empty>;
  }
  const ids = operators.map((each) => each.id);
  const edges = operators.flatMap((each) =>
    each.inputs.filter((id) => ids.includes(id)).map((id): [string, string] => [id, each.id]),
  );
  const layout = arrange(ids, edges, { ...BOX, rankdir: "LR", nodesep: 14, ranksep: 20 });
  const sums = sumsById(props.statistics);
  return (
    <div class="drawing">
      <svg
        viewBox={`0 0 ${layout.width} ${layout.height}`}
        style={{ minWidth: layout.width * 0.8, maxWidth: layout.width * 1.1 }}
      >
        {edges.map(([input, reader]) => {
          const [from, to] = [layout.at(input), layout.at(reader)];
          const [start, end] = [from.x + BOX.width / 2, to.x - BOX.width / 2];
          const middle = (start + end) / 2;
          const curve = `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
          return <path class="link used" d={`${curve}m-6 -4l6 4l-6 4`} />;
        })}
        {operators.map((each) => {
          const { x, y } = layout.at(each.id);
          const counters = sums.get(each.id);
          const keepsState = ["window", "pattern", "join"].includes(each.kind);
          const where =
            each.devices.length > 3 ? `${each.devices.length} switches` : each.devices.join(" ");
          return (
            <g
              key={each.id}
              class={`box ${keepsState ? "used" : ""}`}
              transform={`translate(${x} ${y})`}
              role="group"
              aria-label={`${each.kind} ${each.name}`}
            >
              <title>{`${each.name}\n${listed(counters ?? {})}`}</title>
              <rect x={-BOX.width / 2} y={-BOX.height / 2} {...BOX} rx={7} />
              <text class="name" y={-20}>
                {each.kind}
              </text>
              <text y={-4}>{clip(each.name, 20)}</text>
              <text y={12}>on {clip(where || "no switch", 17)}</text>
              {counters && <Counts counters={counters} />}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
