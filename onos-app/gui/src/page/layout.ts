import dagre from "@dagrejs/dagre";
import type { Network } from "./model";

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  at: (id: string) => Point;
}

export interface Spacing {
  width: number;
  height: number;
  rankdir: "TB" | "BT" | "LR";
  nodesep: number;
  ranksep: number;
}

/** Puts boxes of one size into layers, with few edges crossing. */
export function arrange(ids: string[], edges: [string, string][], spacing: Spacing): Layout {
  const { width, height, ...options } = spacing;
  const graph = new dagre.graphlib.Graph().setGraph({ ...options, marginx: 6, marginy: 6 });
  ids.forEach((id) => graph.setNode(id, { width, height }));
  edges.forEach(([from, to]) => graph.setEdge(from, to, {}));
  dagre.layout(graph);
  const size = graph.graph();
  return { width: size.width ?? 0, height: size.height ?? 0, at: (id) => graph.node(id) };
}

/** Returns each switch's number of links from the nearest host. */
function tiersOf({ switches, links }: Network): Map<string, number> {
  const neighbours = new Map(switches.map((each) => [each.device, [] as string[]]));
  links.forEach((link) => neighbours.get(link.from)?.push(link.to));
  const withHosts = switches.filter((each) => each.hosts > 0);
  const tiers = new Map(withHosts.map((each) => [each.device, 0]));
  for (const [device, tier] of tiers) {
    neighbours.get(device)?.forEach((next) => tiers.has(next) || tiers.set(next, tier + 1));
  }
  return tiers;
}

/** A fabric is drawn with its hosts' switches at the bottom, and anything else from the left. */
export function arrangeNetwork(network: Network, box: { width: number; height: number }): Layout {
  const tiers = tiersOf(network);
  const tier = (device: string) => tiers.get(device) ?? 0;
  const isFabric = network.links.every((link) => tier(link.from) !== tier(link.to));
  const upwards = network.links.filter((link) =>
    isFabric ? tier(link.from) < tier(link.to) : link.from < link.to,
  );
  return arrange(
    network.switches.map((each) => each.device),
    upwards.map((link) => [link.from, link.to]),
    isFabric
      ? { ...box, rankdir: "BT", nodesep: 14, ranksep: 64 }
      : { ...box, rankdir: "LR", nodesep: 30, ranksep: 90 },
  );
}
