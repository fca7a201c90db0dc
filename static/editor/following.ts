import { EditorView } from "@codemirror/view";

/** How much of the editor's height stays between the place and the nearer edge. */
const MARGIN = 0.3;
const MODIFIERS = ["Control", "Meta", "Shift", "Alt"];

/** Keeps the place that decided in view, from a paste or an opened case until the user takes over. */
export class Follower {
  isOn = true;
  private place?: number;
  private readonly resizes = new ResizeObserver(() => this.scroll());

  constructor(private readonly view: EditorView) {
    const stop = () => this.stop();
    for (const type of ["wheel", "pointerdown"]) view.dom.addEventListener(type, stop, { passive: true });
    view.dom.addEventListener("keydown", ({ key }) => MODIFIERS.includes(key) || stop(), { capture: true });
    this.resizes.observe(view.scrollDOM);
  }

  /** The next answer tells the place. */
  start(): void {
    [this.isOn, this.place] = [true, undefined];
  }

  stop(): void {
    [this.isOn, this.place] = [false, undefined];
  }

  goTo(place: number): void {
    this.place = place;
    this.scroll();
  }

  scroll(): void {
    if (this.place === undefined) return;
    const { doc } = this.view.state;
    const line = doc.lineAt(Math.min(this.place, doc.length));
    // A line of JSON may be the whole resource.
    const at = line.length > 200 ? Math.min(this.place, line.to) : line.from;
    const yMargin = this.view.scrollDOM.clientHeight * MARGIN;
    this.view.dispatch({ effects: EditorView.scrollIntoView(at, { yMargin }) });
  }

  destroy(): void {
    this.resizes.disconnect();
  }
}
