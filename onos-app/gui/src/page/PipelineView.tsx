import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import { api } from "./api";
import type { Draft } from "./Editor";
import { clock, exact, listed, short } from "./format";
import { useAction, usePolling } from "./hooks";
import type { Pipeline, Plan, Statistics } from "./model";
import { OperatorGraph } from "./OperatorGraph";
import { Badge, Card, Problem, Table } from "./parts";

const MOST_COUNTERS = 500;

function Counters({ statistics }: { statistics: Statistics }): VNode {
  const busy = statistics.operators.filter((each) => each.counters.in);
  const rows = busy.slice(0, MOST_COUNTERS).map(({ device, kind, name, counters }) => {
    const { in: taken, passed, ...others } = counters;
    return [short(device), kind, name, exact(taken), exact(passed), listed(others)];
  });
  return (
    <details>
      <summary>Counters</summary>
      <Table header={["on", "operator", "for", "in", "passed", "other counters"]} rows={rows} />
      <p class="muted">
        These are {rows.length} of the {exact(busy.length)} operators that have had an event.
      </p>
    </details>
  );
}

function Chain({ plan }: { plan: Plan }): VNode | null {
  const rows = plan.chain.map((each) => [
    each.statement,
    each.name,
    each.parallel ? "beside" : "in line",
    each.replicas.join(", "),
    each.standby,
  ]);
  return rows.length ? (
    <Table header={["statement", "chain", "runs", "on", "standby"]} rows={rows} />
  ) : null;
}

export function PipelineView(props: {
  pipeline: Pipeline;
  plan?: Plan;
  mayChange: boolean;
  edit: (draft: Draft) => void;
}): VNode {
  const { name, version, state, detail, gaps } = props.pipeline;
  const statistics = usePolling(useCallback(() => api.statistics(name), [name])).value;
  const action = useAction();
  const remove = () => {
    if (confirm(`Remove ${name}, with its text and its state?`)) {
      action.run(() => api.remove(name, version));
    }
  };
  const tools = (
    <>
      <Badge state={state} />
      <button
        onClick={() => action.run(async () => props.edit({ name, ...(await api.text(name)) }))}
      >
        {props.mayChange ? "Edit" : "Show text"}
      </button>
      <button disabled={!props.mayChange || action.busy} onClick={remove}>
        Remove
      </button>
    </>
  );
  const notes = [
    detail,
    ...gaps.slice(0, 1).map((gap) => `Gap at ${clock(gap.time)}: ${gap.reason}`),
    ...(statistics?.silent ?? []).map(
      (each) => `${each} does not answer, so its counters are missing`,
    ),
  ];
  return (
    <Card title={name} tools={tools}>
      <Problem error={action.error} />
      {notes.filter(Boolean).map((note) => (
        <p class="note">{short(note)}</p>
      ))}
      {props.plan && <OperatorGraph plan={props.plan} statistics={statistics} />}
      {props.plan && <Chain plan={props.plan} />}
      {statistics && <Counters statistics={statistics} />}
    </Card>
  );
}
