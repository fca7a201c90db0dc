// The editor as Rust sees it: src/editor/binding.rs declares the same class.
import { historyField, isolateHistory, undo } from "@codemirror/commands";
import { Compartment, EditorState, type Extension, type Text, type Transaction } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import type { Ask } from "./assist";
import { basics } from "./basics";
import { applyChanges, type Change } from "./changes";
import { Follower } from "./following";
import { languages, type Language } from "./languages";
import { layers, showKeptProblems, showMarks, type Extras, type Mark } from "./marks";
import { wrapping } from "./wrapping";

/** Each file's text and undo history as an editor left them, while their workspace is open. */
const left = { workspace: 0, files: new Map<string, { doc: Text; history: unknown }>() };

const editors = new Set<Editor>();
const placeOfExtras = new Compartment();
const placeOfWrapping = new Compartment();
let extras: Extras | undefined;

export function addExtras(arrived: Extras): void {
  extras = arrived;
  editors.forEach((editor) => editor.takeExtras(arrived));
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];
  private readonly follower: Follower;
  private wrapping: Extension = [];
  /** CodeMirror keeps lines, not their ends. An edited file gets its own kind back. */
  private lineEnd = "\n";
  private ask?: Ask;
  private replacing = false;
  /** Whether the newest step only put in a text that is not the user's. */
  private standsIn = false;
  private shown?: { workspace: number; file: string };
  /** The text of the paste that is under way. */
  private clipboard = "";
  /** The text of an edit that went to another file. If this editor moves there next, its history goes along. */
  private sentOn?: Text;
  /** The layers of one render, which are drawn together. */
  private readonly undrawn = new Map<string, Mark[]>();

  constructor(
    parent: Element,
    label: string,
    language: Language,
    hint: string,
    /**
     * Returns whether the text stays in this editor. One that went elsewhere is no step to undo.
     * `pasted` is what the edit pasted, if that had other line ends. `isNew` is whether a paste made most of the text.
     */
    onEdit: (text: string, pasted: string | undefined, isNew: boolean) => boolean,
    refusesPaste: (length: number) => boolean,
  ) {
    this.extensions = [
      basics,
      layers,
      languages[language],
      placeholder(hint),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventHandlers({
        paste: (event) => {
          this.clipboard = event.clipboardData?.getData("text/plain") ?? "";
          return refusesPaste(this.clipboard.length);
        },
      }),
    ];
    this.view = new EditorView({
      parent,
      // An update listener would hear of an edit only once it is drawn.
      dispatchTransactions: (transactions, view) => {
        const edit = transactions.filter(({ docChanged }) => docChanged).at(-1);
        const isChanged = edit?.isUserEvent("input.paste") && `${this.lineEnd}${this.clipboard}`.includes("\r");
        const pasted = isChanged ? this.clipboard : undefined;
        if (edit) [this.clipboard, this.standsIn] = ["", false];
        if (!edit || this.replacing) return view.update(transactions);
        const isNew = bringsNewText(edit);
        editors.forEach(({ follower }) => follower.stop());
        const stays = onEdit(this.text(edit.newDoc), pasted, isNew);
        this.sentOn = stays ? undefined : edit.newDoc;
        if (!stays) return;
        view.update(transactions);
        if (isNew) extras?.foldBookkeeping(view);
      },
    });
    this.follower = new Follower(this.view);
    editors.add(this);
  }

  takeExtras(extras: Extras): void {
    if (!this.shown) return;
    this.view.dispatch({ effects: placeOfExtras.reconfigure(extras.extensions(this.ask)) });
    showKeptProblems(this.view, extras);
    extras.foldBookkeeping(this.view);
    this.follower.scroll();
  }

  /** Shows another file, with an undo history of its own. */
  open(workspace: number, file: string, text: string): void {
    this.leave();
    if (left.workspace !== workspace) left.files.clear();
    left.workspace = workspace;
    const from = this.shown && this.sentOn?.eq(this.view.state.toText(text)) ? this.shown.file : file;
    const earlier = left.files.get(from);
    this.shown = { workspace, file };
    this.sentOn = undefined;
    const history = earlier ? historyField.init(() => earlier.history) : [];
    this.lineEnd = lineEndOf(text);
    this.standsIn = false;
    this.undrawn.clear();
    const extensions = [this.extensions, placeOfWrapping.of(this.wrapping), placeOfExtras.of(extras?.extensions(this.ask) ?? []), history];
    this.view.setState(EditorState.create({ doc: earlier?.doc ?? text, extensions }));
    if (earlier) this.replace(text);
    extras?.foldBookkeeping(this.view);
    this.view.dispatch({ effects: EditorView.scrollIntoView(0, { y: "end" }) });
    this.follower.start();
  }

  /** Replaces the text in a step that can be undone. Several in a row that only stand in for the user's text take one step. */
  replace(text: string, standsIn = false): void {
    this.lineEnd = lineEndOf(text);
    this.sentOn = undefined;
    const insert = this.view.state.toText(text);
    if (insert.eq(this.view.state.doc)) return;
    this.replacing = true;
    if (this.standsIn) undo(this.view);
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
    this.replacing = false;
    this.standsIn = standsIn;
    extras?.foldBookkeeping(this.view);
    this.follower.start();
  }

  wrap(wraps: boolean): void {
    this.wrapping = wraps ? wrapping : [];
    this.view.dispatch({ effects: placeOfWrapping.reconfigure(this.wrapping) });
  }

  startFollowing(): void {
    this.follower.start();
  }

  isFollowing(): boolean {
    return this.follower.isOn;
  }

  follow(place: number): void {
    this.follower.goTo(place);
  }

  text(doc: Text = this.view.state.doc): string {
    return doc.sliceString(0, doc.length, this.lineEnd);
  }

  change(changes: string): void {
    applyChanges(this.view, JSON.parse(changes) as Change[]);
  }

  /** Adds completion and hover to the files opened from now on. */
  assist(ask: Ask): void {
    this.ask = ask;
  }

  mark(layer: string, marks: string): void {
    this.undrawn.set(layer, JSON.parse(marks) as Mark[]);
    queueMicrotask(() => {
      if (this.undrawn.size > 0) showMarks(this.view, this.undrawn, extras);
      this.undrawn.clear();
    });
  }

  reveal(from: number, to: number): void {
    this.follower.stop();
    const end = this.view.state.doc.length;
    const selection = { anchor: Math.min(to, end), head: Math.min(from, end) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.head, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    editors.delete(this);
    this.leave();
    this.undrawn.clear();
    this.follower.destroy();
    this.view.destroy();
  }

  private leave(): void {
    const { state } = this.view;
    if (this.shown?.workspace === left.workspace) left.files.set(this.shown.file, { doc: state.doc, history: state.field(historyField) });
  }
}

function bringsNewText(edit: Transaction): boolean {
  let inserted = 0;
  edit.changes.iterChangedRanges((_from, _to, start, end) => (inserted += end - start));
  return edit.isUserEvent("input.paste") && inserted * 2 > edit.newDoc.length;
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
