import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api } from "./api";
import { short } from "./format";
import { useAction } from "./hooks";
import type { Pipeline, Trace } from "./model";
import { Card, Form, Problem, Table } from "./parts";

function Steps({ trace }: { trace: Trace }): VNode {
  return (
    <>
      <Table
        header={["on", "operator", "for", "verdict", "gives"]}
        rows={trace.steps.map((step) => [
          short(step.device),
          step.kind,
          step.name,
          step.verdict,
          <code>{step.rows.join("\n")}</code>,
        ])}
      />
      {trace.deliveries.map((each) => (
        <p>
          To {each.to}: <code>{each.text}</code>
        </p>
      ))}
      <p role="status">{short([trace.end, ...trace.caveats].join(" "))}</p>
    </>
  );
}

export function Tracer({ pipeline }: { pipeline: Pipeline }): VNode {
  const [trace, setTrace] = useState<Trace>();
  const action = useAction();
  const addresses = pipeline.sources.filter((each) => !each.includes("/"));
  const submit = (field: (name: string) => string) =>
    action.run(async () => {
      setTrace(undefined);
      const query = ["event", "producer", "source", "hex"].map((key) => [key, field(key)] as const);
      setTrace(
        await api.trace(pipeline.name, Object.fromEntries(query.filter(([, value]) => value))),
      );
    });
  return (
    <Card title="Trace" class="half" tools={<span class="muted">touches no live state</span>}>
      <Form submit={submit}>
        <input
          name="event"
          class="grow"
          aria-label="Event"
          placeholder="An event, as it is sent"
          required
        />
        <input name="producer" aria-label="Producer" placeholder="Producer's IP" size={12} />
        {addresses.length > 1 && (
          <select name="source" aria-label="Source">
            {addresses.map((each) => (
              <option>{each}</option>
            ))}
          </select>
        )}
        <label>
          <input name="hex" type="checkbox" value="true" /> hex
        </label>
        <button disabled={action.busy}>Trace</button>
      </Form>
      <Problem error={action.error} />
      {trace && <Steps trace={trace} />}
    </Card>
  );
}
