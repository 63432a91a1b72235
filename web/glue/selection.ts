// The page's one selection, as it shows in the editor.

import { type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";
import {
  endsFunction,
  functionAround,
  functionDefinedIn,
  mentionsIn,
  type Place,
} from "./places.ts";

/** These two mirror `web/src/selection.rs`. */
export interface Entity {
  function?: string;
  name: string;
  source?: Place;
}

export interface Selection {
  hovered?: Entity;
  selected?: Entity;
  hovered_line?: Place;
}

export const setSelection = StateEffect.define<Selection>();

const selectionField = StateField.define<Selection>({
  create: () => ({}),
  update: (selection, { effects }) => effects.find((it) => it.is(setSelection))?.value ?? selection,
});

const MARKS = {
  hovered: Decoration.mark({ class: "name hovered" }),
  selected: Decoration.mark({ class: "name selected" }),
};
const ORIGIN = Decoration.line({ class: "cm-origin" });

/** Marks the visible mentions of the selection, and the lines that it comes from. */
function decorate(view: EditorView): DecorationSet {
  const text = view.state.doc;
  const selection = view.state.field(selectionField);
  const marks: Range<Decoration>[] = [];
  for (const place of [selection.hovered_line, selection.selected?.source]) {
    if (place && place.line >= 1 && place.line <= text.lines) {
      marks.push(ORIGIN.range(text.line(place.line).from));
    }
  }
  if (selection.hovered || selection.selected) {
    marks.push(...markMentions(view, selection));
  }
  return Decoration.set(marks, true);
}

function* markMentions(view: EditorView, selection: Selection): Generator<Range<Decoration>> {
  const text = view.state.doc;
  const first = text.lineAt(view.viewport.from);
  let owner = functionAround(text, first);
  for (let number = first.number; number <= text.lineAt(view.viewport.to).number; number++) {
    const line = text.line(number);
    owner = functionDefinedIn(line.text) ?? (endsFunction(line.text) ? undefined : owner);
    for (const { from, to, name } of mentionsIn(line)) {
      const scope = name.startsWith("@") ? undefined : owner;
      const is = (entity?: Entity) => entity?.name === name && entity.function === scope;
      if (is(selection.selected)) {
        yield MARKS.selected.range(from, to);
      } else if (is(selection.hovered)) {
        yield MARKS.hovered.range(from, to);
      }
    }
  }
}

export const sharedSelection = [
  selectionField,
  ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update(update) {
        this.decorations = decorate(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  ),
];

/** The name under the pointer. */
export function entityAt(view: EditorView, pointer: MouseEvent): Entity | undefined {
  const isOnText = pointer.target instanceof HTMLSpanElement;
  const position = isOnText ? view.posAtCoords({ x: pointer.clientX, y: pointer.clientY }) : null;
  if (position === null) {
    return undefined;
  }
  const line = view.state.doc.lineAt(position);
  const mention = mentionsIn(line).find(({ from, to }) => from <= position && position <= to);
  return mention && { name: mention.name, function: functionAround(view.state.doc, line) };
}
