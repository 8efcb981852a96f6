import type { VNode } from "preact";
import { clock, short } from "./format";
import type { Move, Notice } from "./model";
import { Badge, Card, Empty, Table } from "./parts";

const MOST_SHOWN = 50;

function concerning<T extends { pipelines: string[] }>(all: T[], name: string | undefined): T[] {
  return all.filter((each) => !name || each.pipelines.includes(name)).slice(0, MOST_SHOWN);
}

export function Moves({ moves, name }: { moves: Move[]; name?: string }): VNode {
  const rows = concerning(moves, name).map((each) => [
    clock(each.time),
    name ? each.stage : `${each.pipelines.join(", ")}: ${each.stage}`,
    short(`${each.from} → ${each.to}`),
    <Badge state={each.outcome} />,
    short(each.reason),
  ]);
  return (
    <Card title="Recent moves" class="half">
      {rows.length ? (
        <Table header={["time", "stage", "way", "outcome", "reason"]} rows={rows} />
      ) : (
        <Empty>No stage has moved. Draining a switch moves its stages.</Empty>
      )}
    </Card>
  );
}

export function Notices({ notices }: { notices: Notice[] }): VNode {
  const changes = notices.filter((each) => each.kind !== "moved").reverse();
  const rows = concerning(changes, undefined).map((each) => [
    clock(each.time),
    each.pipelines.join(", "),
    <Badge state={each.kind} />,
    short(each.detail),
  ]);
  return (
    <Card title="Changes of state" class="half">
      {rows.length ? (
        <Table header={["time", "pipeline", "notice", "detail"]} rows={rows} />
      ) : (
        <Empty>No pipeline has had trouble.</Empty>
      )}
    </Card>
  );
}
