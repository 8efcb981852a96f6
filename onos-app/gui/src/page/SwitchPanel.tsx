import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import { api } from "./api";
import { bytes, exact, listed, short, stateOf } from "./format";
import { type Action, useAction, usePolling } from "./hooks";
import type { Switch } from "./model";
import { Badge, Card, Form, Problem, Table } from "./parts";

interface Props {
  each: Switch;
  action: Action;
  locked: boolean;
}

function Capacity({ each, action, locked }: Props): VNode {
  const limit = (name: keyof Switch["capacity"], label: string) => (
    <label>
      <input
        name={name}
        type="number"
        min={0}
        placeholder="no limit"
        defaultValue={each.capacity[name] || ""}
      />{" "}
      {label}
    </label>
  );
  return (
    <Form
      submit={(field) =>
        action.run(() =>
          api.setCapacity(each.device, {
            eventsPerSecond: Number(field("eventsPerSecond")),
            stateBytes: Number(field("stateBytes")),
          }),
        )
      }
    >
      {limit("eventsPerSecond", "events a second")}
      {limit("stateBytes", "bytes of state")}
      <button disabled={locked}>Set capacity</button>
    </Form>
  );
}

function Rules({ each: { device }, action, locked }: Props): VNode {
  const rules = usePolling(useCallback(() => api.rules(device), [device])).value ?? [];
  const example = {
    dpid: device.replace(/^of:0*(?=.)/, "0x"),
    match: { dl_type: 2048, e_type: "TEMP" },
    actions: [{ type: "SET_MAX", val: 100 }],
  };
  const remove = (entry: object) =>
    action.run(() => api.changeRule("delete_strict", JSON.stringify(entry)));
  return (
    <details>
      <summary>Single rules: {rules.length}</summary>
      {rules.length > 0 && (
        <Table
          header={["entry", "tests", ""]}
          rows={rules.map((rule) => [
            <code>{JSON.stringify(rule.entry)}</code>,
            Object.entries(rule.tests).map(([test, counters]) => (
              <div>
                {test}: {listed(counters)}
              </div>
            )),
            <button disabled={locked} onClick={() => remove(rule.entry)}>
              Delete
            </button>,
          ])}
        />
      )}
      <Form submit={(field) => action.run(() => api.changeRule("add", field("entry")))}>
        <input
          name="entry"
          class="grow"
          aria-label="Flow entry in Ryu's JSON"
          defaultValue={JSON.stringify(example)}
        />
        <button disabled={locked}>Add rule</button>
      </Form>
    </details>
  );
}

export function SwitchPanel(props: { each: Switch; mayChange: boolean; close: () => void }): VNode {
  const { each } = props;
  const action = useAction();
  const shared = { each, action, locked: !props.mayChange || action.busy };
  const tools = (
    <>
      <Badge state={stateOf(each)} />
      {each.patched && (
        <button
          disabled={shared.locked}
          onClick={() => action.run(() => api.setDrained(each.device, !each.drained))}
        >
          {each.drained ? "Undrain" : "Drain"}
        </button>
      )}
      <button onClick={props.close}>Close</button>
    </>
  );
  return (
    <Card title={`Details of ${short(each.device)}`} tools={tools}>
      <Problem error={action.error} />
      {each.patched ? (
        <>
          <p>
            {each.stages.length === 0
              ? "It holds no stage."
              : `${each.stages.join("; ")}. These take ${exact(each.used.eventsPerSecond)} events a second and ${bytes(each.used.stateBytes)}.`}
          </p>
          <Capacity key={JSON.stringify(each.capacity)} {...shared} />
          <Rules {...shared} />
        </>
      ) : (
        <p>It has no patch, so it only carries rows between other switches.</p>
      )}
    </Card>
  );
}
