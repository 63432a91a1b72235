// The source editor: CodeMirror, behind the few calls that web/src/source/editor.rs makes.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { c } from "./c.ts";
import { llvm } from "./llvm.ts";
import { type Marks, markedRanges, setMarks, sourceMarks } from "./marks.ts";
import { definitionOf, type Place, rangeOf } from "./places.ts";
import { python } from "./python.ts";
import { rules } from "./rules.ts";
import {
  type Entity,
  entityAt,
  type Selection,
  setSelection,
  sharedSelection,
} from "./selection.ts";

/** How long typing must pause before the text is run. */
const PAUSE_MS = 400;

const SEVERITIES = { Error: "error", Warning: "warning", Note: "info" } as const;

/** The core's `Diagnostic`. */
interface Diagnostic {
  severity: keyof typeof SEVERITIES;
  message: string;
  place?: Place;
}

type OnEdit = (edition: number, file: number, text: string) => void;
type OnPoint = (isClick: boolean, owner?: string, name?: string) => void;
type OnLine = (isClick: boolean, file: number, line?: number) => void;

/** In IR, names light up by their spelling. In C, the compiler says what belongs together. */
const FOR_IR = [llvm, sharedSelection];
const FOR_C = [c, sourceMarks];
const GRAMMARS = {
  c: FOR_C,
  ir: FOR_IR,
  rules: [rules, markedRanges],
  python: [python, markedRanges],
};

type Grammar = keyof typeof GRAMMARS;

export class Editor {
  private readonly view: EditorView;
  private readonly shown = new ResizeObserver(() => this.revealSelected());
  /** Set while there is typing that the page has not heard of. */
  private pause?: number;
  /** Which of the recipe's files this is. */
  private file = 0;
  private name = "";
  /** Tells one document from another. */
  private edition = -1;
  /** The file's text as the page has it. */
  private agreed = "";
  /** The document's other files by name, each with its undo history. */
  private readonly putAway = new Map<string, EditorState>();
  private readonly language = new Compartment();
  private grammar: Grammar = "ir";
  /** Where the marks last pointed, which is scrolled to only once. */
  private pointedAt?: number;
  private functionLine?: number;
  private selection: Selection = {};
  /** What was selected in another view, and has not been scrolled to yet. */
  private unrevealed?: Entity;

  constructor(
    parent: Element,
    private readonly onEdit: OnEdit,
    private readonly onPoint: OnPoint,
    private readonly onLine: OnLine,
  ) {
    this.view = new EditorView({ parent });
    this.shown.observe(parent);
  }

  load(edition: number, file: number, name: string, text: string): void {
    const isShowing = edition === this.edition && file === this.file && name === this.name;
    if (isShowing && text === this.agreed) {
      return;
    }
    if (isShowing) {
      this.patch(text);
    } else {
      this.putAway.set(this.name, this.view.state);
      if (edition !== this.edition) {
        this.putAway.clear();
      }
      const kept = this.putAway.get(name);
      const fresh = () => EditorState.create({ doc: text, extensions: this.extensions() });
      this.view.setState(kept?.doc.eq(kept.toText(text)) ? kept : fresh());
      this.functionLine = undefined;
    }
    this.edition = edition;
    this.file = file;
    this.name = name;
    this.agreed = text;
    window.clearTimeout(this.pause);
    this.pause = undefined;
  }

  /** Tells the page of the typing that it has not heard of. */
  flush(): void {
    if (this.pause !== undefined) {
      window.clearTimeout(this.pause);
      this.pause = undefined;
      this.agreed = this.view.state.doc.toString();
      this.onEdit(this.edition, this.file, this.agreed);
    }
  }

  setLanguage(grammar: Grammar): void {
    this.grammar = grammar;
    this.view.dispatch({ effects: this.language.reconfigure(GRAMMARS[grammar]) });
  }

  showMarks({ hovered, selected, line, step, counts, function: shown }: Marks): void {
    // The places are of the text that was compiled, and the typing since has moved the marks along.
    if (this.pause !== undefined) {
      return;
    }
    const marks = {
      hovered: this.inThisFile(hovered),
      selected: this.inThisFile(selected),
      line,
      step: step.filter((place) => this.inThisFile(place)),
      counts,
    };
    this.view.dispatch({ effects: setMarks.of(marks) });
    const first = marks.hovered ?? marks.step[0] ?? marks.selected;
    const position = first && rangeOf(this.view.state.doc, first).from;
    const isInUse = this.view.hasFocus || this.view.dom.matches(":hover");
    const heading = this.inThisFile(shown);
    const hasTurned = heading !== undefined && heading.line !== this.functionLine;
    // The function menu opens over the editor, so a choice in it leaves the pointer there.
    if (
      hasTurned &&
      !this.view.hasFocus &&
      (this.functionLine !== undefined || this.view.dom.closest(".pinned"))
    ) {
      this.scrollTo(rangeOf(this.view.state.doc, heading).from, "start");
    }
    // A step that is still marked in another function must not pull the text back there.
    const isNew = position !== this.pointedAt;
    if (position !== undefined && isNew && !isInUse) {
      this.scrollTo(position, "nearest");
    }
    this.functionLine = heading?.line ?? this.functionLine;
    this.pointedAt = position;
  }

  showDiagnostics(diagnostics: Diagnostic[]): void {
    const { state } = this.view;
    const underlines = diagnostics.flatMap(({ place, severity, message }): Underline[] =>
      place?.file === this.file
        ? [{ ...rangeOf(state.doc, place), severity: SEVERITIES[severity], message }]
        : [],
    );
    this.view.dispatch(setDiagnostics(state, underlines));
  }

  showSelection({ hovered, selected, hovered_line }: Selection): void {
    if (this.grammar !== "ir") {
      return;
    }
    const selection = {
      hovered,
      selected: selected && { ...selected, source: this.inThisFile(selected.source) },
      hovered_line: this.inThisFile(hovered_line),
    };
    const before = this.selection;
    this.selection = selection;
    this.view.dispatch({ effects: setSelection.of(selection) });
    if (this.view.dom.matches(":hover")) {
      return;
    }
    if (JSON.stringify(selection.selected) !== JSON.stringify(before.selected)) {
      this.unrevealed = selection.selected;
      this.revealSelected();
    } else if (selection.hovered_line) {
      this.scrollTo(rangeOf(this.view.state.doc, selection.hovered_line).from, "nearest");
    }
  }

  goTo(place: Place): boolean {
    if (!this.inThisFile(place)) {
      return false;
    }
    const { from, to } = rangeOf(this.view.state.doc, place);
    // Nothing is selected, since the next key would delete it. What is missing goes after the place.
    this.view.dispatch({ selection: { anchor: to } });
    this.scrollTo(from, "center");
    this.view.focus();
    return true;
  }

  destroy(): void {
    this.shown.disconnect();
    this.view.destroy();
  }

  private inThisFile(place?: Place): Place | undefined {
    return place?.file === this.file ? place : undefined;
  }

  private revealSelected(): void {
    const entity = this.unrevealed;
    if (!entity || this.view.dom.offsetHeight === 0) {
      return;
    }
    this.unrevealed = undefined;
    const text = this.view.state.doc;
    const position = entity.source
      ? rangeOf(text, entity.source).from
      : definitionOf(text, entity.name, entity.function);
    if (position !== undefined) {
      this.scrollTo(position, "center");
    }
  }

  private scrollTo(position: number, y: "start" | "center" | "nearest"): void {
    const yMargin = y === "start" ? 6 : 40;
    this.view.dispatch({ effects: EditorView.scrollIntoView(position, { y, yMargin }) });
  }

  /** Replaces only the stretch that differs, so that the cursor and the scrolling stay. */
  private patch(text: string): void {
    const { state } = this.view;
    const [old, next] = [state.doc.toString(), state.toText(text).toString()];
    const shorter = Math.min(old.length, next.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === next[head]) {
      head++;
    }
    while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) {
      tail++;
    }
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
      // Undo takes back what was typed here, and not what another tab did.
      annotations: Transaction.addToHistory.of(false),
    });
  }

  private point(isClick: boolean, event?: MouseEvent): void {
    if (this.grammar === "rules" || this.grammar === "python") {
      return;
    }
    if (this.grammar === "c") {
      const position = event && this.view.posAtCoords(event, false);
      const line = position === undefined ? undefined : this.view.state.doc.lineAt(position).number;
      this.onLine(isClick, this.file, line);
      return;
    }
    const entity = event && entityAt(this.view, event);
    this.onPoint(isClick, entity?.function, entity?.name);
  }

  private extensions(): Extension {
    const leave = (view: EditorView) => {
      view.contentDOM.blur();
      return true;
    };
    return [
      lineNumbers(),
      lintGutter(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      search({ top: true }),
      placeholder("Type or paste C or LLVM IR here, or drop files."),
      keymap.of([...searchKeymap, { key: "Escape", run: leave }]),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      this.language.of(GRAMMARS[this.grammar]),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged) {
          window.clearTimeout(this.pause);
          this.pause = window.setTimeout(() => this.flush(), PAUSE_MS);
        }
      }),
      EditorView.domEventHandlers({
        blur: () => this.flush(),
        mousemove: (event) => this.point(false, event),
        mouseleave: () => this.point(false),
        click: (event) => this.point(true, event),
        // A dropped file is the page's to open, as a draft of its own.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
  }
}
