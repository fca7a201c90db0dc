import type { Diagnostic } from "@codemirror/lint";
import { RangeSet, StateEffect, StateField, type EditorState, type Range, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, WidgetType, gutterLineClass, type DecorationSet } from "@codemirror/view";
import { applyChanges, type Change } from "./changes";
import { prose } from "./elements";
import type * as extras from "./extras";

export type Extras = typeof extras;

/** `Look` in src/editor/marks.rs. */
type Look =
  | { kind: "problem"; severity: Diagnostic["severity"]; message: string }
  | { kind: "finding"; severity: Diagnostic["severity"]; message: string; source: string; fixes?: [string, Change[]][] }
  | { kind: "text"; class: string; title: string }
  | { kind: "target"; class: string; target: string }
  | { kind: "lines"; class: string }
  | { kind: "note"; class: string; text: string };

/** Positions are already CodeMirror's. */
export type Mark = Look & { from: number; to: number };

/** Range sets, because those follow the edits made until the next marks arrive. */
interface Layer {
  decorations: DecorationSet;
  gutter: RangeSet<GutterMarker>;
  /** Never drawn: each holds a diagnostic, and the lint extension draws those of all layers. */
  problems: DecorationSet;
}

const setLayer = StateEffect.define<[string, Layer]>();

export const layers = StateField.define<Map<string, Layer>>({
  create: () => new Map(),
  update(before, { changes, effects }) {
    const changed = effects.filter((effect) => effect.is(setLayer)).map((effect) => effect.value);
    if (changes.empty && changed.length === 0) return before;
    const moved = [...before].map(([name, { decorations, gutter, problems }]): [string, Layer] => [
      name,
      { decorations: decorations.map(changes), gutter: gutter.map(changes), problems: problems.map(changes) },
    ]);
    return new Map([...moved, ...changed]);
  },
  provide: (field) => [
    EditorView.decorations.computeN([field], (state) => layersOf(state).map((layer) => layer.decorations)),
    gutterLineClass.computeN([field], (state) => layersOf(state).map((layer) => layer.gutter)),
  ],
});

/** Problems are kept, and not drawn, while there are no `extras`. */
export function showMarks(view: EditorView, marks: Map<string, Mark[]>, extras?: Extras): void {
  const before = view.state.field(layers);
  const changed = [...marks].map(([name, marks]): [string, Layer] => [name, layerOf(marks, view.state.doc)]);
  const touchesProblems = changed.some(([name, layer]) => layer.problems.size > 0 || before.get(name)?.problems.size);
  const diagnostics = [...new Map([...before, ...changed]).values()].flatMap(diagnosticsOf);
  const effects = changed.map((layer) => setLayer.of(layer));
  view.dispatch({ effects }, extras && touchesProblems ? extras.setDiagnostics(view.state, diagnostics) : {});
}

export function showKeptProblems(view: EditorView, extras: Extras): void {
  const diagnostics = layersOf(view.state).flatMap(diagnosticsOf);
  if (diagnostics.length > 0) view.dispatch(extras.setDiagnostics(view.state, diagnostics));
}

function layersOf(state: EditorState): Layer[] {
  return [...state.field(layers).values()];
}

function layerOf(marks: Mark[], doc: Text): Layer {
  const decorations: Range<Decoration>[] = [];
  const gutter: Range<GutterMarker>[] = [];
  const problems: Range<Decoration>[] = [];
  for (const mark of marks) {
    const from = Math.min(mark.from, doc.length);
    const to = Math.min(mark.to, doc.length);
    if (mark.kind === "problem" || mark.kind === "finding") {
      const spec = { mark: mark.kind === "finding" ? findingOf(mark, doc) : mark };
      const holder = from < to ? Decoration.mark(spec) : Decoration.widget({ ...spec, widget: new Note("", "") });
      problems.push(holder.range(from, to));
    } else if (mark.kind === "note") {
      decorations.push(Decoration.widget({ widget: new Note(mark.class, mark.text), side: 1 }).range(to));
    } else if (mark.kind === "lines") {
      for (let line = doc.lineAt(from).number; line <= doc.lineAt(to).number; line++) {
        decorations.push(Decoration.line({ class: mark.class }).range(doc.line(line).from));
        gutter.push(new LineClass(mark.class).range(doc.line(line).from));
      }
    } else if (from < to) {
      decorations.push(Decoration.mark({ class: mark.class, attributes: attributesOf(mark) }).range(from, to));
    }
  }
  return {
    decorations: RangeSet.of(decorations, true),
    gutter: RangeSet.of(gutter, true),
    problems: RangeSet.of(problems, true),
  };
}

function attributesOf(mark: Extract<Look, { kind: "text" | "target" }>): Record<string, string> {
  if (mark.kind === "target") return { "data-target": mark.target };
  return mark.title ? { title: mark.title } : {};
}

/** Its fixes hold only for `doc`. After an edit, new ones are on their way. */
function findingOf(mark: Extract<Mark, { kind: "finding" }>, doc: Text): Diagnostic {
  const actions = mark.fixes?.map(([title, changes]) => ({
    name: title.replaceAll("`", ""),
    apply(view: EditorView) {
      if (view.state.doc.eq(doc)) applyChanges(view, changes);
    },
  }));
  return { ...mark, actions, renderMessage: () => prose(mark.message) };
}

function diagnosticsOf({ problems }: Layer): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const cursor = problems.iter(); cursor.value; cursor.next()) {
    diagnostics.push({ ...(cursor.value.spec.mark as Diagnostic), from: cursor.from, to: cursor.to });
  }
  return diagnostics;
}

class LineClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

class Note extends WidgetType {
  constructor(
    private readonly className: string,
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.className === this.className && other.text === this.text;
  }

  toDOM(): HTMLElement {
    const note = document.createElement("span");
    note.className = `note ${this.className}`;
    // Drawn by CSS, so that it is never copied or read out as part of the file.
    note.dataset.text = this.text;
    return note;
  }
}
