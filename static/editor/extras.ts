// The parts of the editor that arrive after the first verdict. Import only types from here.
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { assist, type Ask } from "./assist";
import { folding } from "./folding";

export { setDiagnostics } from "@codemirror/lint";
export { foldBookkeeping } from "./folding";

const common = [folding, highlightSelectionMatches(), search({ top: true }), keymap.of([...searchKeymap, ...lintKeymap])];

export function extensions(ask?: Ask): Extension {
  return [common, ask ? assist(ask) : []];
}
