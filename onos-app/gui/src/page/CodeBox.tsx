import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Refusal } from "./api";
import { epl, mark } from "./epl";

/** It keeps its own text after the first. */
export function CodeBox(props: {
  initial: string;
  error?: Error;
  edit: (text: string) => void;
}): VNode {
  const { initial, error, edit } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  useEffect(() => {
    const made = new EditorView({
      parent: host.current ?? undefined,
      doc: initial,
      extensions: [
        minimalSetup,
        lineNumbers(),
        lintGutter(),
        epl,
        EditorView.contentAttributes.of({ "aria-label": "EPL" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) edit(update.state.doc.toString());
        }),
      ],
    });
    view.current = made;
    return () => made.destroy();
  }, [initial, edit]);
  useEffect(() => {
    const state = view.current?.state;
    if (state) {
      const marks = error instanceof Refusal && error.line ? [mark(state.doc, error)] : [];
      view.current?.dispatch(setDiagnostics(state, marks));
    }
  }, [error]);
  return <div ref={host} />;
}
