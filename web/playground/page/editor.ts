// CodeMirror, with a history for each file, and marks for errors and for where the chosen actor waits.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, type StreamParser } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import * as cm from "@codemirror/view";
import { element } from "./dom.js";
import { theme } from "./theme.js";

export interface Mark {
  kind: "wrong" | "waits";
  line: number;
  text: string;
}

/** It also picks out calls, and the two names that every script uses. */
const skulkLua: StreamParser<unknown> = {
  ...lua,
  token(stream, state) {
    const style = lua.token(stream, state);
    if (style !== "variable") return style;
    if (/^(self|world)(\.|$)/.test(stream.current())) return "variableName.special";
    return stream.match(/^(\(| ?\{)/, false) ? "variableName.function" : style;
  },
};

class Remark extends cm.WidgetType {
  constructor(readonly text: string) {
    super();
  }
  override eq(other: Remark): boolean {
    return other.text === this.text;
  }
  toDOM(): HTMLElement {
    return element("div", "remark", this.text);
  }
}

const setMarks = StateEffect.define<Mark[]>();
const notTyped = Annotation.define<true>();

function decorate(state: EditorState, marks: Mark[]): cm.DecorationSet {
  const ranges: Range<cm.Decoration>[] = [];
  for (const { kind, line, text } of marks) {
    const { from, to } = state.doc.line(Math.min(Math.max(line, 1), state.doc.lines));
    ranges.push(cm.Decoration.line({ class: kind, attributes: { title: text } }).range(from));
    if (kind === "wrong")
      ranges.push(cm.Decoration.widget({ widget: new Remark(text), block: true, side: 1 }).range(to));
  }
  return cm.Decoration.set(ranges, true);
}

const marksField = StateField.define<cm.DecorationSet>({
  create: () => cm.Decoration.none,
  update(decorations, transaction) {
    const given = transaction.effects.find((effect) => effect.is(setMarks));
    return given ? decorate(transaction.state, given.value) : decorations.map(transaction.changes);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

export class Editor {
  readonly #view: cm.EditorView;
  readonly #edited: (path: string, text: string) => void;
  readonly #shelved = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  #marks = "";
  path = "";

  constructor(parent: HTMLElement, edited: (path: string, text: string) => void) {
    this.#view = new cm.EditorView({ parent });
    this.#edited = edited;
  }

  /** For another project. */
  forget(): void {
    this.#shelved.clear();
    this.path = "";
  }

  /** If the file was open with other text, the change can be undone. */
  show(path: string, text: string): void {
    const view = this.#view;
    if (path !== this.path) {
      if (this.path) this.#shelved.set(this.path, { state: view.state, scroll: view.scrollSnapshot() });
      const shelved = this.#shelved.get(path);
      view.setState(shelved?.state ?? this.#newState(text));
      view.dispatch({ effects: shelved?.scroll ?? cm.EditorView.scrollIntoView(0) });
      this.path = path;
      this.#marks = "";
    }
    if (!view.state.doc.eq(view.state.toText(text))) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: notTyped.of(true) });
    }
  }

  mark(marks: Mark[]): void {
    const key = JSON.stringify(marks);
    if (key !== this.#marks) this.#view.dispatch({ effects: setMarks.of(marks) });
    this.#marks = key;
  }

  reveal(line: number, y: "center" | "start" = "center"): void {
    const { doc } = this.#view.state;
    const { from } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    this.#view.dispatch({ effects: cm.EditorView.scrollIntoView(from, { y }) });
  }

  focus(): void {
    this.#view.focus();
  }

  #newState(doc: string): EditorState {
    const keys = [...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab];
    const listener = cm.EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged) this.#marks = "";
      if (docChanged && !transactions[0].annotation(notTyped)) this.#edited(this.path, state.doc.toString());
    });
    const extensions = [
      [cm.lineNumbers(), cm.highlightActiveLine(), cm.highlightActiveLineGutter(), cm.highlightSpecialChars()],
      [cm.drawSelection(), cm.EditorView.contentAttributes.of({ "aria-label": "Script" })],
      [history(), indentOnInput(), bracketMatching(), closeBrackets(), highlightSelectionMatches()],
      [StreamLanguage.define(skulkLua), theme, marksField, listener],
      // Saving is a habit, and there is no need of it.
      cm.keymap.of([...keys, { key: "Mod-s", run: () => true }]),
    ];
    return EditorState.create({ doc, extensions });
  }
}
