// What the REST API returns. Its OpenAPI description says what each field means.

export interface Demand {
  eventsPerSecond: number;
  stateBytes: number;
}

export interface Move {
  time: string;
  pipelines: string[];
  stage: string;
  from: string;
  to: string;
  outcome: string;
  reason: string;
}

export interface Notice {
  number: number;
  time: string;
  kind: string;
  pipelines: string[];
  detail: string;
}

export interface Pipeline {
  name: string;
  version: string;
  state: string;
  detail: string;
  sources: string[];
  sinks: string[];
  gaps: Move[];
}

export interface Operator {
  id: string;
  kind: string;
  name: string;
  inputs: string[];
}

export interface Traffic {
  weir: number;
  broker: number;
  measured: boolean;
}

export interface Plan {
  name: string;
  stages: { name: string; devices: string[]; operators: Operator[] }[];
  chain: {
    statement: string;
    name: string;
    parallel: boolean;
    replicas: string[];
    standby: string;
  }[];
  paths: { links: [string, string][] }[];
  traffic: Traffic;
  streams: string[];
  trouble: string;
}

export type Counters = Partial<Record<string, number>>;

export interface Statistics {
  operators: { id: string; device: string; kind: string; name: string; counters: Counters }[];
  silent: string[];
}

export interface Switch {
  device: string;
  patched: boolean;
  connected: boolean;
  drained: boolean;
  hosts: number;
  stages: string[];
  used: Demand;
  capacity: Demand;
}

export interface Link {
  from: string;
  to: string;
  up: boolean;
  bytesPerSecond: number;
}

export interface Network {
  switches: Switch[];
  links: Link[];
}

export interface Rate {
  name: string;
  eventsPerSecond: number;
  rowsPerSecond: number;
  dropsPerSecond: number;
  traffic: Traffic;
}

export interface Rates {
  pipelines: Rate[];
  links: Link[];
}

export interface Sample {
  number: number;
  time: string;
  device: string;
  text: string;
}

export interface Trace {
  steps: {
    stage: string;
    device: string;
    kind: string;
    name: string;
    verdict: string;
    rows: string[];
  }[];
  deliveries: { to: string; text: string }[];
  end: string;
  caveats: string[];
}

export interface Rule {
  name: string;
  entry: object;
  tests: Record<string, Counters>;
}

export type FacilityKind = "processors" | "slices" | "tunnels";

export interface Facility {
  name: string;
  settings: Record<string, string | number | (string | number)[]>;
  up: boolean;
  detail: string;
  pipelines: string[];
}

export interface FlowAction {
  pipeline: string;
  statement: string;
  action: string;
  flow: string;
  until: string;
}
