import type { Counters, Switch, Traffic } from "./model";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function compact(n: number): string {
  return COMPACT.format(n);
}

export function exact(n = 0): string {
  return n.toLocaleString("en");
}

export function bytes(n: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, n)) / 3));
  return `${Number((n / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power] ?? ""}`;
}

/** Writes low datapath ids as the lab does, which every command also takes. */
export function short(text: string): string {
  return text.replace(/of:0{12}([0-9a-f]{4})/g, (_, digits: string) => `s${parseInt(digits, 16)}`);
}

/** For drawings, where text cannot wrap. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

export function clock(time: string): string {
  return new Date(time).toLocaleTimeString("en-GB");
}

export function saved(traffic: Traffic): string {
  return traffic.broker ? `${Math.round(100 - (100 * traffic.weir) / traffic.broker)}%` : "–";
}

export function listed(counters: Counters): string {
  return Object.entries(counters)
    .map(([name, count]) => `${name} ${exact(count)}`)
    .join(", ");
}

export function stateOf(each: Switch): string {
  if (!each.connected) {
    return "not connected";
  }
  return !each.patched ? "unpatched" : each.drained ? "drained" : "ready";
}
