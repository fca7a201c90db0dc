// The editor as Rust sees it: src/editor/binding.rs declares the same class.
import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { assist, type Ask } from "./assist";
import { basics } from "./basics";
import { applyChanges, type Change } from "./changes";
import { languages, type Language } from "./languages";
import { layers, showMarks, type Mark } from "./marks";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];
  /** CodeMirror keeps lines, not their ends. An edited file gets its own kind back. */
  private lineEnd = "\n";
  private replacing = false;
  /** The layers of one render, which are drawn together. */
  private readonly undrawn = new Map<string, Mark[]>();

  constructor(
    parent: Element,
    label: string,
    language: Language,
    hint: string,
    /** Returns whether the text stays in this editor. One that went elsewhere is no step to undo. */
    onEdit: (text: string) => boolean,
    refusesPaste: (length: number) => boolean,
  ) {
    this.extensions = [
      basics,
      layers,
      languages[language],
      placeholder(hint),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventHandlers({ paste: (event) => refusesPaste(event.clipboardData?.getData("text/plain").length ?? 0) }),
    ];
    this.view = new EditorView({
      parent,
      // An update listener would hear of an edit only once it is drawn.
      dispatchTransactions: (transactions, view) => {
        const edit = transactions.filter(({ docChanged }) => docChanged).at(-1);
        if (!edit || this.replacing || onEdit(this.text(edit.newDoc))) view.update(transactions);
      },
    });
  }

  /** Shows another file, with an undo history of its own. */
  open(text: string): void {
    this.lineEnd = lineEndOf(text);
    this.undrawn.clear();
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text in a step that can be undone. */
  replace(text: string): void {
    this.lineEnd = lineEndOf(text);
    const insert = this.view.state.toText(text);
    if (insert.eq(this.view.state.doc)) return;
    this.replacing = true;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
    this.replacing = false;
  }

  text(doc: Text = this.view.state.doc): string {
    return doc.sliceString(0, doc.length, this.lineEnd);
  }

  change(changes: string): void {
    applyChanges(this.view, JSON.parse(changes) as Change[]);
  }

  /** Adds completion and hover to the files opened from now on. */
  assist(ask: Ask): void {
    this.extensions.push(assist(ask));
  }

  mark(layer: string, marks: string): void {
    this.undrawn.set(layer, JSON.parse(marks) as Mark[]);
    queueMicrotask(() => {
      if (this.undrawn.size > 0) showMarks(this.view, this.undrawn);
      this.undrawn.clear();
    });
  }

  reveal(from: number, to: number): void {
    const end = this.view.state.doc.length;
    const selection = { anchor: Math.min(to, end), head: Math.min(from, end) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.head, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.undrawn.clear();
    this.view.destroy();
  }
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
