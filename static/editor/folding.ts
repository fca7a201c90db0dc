// Folds what the API server and kubectl add to a resource, which no check is about.
import { codeFolding, foldEffect, foldKeymap } from "@codemirror/language";
import type { Extension, Text } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { element } from "./elements";

interface Fold {
  from: number;
  to: number;
}

const BOOKKEEPING = /^\s*(["']?)(?:managedFields|kubectl\.kubernetes\.io\/last-applied-configuration)\1:/;
/** What may follow a key whose value is on the lines below. */
const OPENING = /^\s*(?:[|>][-+\d]*|[[{])?\s*$/;
/** Looking further, or folding more, would hold up the paste of a large dump. */
const MOST_LINES = 100_000;
const MOST_FOLDS = 300;
/** A value on its key's line is left open up to this length. */
const SHORT = 40;

export const folding: Extension = [
  codeFolding({
    preparePlaceholder: ({ doc }, { from, to }) => Math.max(doc.lineAt(to).number - doc.lineAt(from).number, 1),
    placeholderDOM(_view, onclick, lines: number) {
      const placeholder = element("span", "fold");
      // Drawn by CSS, so that it is never taken for a part of the file.
      placeholder.dataset.text = `Show ${lines} ${lines === 1 ? "line" : "lines"}`;
      return Object.assign(placeholder, { onclick, title: "Unfold (Ctrl+Shift+])" });
    },
  }),
  keymap.of(foldKeymap),
];

export function foldBookkeeping(view: EditorView): void {
  const folds = bookkeeping(view.state.doc);
  if (folds.length > 0) view.dispatch({ effects: folds.map((fold) => foldEffect.of(fold)) });
}

/** By indentation, which serves YAML and indented JSON alike, and needs no parse of the whole text. */
function bookkeeping(doc: Text): Fold[] {
  const folds: Fold[] = [];
  const last = Math.min(doc.lines, MOST_LINES);
  for (let number = 1; number <= last && folds.length < MOST_FOLDS; number++) {
    const line = doc.line(number);
    const key = BOOKKEEPING.exec(line.text);
    if (!key) continue;
    const indent = line.text.search(/\S/);
    for (let next = number + 1; next <= last; next++) {
      const { text } = doc.line(next);
      if (isWithin(text, indent)) number = next;
      else if (text.trim()) break;
    }
    const opensBlock = number > line.number && OPENING.test(line.text.slice(key[0].length));
    const fold = { from: opensBlock ? line.to : line.from + key[0].length, to: doc.line(number).to };
    if (number > line.number || fold.to - fold.from > SHORT) folds.push(fold);
  }
  return folds;
}

/** kubectl writes a list's items level with its key. */
function isWithin(line: string, keyIndent: number): boolean {
  const indent = line.search(/\S/);
  return indent > keyIndent || (indent === keyIndent && line.startsWith("- ", indent));
}
