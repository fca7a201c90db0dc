import { RangeSetBuilder, countColumn, type Extension } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";

/** Deeper than this, a narrow pane would have no room left for the text. */
const DEEPEST = 16;

/** The rest of a wrapped line stays to the right of its start, so that the nesting still shows. */
function indents({ state, viewport }: EditorView): DecorationSet {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const depth = countColumn(text, state.tabSize, Math.max(text.search(/\S/), 0));
    at = to + 1;
    if (depth > 0) lines.add(from, from, Decoration.line({ attributes: { style: `--indent:${Math.min(depth, DEEPEST)}ch` } }));
  }
  return lines.finish();
}

export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(indents)];
