import type { ComponentChildren, VNode } from "preact";
import { short } from "./format";

export function Card(props: {
  title: string;
  tools?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section class={`card ${props.class ?? ""}`} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}

export function Problem({ error }: { error?: Error }): VNode | null {
  return error ? (
    <p class="problem" role="alert">
      {short(error.message)}
    </p>
  ) : null;
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Badge({ state }: { state: string }): VNode {
  const good = ["running", "ready", "moved", "recovered", "up"].includes(state);
  const bad = ["failed", "restarted", "not connected", "down"].includes(state);
  return <span class={`badge ${good ? "good" : bad ? "bad" : "warn"}`}>{state}</span>;
}

export function Table(props: { header: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {props.header.map((name) => (
              <th>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Hands over its fields, by name. */
export function Form(props: {
  submit: (field: (name: string) => string) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        props.submit((name) => (fields.get(name) as string | null) ?? "");
      }}
    >
      {props.children}
    </form>
  );
}
