// The parts of the editor that arrive after the first verdict. Import only types from here.
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { assist, type Ask } from "./assist";

export { setDiagnostics } from "@codemirror/lint";

const common = [highlightSelectionMatches(), search({ top: true }), keymap.of([...searchKeymap, ...lintKeymap])];

export function extensions(ask?: Ask): Extension {
  return [common, ask ? assist(ask) : []];
}
