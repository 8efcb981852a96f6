import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { api } from "./api";
import { compact } from "./format";
import { useAction } from "./hooks";
import type { Pipeline, Rate } from "./model";
import { Badge, Empty, Problem } from "./parts";

const FILTER_FROM = 12;
const MOST_LISTED = 200;

function Transfer({ mayChange }: { mayChange: boolean }): VNode {
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const upload = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (file) action.run(() => api.importAll(file).finally(() => (input.value = "")));
  };
  const purge = () =>
    confirm("Remove all that is configured, with its state, and clean the switches?") &&
    action.run(api.purge);
  return (
    <footer>
      <Problem error={action.error} />
      <a href="../v1/configuration" download="weir.json">
        Export
      </a>
      <button disabled={!mayChange || action.busy} onClick={() => picker.current?.click()}>
        Import
      </button>
      <button disabled={!mayChange || action.busy} onClick={purge}>
        Purge
      </button>
      <input ref={picker} type="file" hidden onChange={(event) => upload(event.currentTarget)} />
    </footer>
  );
}

export function Sidebar(props: {
  pipelines: Pipeline[];
  rates: Rate[];
  chosen?: string;
  mayChange: boolean;
  choose: (name?: string) => void;
  create: () => void;
}): VNode {
  const { pipelines, chosen, choose } = props;
  const [filter, setFilter] = useState("");
  const rates = new Map(props.rates.map((each) => [each.name, each.eventsPerSecond]));
  const shown = pipelines.filter((each) =>
    `${each.name} ${each.state}`.toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <nav aria-label="Pipelines">
      <button class="primary" disabled={!props.mayChange} onClick={props.create}>
        New pipeline
      </button>
      {(pipelines.length >= FILTER_FROM || filter) && (
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by name or state"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <div class="list">
        <button aria-current={!chosen} onClick={() => choose()}>
          All pipelines
        </button>
        {shown.slice(0, MOST_LISTED).map(({ name, state }) => (
          <button
            key={name}
            aria-current={name === chosen}
            title={name}
            onClick={() => choose(name)}
          >
            <span class="label">{name}</span>
            {state === "running" ? (
              <span class="muted">{compact(rates.get(name) ?? 0)}/s</span>
            ) : (
              <Badge state={state} />
            )}
          </button>
        ))}
        {shown.length > MOST_LISTED && <Empty>And {shown.length - MOST_LISTED} more.</Empty>}
        {pipelines.length === 0 && (
          <Empty>
            There is no pipeline yet. A new one starts as an example that you can change.
          </Empty>
        )}
      </div>
      <Transfer mayChange={props.mayChange} />
    </nav>
  );
}
