import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { bytes, clip, short, stateOf } from "./format";
import { arrangeNetwork, type Layout, type Point } from "./layout";
import type { Link, Network, Plan, Switch } from "./model";
import { Empty } from "./parts";

const BOX = { width: 104, height: 50 };
const MOST_SWITCHES = 200;
const MOST_LABELS = 16;

function pairOf(one: string, other: string): string {
  return [one, other].sort().join(" ");
}

/** Adds up the two directions of each link. */
function cablesOf(links: Link[]): Link[] {
  const cables = new Map<string, Link>();
  for (const link of links) {
    const other = cables.get(pairOf(link.from, link.to));
    cables.set(pairOf(link.from, link.to), {
      ...link,
      up: link.up && (other?.up ?? true),
      bytesPerSecond: link.bytesPerSecond + (other?.bytesPerSecond ?? 0),
    });
  }
  return [...cables.values()].sort((a, b) => b.bytesPerSecond - a.bytesPerSecond);
}

/** Lays the switches out anew only when the network's shape changes. */
function useLayout(network: Network): Layout {
  const shape = JSON.stringify([
    network.switches.map((each) => [each.device, each.hosts > 0]),
    network.links.map((link) => link.from + link.to).sort(),
  ]);
  const kept = useRef<{ shape: string; layout: Layout }>();
  if (kept.current?.shape !== shape) {
    kept.current = { shape, layout: arrangeNetwork(network, BOX) };
  }
  return kept.current.layout;
}

/** Names a pipeline's most telling operators on a switch, or else counts all stages. */
function load(each: Switch, plan: Plan | undefined): string {
  if (!plan) {
    return ["", "1 stage"][each.stages.length] ?? `${each.stages.length} stages`;
  }
  const kinds = plan.stages
    .filter((stage) => stage.devices.includes(each.device))
    .flatMap((stage) => stage.operators.map((operator) => operator.kind));
  const order = ["window", "pattern", "join", "partial", "select", "encode"];
  return order
    .filter((kind) => kinds.includes(kind))
    .slice(0, 2)
    .join(", ");
}

function SwitchBox(props: {
  each: Switch;
  at: Point;
  plan?: Plan;
  isChosen: boolean;
  choose: () => void;
}): VNode {
  const { each, at, plan } = props;
  const state = stateOf(each);
  const text = load(each, plan);
  return (
    <g
      class={`box ${state.replace(" ", "-")} ${text ? "used" : ""} ${props.isChosen ? "chosen" : ""}`}
      transform={`translate(${at.x} ${at.y})`}
      role="button"
      aria-label={`Switch ${short(each.device)}`}
      tabindex={0}
      onClick={props.choose}
      onKeyDown={(event) => {
        if (event.key === "Enter") props.choose();
      }}
    >
      <title>{[`${each.device}, ${state}, ${each.hosts} hosts`, ...each.stages].join("\n")}</title>
      <rect x={-BOX.width / 2} y={-BOX.height / 2} width={BOX.width} height={BOX.height} rx={7} />
      <text class="name" y={-4}>
        {short(each.device).replace(/^of:.{8}/, "…")}
      </text>
      <text y={14}>{clip(state === "ready" ? text : state, 15)}</text>
    </g>
  );
}

interface Props {
  network: Network;
  /** With live rates. */
  links: Link[];
  plan?: Plan;
  chosen?: string;
  choose: (device: string) => void;
}

function Drawing({ network, links, plan, chosen, choose }: Props): VNode {
  const layout = useLayout(network);
  const known = new Set(network.switches.map((each) => each.device));
  const cables = cablesOf(links.filter((link) => known.has(link.from) && known.has(link.to)));
  const used = new Set(plan?.paths.flatMap((path) => path.links.map((ends) => pairOf(...ends))));
  const isUsed = (link: Link) =>
    plan ? used.has(pairOf(link.from, link.to)) : link.bytesPerSecond > 0;
  const labelled = cables.filter((link) => link.bytesPerSecond > 0 && isUsed(link));
  return (
    <div class="drawing">
      <svg
        viewBox={`0 0 ${layout.width} ${layout.height}`}
        style={{ minWidth: layout.width * 0.6, maxWidth: layout.width * 1.25 }}
      >
        {cables.toReversed().map((link) => {
          const [from, to] = [layout.at(link.from), layout.at(link.to)];
          return (
            <line
              class={`link ${link.up ? "" : "down"} ${isUsed(link) ? "used" : ""}`}
              {...{ x1: from.x, y1: from.y, x2: to.x, y2: to.y }}
            >
              <title>{short(`${link.from} – ${link.to}: ${bytes(link.bytesPerSecond)}/s`)}</title>
            </line>
          );
        })}
        {labelled.slice(0, MOST_LABELS).map((link, index) => {
          const [from, to] = [layout.at(link.from), layout.at(link.to)];
          // Links that cross meet in their middles, so labels take turns at keeping off them.
          const share = from.y === to.y ? 0.5 : ([0.5, 0.36, 0.64][index % 3] ?? 0);
          return (
            <text
              class="rate"
              x={from.x + (to.x - from.x) * share}
              y={from.y + (to.y - from.y) * share + (from.y === to.y ? -7 : 4)}
            >
              {bytes(link.bytesPerSecond)}/s
            </text>
          );
        })}
        {network.switches.map((each) => (
          <SwitchBox
            key={each.device}
            {...{ each, plan }}
            at={layout.at(each.device)}
            isChosen={each.device === chosen}
            choose={() => choose(each.device)}
          />
        ))}
      </svg>
    </div>
  );
}

export function Topology(props: Props): VNode {
  const { switches } = props.network;
  if (switches.length === 0) {
    return <Empty>No switch is connected. Point a bridge's controller at this ONOS.</Empty>;
  }
  return switches.length <= MOST_SWITCHES ? (
    <Drawing {...props} />
  ) : (
    <Empty>
      {switches.length} switches are too many to draw.{" "}
      <select aria-label="Switch" onChange={(event) => props.choose(event.currentTarget.value)}>
        {switches.map((each) => (
          <option value={each.device}>{short(each.device)}</option>
        ))}
      </select>
    </Empty>
  );
}
