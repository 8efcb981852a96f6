import type * as Model from "./model";

/** The line is 0 unless the fault is at one place in a text. */
export class Refusal extends Error {
  constructor(
    readonly reason: string,
    readonly status = 0,
    readonly line = 0,
    readonly column = 0,
  ) {
    super(line ? `line ${line}, column ${column}: ${reason}` : reason);
  }
}

const PATIENCE_MS = 15_000;

async function refusalIn(response: Response): Promise<Refusal> {
  const body = (await response.json().catch(() => ({}))) as Partial<Refusal>;
  const fallback =
    response.status === 401 ? "ONOS does not accept this login" : "the Weir app is not running";
  return new Refusal(body.reason ?? fallback, response.status, body.line, body.column);
}

async function send(path: string, options: RequestInit = {}): Promise<Response> {
  // The page's own URL may hold a login, which fetch() refuses.
  const response = await fetch(`${location.origin}/onos/weir/${path}`, {
    signal: options.method ? null : AbortSignal.timeout(PATIENCE_MS),
    ...options,
  }).catch(() => {
    throw new Refusal("ONOS does not answer");
  });
  if (!response.ok) {
    throw await refusalIn(response);
  }
  return response;
}

async function json<T>(path: string, options?: RequestInit): Promise<T> {
  return (await send(path, options)).json() as Promise<T>;
}

function pipeline(name: string, rest = "", query: Record<string, string> = {}): string {
  return `v1/pipelines/${encodeURIComponent(name)}${rest}?${new URLSearchParams(query).toString()}`;
}

/** Without a version, the pipeline must be new. */
function expecting(version: string | undefined): HeadersInit {
  return version ? { "If-Match": `"${version}"` } : { "If-None-Match": "*" };
}

export const api = {
  user: () => json<{ name: string; mayChange: boolean }>("v1/user"),
  pipelines: async () => (await json<{ pipelines: Model.Pipeline[] }>("v1/pipelines")).pipelines,
  network: () => json<Model.Network>("v1/network"),
  rates: () => json<Model.Rates>("v1/rates"),
  moves: async () => (await json<{ moves: Model.Move[] }>("v1/network/moves")).moves,
  notices: async () => (await json<{ notices: Model.Notice[] }>("v1/notices")).notices,
  plan: (name: string) => json<Model.Plan>(pipeline(name, "/plan")),
  statistics: (name: string) => json<Model.Statistics>(pipeline(name, "/stats")),

  async text(name: string) {
    const response = await send(pipeline(name, "/epl"));
    const version = /[0-9a-f]{16}/.exec(response.headers.get("ETag") ?? "")?.[0];
    return { epl: await response.text(), version };
  },

  /** The name goes in the body, where one with a slash gets the service's own refusal. */
  dryRun: (name: string, epl: string) =>
    json<Model.Plan>("v1/pipelines?dry_run=true", {
      method: "POST",
      body: JSON.stringify({ name, epl }),
    }),
  apply: (name: string, epl: string, version: string | undefined) =>
    json<Model.Pipeline>("v1/pipelines", {
      method: "POST",
      body: JSON.stringify({ name, epl }),
      headers: expecting(version),
    }),
  remove: (name: string, version: string) =>
    send(pipeline(name), { method: "DELETE", headers: expecting(version) }),

  async samples(name: string, stream: string, after: number) {
    const path = pipeline(name, "/samples", { stream, after: String(after) });
    return (await json<{ samples: Model.Sample[] }>(path)).samples;
  },
  trace: (name: string, query: Record<string, string>) =>
    json<Model.Trace>(pipeline(name, "/trace", query)),

  setDrained: (device: string, drained: boolean) =>
    send(`v1/network/drained/${device}`, { method: drained ? "PUT" : "DELETE" }),
  setCapacity: (device: string, capacity: Model.Demand) =>
    send(`v1/network/capacities/${device}`, { method: "PUT", body: JSON.stringify(capacity) }),

  async rules(device: string) {
    const dpid = BigInt(device.replace("of:", "0x")).toString();
    return (await json<Record<string, Model.Rule[]>>(`stats/flow/${dpid}`))[dpid] ?? [];
  },
  changeRule: (command: string, body: string) =>
    send(`stats/flowentry/${command}`, { method: "POST", body }),

  facilities: async (kind: Model.FacilityKind) =>
    (await json<Record<typeof kind, Model.Facility[]>>(`v1/${kind}`))[kind],

  /** The name goes in the body, as a pipeline's does. */
  setFacility: (kind: Model.FacilityKind, name: string, settings: object) =>
    send("v1/configuration", {
      method: "POST",
      body: JSON.stringify({ [kind]: { [name]: settings } }),
    }),
  removeFacility: (kind: Model.FacilityKind, name: string) =>
    send(`v1/${kind}/${encodeURIComponent(name)}`, { method: "DELETE" }),
  actions: async () => (await json<{ actions: Model.FlowAction[] }>("v1/actions")).actions,

  purge: () => send("v1/purge", { method: "POST" }),
  importAll: (file: File) => send("v1/configuration", { method: "POST", body: file }),
};
