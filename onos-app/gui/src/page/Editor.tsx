import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, Refusal } from "./api";
import { CodeBox } from "./CodeBox";
import { saved, short } from "./format";
import { asError, useAction } from "./hooks";
import type { Plan } from "./model";
import { OperatorGraph } from "./OperatorGraph";
import { Card, Empty, Problem } from "./parts";

const TYPING_PAUSE_MS = 500;
const STALE = 412;

/** A new pipeline has no version. */
export interface Draft {
  name: string;
  epl: string;
  version?: string;
}

function useDryRun(name: string, epl: string, enabled: boolean): { plan?: Plan; error?: Error } {
  const [result, setResult] = useState<{ plan?: Plan; error?: Error }>({});
  useEffect(() => {
    if (!enabled) return;
    let wanted = true;
    const timer = setTimeout(() => {
      api.dryRun(name || "new", epl).then(
        (plan) => wanted && setResult({ plan }),
        (error: unknown) => wanted && setResult({ error: asError(error) }),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [name, epl, enabled]);
  return result;
}

function Preview({ plan }: { plan?: Plan }): VNode {
  const basis = plan?.traffic.measured ? "measured" : "estimated";
  return (
    <Card
      title="Preview"
      tools={
        plan && (
          <span class="muted">
            saves {saved(plan.traffic)} of the traffic, {basis}
          </span>
        )
      }
    >
      {plan?.trouble && <p>But {short(plan.trouble)}.</p>}
      {plan ? (
        <OperatorGraph plan={plan} />
      ) : (
        <Empty>Once the text has no fault, this shows where it would run.</Empty>
      )}
    </Card>
  );
}

export function Editor(props: {
  draft: Draft;
  mayChange: boolean;
  preview: (plan: Plan | undefined) => void;
  setDirty: (dirty: boolean) => void;
  close: (applied?: string) => void;
}): VNode {
  const { draft, mayChange, preview, setDirty, close } = props;
  const [name, setName] = useState(draft.name);
  const [epl, setEpl] = useState(draft.epl);
  const checked = useDryRun(name.trim(), epl, mayChange);
  const action = useAction();
  const [tried, setTried] = useState("");
  const refusal = tried === name + epl ? action.error : undefined;
  useEffect(() => preview(checked.plan), [preview, checked.plan]);
  useEffect(() => setDirty(epl !== draft.epl), [setDirty, epl, draft.epl]);

  const apply = (expected: () => Promise<string | undefined>) => {
    setTried(name + epl);
    action.run(async () => close((await api.apply(name.trim(), epl, await expected())).name));
  };
  const tools = (
    <>
      <input
        aria-label="Name"
        placeholder="Name"
        value={name}
        readOnly={!!draft.version}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button
        class="primary"
        disabled={!mayChange || action.busy}
        onClick={() => apply(() => Promise.resolve(draft.version))}
      >
        Apply
      </button>
      {refusal instanceof Refusal && refusal.status === STALE && (
        <button
          onClick={() =>
            apply(
              async () =>
                (await api.pipelines()).find((each) => each.name === name.trim())?.version,
            )
          }
        >
          Overwrite
        </button>
      )}
      <button onClick={() => close()}>Cancel</button>
    </>
  );
  return (
    <>
      <Card title="Editor" tools={tools}>
        <CodeBox initial={draft.epl} error={checked.error} edit={setEpl} />
        <Problem error={refusal ?? checked.error} />
      </Card>
      {mayChange && <Preview plan={checked.plan} />}
    </>
  );
}
