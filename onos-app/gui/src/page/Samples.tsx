import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { api } from "./api";
import { clock, short } from "./format";
import { usePolling } from "./hooks";
import type { Sample } from "./model";
import { Card, Empty, Problem, Table } from "./parts";

const MOST_SHOWN = 50;

function follower(name: string, stream: string): () => Promise<Sample[]> {
  let newestFirst: Sample[] = [];
  return async () => {
    const fresh = await api.samples(name, stream, newestFirst[0]?.number ?? 0);
    newestFirst = [...fresh.reverse(), ...newestFirst].slice(0, MOST_SHOWN);
    return newestFirst;
  };
}

export function Samples({ name, streams }: { name: string; streams: string[] }): VNode {
  const [chosen, choose] = useState("");
  const [paused, setPaused] = useState<Sample[]>();
  const stream = streams.includes(chosen) ? chosen : (streams.at(-1) ?? "");
  const live = usePolling(useMemo(() => follower(name, stream), [name, stream]));
  const samples = paused ?? live.value ?? [];
  const tools = (
    <>
      <select
        aria-label="Stream"
        value={stream}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {streams.map((each) => (
          <option>{each}</option>
        ))}
      </select>
      <button onClick={() => setPaused(paused ? undefined : samples)}>
        {paused ? "Resume" : "Pause"}
      </button>
    </>
  );
  return (
    <Card title="Live events" class="half" tools={tools}>
      <Problem error={live.error} />
      {samples.length === 0 ? (
        <Empty>Nothing has come through here since you began to look.</Empty>
      ) : (
        <Table
          header={["time", "on", "event"]}
          rows={samples.map((each) => [
            clock(each.time),
            short(each.device),
            <code>{each.text}</code>,
          ])}
        />
      )}
    </Card>
  );
}
