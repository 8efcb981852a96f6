import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { api } from "./api";
import { Charts, type Reading } from "./Charts";
import { type Draft, Editor } from "./Editor";
import { EXAMPLE } from "./epl";
import { Facilities, FlowActions } from "./Facilities";
import { Moves, Notices } from "./History";
import { usePolling } from "./hooks";
import type { Network, Notice, Move, Pipeline, Plan, Rates } from "./model";
import { Card, Empty } from "./parts";
import { PipelineView } from "./PipelineView";
import { Samples } from "./Samples";
import { Sidebar } from "./Sidebar";
import { SwitchPanel } from "./SwitchPanel";
import { toggleTheme } from "./theme";
import { Topology } from "./Topology";
import { Tracer } from "./Tracer";

const READINGS = 120;

interface Overview {
  user: { name: string; mayChange: boolean };
  pipelines: Pipeline[];
  network: Network;
  moves: Move[];
  notices: Notice[];
}

async function readOverview(): Promise<Overview> {
  const [user, pipelines, network, moves, notices] = await Promise.all([
    api.user(),
    api.pipelines(),
    api.network(),
    api.moves(),
    api.notices(),
  ]);
  return { user, pipelines, network, moves, notices };
}

function useHistory(rates: Rates | undefined): Reading[] {
  const [history, setHistory] = useState<Reading[]>([]);
  useEffect(() => {
    if (rates) {
      const reading = { seconds: Date.now() / 1000, pipelines: rates.pipelines };
      setHistory((old) => [...old.slice(1 - READINGS), reading]);
    }
  }, [rates]);
  return history;
}

/** The chosen pipeline is in the address, so that it can be reloaded and passed on. */
function useChoice(): [string | undefined, (name?: string) => void] {
  const [name, setName] = useState(
    new URLSearchParams(location.hash.slice(1)).get("pipeline") ?? undefined,
  );
  useEffect(() => {
    location.replace(`#${name ? new URLSearchParams({ pipeline: name }).toString() : ""}`);
  }, [name]);
  return [name, setName];
}

function useLeavingGuard(dirty: boolean): () => boolean {
  useEffect(() => {
    const warn = (event: Event) => dirty && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [dirty]);
  return () => !dirty || confirm("Discard the text that has not been applied?");
}

function Workspace({ user: { mayChange }, pipelines, network, moves, notices }: Overview): VNode {
  const rates = usePolling(api.rates).value;
  const history = useHistory(rates);
  const [wanted, choose] = useChoice();
  const [device, chooseDevice] = useState<string>();
  const [draft, setDraft] = useState<Draft>();
  const [dirty, setDirty] = useState(false);
  const [preview, setPreview] = useState<Plan>();
  const mayLeave = useLeavingGuard(dirty);

  const pipeline = pipelines.find((each) => each.name === wanted);
  const name = pipeline?.name;
  const plan = usePolling(
    useCallback(async () => (name ? api.plan(name) : undefined), [name]),
  ).value;
  const chosenSwitch = network.switches.find((each) => each.device === device);
  const show = (next: string | undefined, nextDraft?: Draft) => {
    choose(next);
    setDraft(nextDraft);
    setDirty(false);
  };

  return (
    <>
      <Sidebar
        {...{ pipelines, mayChange }}
        rates={rates?.pipelines ?? []}
        chosen={name}
        choose={(next) => mayLeave() && show(next)}
        create={() =>
          (draft && !draft.version) || (mayLeave() && show(undefined, { name: "", epl: EXAMPLE }))
        }
      />
      <main>
        {draft ? (
          <Editor
            key={draft.name}
            {...{ draft, mayChange, setDirty }}
            preview={setPreview}
            close={(applied) => (applied ?? mayLeave()) && show(applied ?? name)}
          />
        ) : (
          pipeline && (
            <PipelineView
              key={name}
              {...{ pipeline, plan, mayChange }}
              edit={(next) => show(name, next)}
            />
          )
        )}
        <Card
          title="Topology"
          tools={
            <span class="muted">
              Rates are of all pipelines. Choose a switch to drain or limit it.
            </span>
          }
        >
          <Topology
            network={network}
            links={rates?.links ?? []}
            plan={draft ? preview : plan}
            chosen={device}
            choose={chooseDevice}
          />
        </Card>
        {chosenSwitch && (
          <SwitchPanel
            key={device}
            each={chosenSwitch}
            mayChange={mayChange}
            close={() => chooseDevice(undefined)}
          />
        )}
        {!draft && (
          <>
            <FlowActions name={name} />
            <Charts {...{ history, name }} />
            {pipeline && plan && (
              <Samples
                key={`samples ${pipeline.name}`}
                name={pipeline.name}
                streams={plan.streams}
              />
            )}
            <Moves {...{ moves, name }} />
            {pipeline ? (
              <Tracer key={`trace ${pipeline.name}`} pipeline={pipeline} />
            ) : (
              <>
                <Notices notices={notices} />
                <Facilities mayChange={mayChange} />
              </>
            )}
          </>
        )}
      </main>
    </>
  );
}

export function App(): VNode {
  const { value: overview, error } = usePolling(readOverview);
  return (
    <div class={`app ${error ? "stale" : ""}`}>
      <header>
        <h1>Weir</h1>
        {error && (
          <span class="problem" role="alert">
            {error.message}. {overview && "What you see is out of date. "}Trying again…
          </span>
        )}
        <span class="muted">
          {overview && overview.user.name + (overview.user.mayChange ? "" : ", who may only look")}
        </span>
        <button onClick={toggleTheme}>Light or dark</button>
      </header>
      {overview ? <Workspace {...overview} /> : !error && <Empty>Loading…</Empty>}
    </div>
  );
}
