// Completion and hover. What to offer is decided in crates/check/src/assist.rs.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip, keymap, type EditorView, type Tooltip } from "@codemirror/view";
import { element } from "./elements";

/** src/editor/assist.rs. Takes the text on each side of a place, and answers in JSON. */
export type Ask = (question: "complete" | "hover", before: string, after: string) => Promise<string | null>;

interface Choice {
  label: string;
  text: string;
  takesDot: boolean;
  detail: string;
  about: string | null;
}

interface Answers {
  complete: { from: number; to: number; choices: Choice[] };
  hover: { from: number; to: number; path: string; values: string[]; about: string | null };
}

export function assist(ask: Ask): Extension {
  async function answer<Q extends keyof Answers>(question: Q, state: EditorState, at: number) {
    const json = await ask(question, state.sliceDoc(0, at), state.sliceDoc(at));
    return json ? (JSON.parse(json) as Answers[Q]) : null;
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    // A plain name is completed only on request, so that `end` and Enter stay as typed.
    if (!context.explicit && !context.matchBefore(/(?<!\.)[.:]\w*|["'][\w./-]*/)) return null;
    const found = await answer("complete", context.state, context.pos);
    return found && { from: found.from, options: found.choices.map(optionOf), validFor: /^\w*$/ };
  }

  async function hover({ state }: EditorView, at: number, side: number): Promise<Tooltip | null> {
    const found = await answer("hover", state, side < 0 ? Math.max(at - 1, 0) : at);
    return found && { pos: found.from, end: found.to, above: true, create: () => ({ dom: cardOf(found) }) };
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    hoverTooltip(hover, { hideOnChange: true }),
  ];
}

function optionOf({ label, text, takesDot, detail, about }: Choice, rank: number): Completion {
  const apply = (view: EditorView, _: Completion, start: number, to: number) => {
    const from = start - Number(takesDot);
    view.dispatch({
      changes: { from, to, insert: text },
      selection: { anchor: from + text.length },
      userEvent: "input.complete",
    });
  };
  return { label, detail, apply, info: about ?? undefined, sortText: String(rank).padStart(4, "0") };
}

function cardOf({ path, values, about }: Answers["hover"]): HTMLElement {
  const card = element("div", "field-card");
  card.append(element("code", "muted", path), ...values.map((value) => element("code", "", value)));
  if (about) card.append(element("p", "muted", about));
  return card;
}
