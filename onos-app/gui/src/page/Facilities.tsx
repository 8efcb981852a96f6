import type { VNode } from "preact";
import { useCallback, useState } from "preact/hooks";
import { api } from "./api";
import { clock, short } from "./format";
import { useAction, usePolling } from "./hooks";
import type { Facility, FacilityKind } from "./model";
import { Badge, Card, Empty, Form, Problem, Table } from "./parts";

type Shape = "text" | "number" | "texts" | "numbers";

interface Kind {
  title: string;
  hint: string;

  /** Each setting's key, its shape, and an example or its default. */
  settings: [string, Shape, string][];
}

const KINDS: Record<FacilityKind, Kind> = {
  processors: {
    title: "Processors",
    hint: "A processor is a program on a host. @Process sends a statement's rows through it.",
    settings: [
      ["function", "text", "enrich"],
      ["address", "text", "10.0.0.2:7000"],
      ["access", "text", "rewrites"],
      ["format", "text", "json"],
      ["capacity", "number", "100000"],
    ],
  },
  slices: {
    title: "Slices",
    hint: "A slice owns ports or VLANs, and the pipelines and processors named SLICE:NAME.",
    settings: [
      ["ports", "texts", "s1/1 s2/1"],
      ["vlans", "numbers", "10 11"],
      ["operators", "number", "no limit"],
      ["stateBytes", "number", "no limit"],
      ["bitsPerSecond", "number", "no limit"],
    ],
  },
  tunnels: {
    title: "Tunnels",
    hint: "A tunnel links two switches over an IP network, by ports with remote_ip=flow.",
    settings: [
      ["from", "text", "s1/100"],
      ["fromAddress", "text", "192.168.0.1"],
      ["to", "text", "s2/100"],
      ["toAddress", "text", "192.168.0.2"],
      ["mtu", "number", "1500"],
      ["cost", "number", "1"],
    ],
  },
};

/** What is no number stays text, for the service to refuse. */
function parse(shape: Shape, text: string): unknown {
  const one = (word: string) =>
    shape.startsWith("number") && /^\d+$/.test(word) ? Number(word) : word;
  return shape.endsWith("s") ? text.split(/[\s,]+/).map(one) : one(text);
}

function shown(each: Facility | undefined, key: string): string {
  return short([each?.settings[key] ?? []].flat().filter(Boolean).join(" "));
}

function Panel({ kind, mayChange }: { kind: FacilityKind; mayChange: boolean }): VNode {
  const { title, hint, settings } = KINDS[kind];
  const all = usePolling(useCallback(() => api.facilities(kind), [kind])).value ?? [];
  const [edited, edit] = useState<Facility>();
  const action = useAction();
  const locked = !mayChange || action.busy;
  const save = (field: (name: string) => string) => {
    const given = settings.filter(([key]) => field(key).trim());
    const values = given.map(([key, shape]) => [key, parse(shape, field(key).trim())] as const);
    action.run(() => api.setFacility(kind, field("name").trim(), Object.fromEntries(values)));
  };
  const remove = ({ name }: Facility) =>
    confirm(`Remove ${name}?`) && action.run(() => api.removeFacility(kind, name));
  return (
    <Card title={title}>
      <Problem error={action.error} />
      {all.length ? (
        <Table
          header={["name", "state", ...settings.map(([key]) => key), "detail", "pipelines", ""]}
          rows={all.map((each) => [
            each.name,
            <Badge state={each.up ? "up" : "down"} />,
            ...settings.map(([key]) => shown(each, key)),
            short(each.detail),
            each.pipelines.join(", "),
            <span class="tools">
              <button disabled={locked} onClick={() => edit(each)}>
                Change
              </button>
              <button disabled={locked} onClick={() => remove(each)}>
                Remove
              </button>
            </span>,
          ])}
        />
      ) : (
        <Empty>{hint}</Empty>
      )}
      <Form key={JSON.stringify(edited)} submit={save}>
        <label class="setting">
          name <input name="name" required defaultValue={edited?.name} />
        </label>
        {settings.map(([key, , example]) => (
          <label class="setting">
            {key} <input name={key} placeholder={example} defaultValue={shown(edited, key)} />
          </label>
        ))}
        <button class="last" disabled={locked}>
          Save
        </button>
      </Form>
    </Card>
  );
}

export function Facilities({ mayChange }: { mayChange: boolean }): VNode {
  return (
    <>
      {(Object.keys(KINDS) as FacilityKind[]).map((kind) => (
        <Panel key={kind} {...{ kind, mayChange }} />
      ))}
    </>
  );
}

export function FlowActions({ name }: { name?: string }): VNode | null {
  const all = usePolling(api.actions).value ?? [];
  const rows = all
    .filter((each) => !name || each.pipeline === name)
    .map((each) => [
      `${each.pipeline}: ${each.statement}`,
      each.action,
      each.flow,
      clock(each.until),
    ]);
  return rows.length ? (
    <Card title="Actions on flows">
      <Table header={["statement", "action", "flow", "until"]} rows={rows} />
    </Card>
  ) : null;
}
