// What the IR at the cursor says about the C or the pass in the editor: marked ranges, and counts in a gutter.

import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { type Place, rangeOf } from "./places.ts";

/** These two mirror `web/src/source/mapping.rs`. */
export interface Marks {
  hovered?: Place;
  selected?: Place;
  function?: Place;
  line?: number;
  step: Place[];
  counts: LineCount[];
}

interface LineCount {
  line: number;
  text: string;
  heat: number;
}

export const setMarks = StateEffect.define<Marks>();

class CountMarker extends GutterMarker {
  constructor(private readonly count: LineCount) {
    super();
  }

  override eq({ count }: CountMarker): boolean {
    return count.text === this.count.text && count.heat === this.count.heat;
  }

  override toDOM(): Node {
    const cell = document.createElement("span");
    cell.className = "line-count";
    cell.dataset.count = this.count.text;
    cell.style.setProperty("--heat", `${this.count.heat}%`);
    return cell;
  }
}

function ranges(text: Text, { hovered, selected, line, step }: Marks): DecorationSet {
  const mark = (name: string, place?: Place): Range<Decoration>[] => {
    const range = place && rangeOf(text, place);
    const isEmpty = !range || range.from === range.to;
    return isEmpty ? [] : [Decoration.mark({ class: name }).range(range.from, range.to)];
  };
  const marks = [
    ...step.flatMap((place) => mark("cm-step", place)),
    ...mark("cm-pointed", hovered),
    ...mark("cm-pointed", selected),
  ];
  if (line !== undefined && line <= text.lines) {
    marks.push(Decoration.line({ class: "cm-picked" }).range(text.line(line).from));
  }
  return Decoration.set(marks, true);
}

function counts(text: Text, marks: Marks): RangeSet<CountMarker> {
  const inText = marks.counts.filter(({ line }) => line <= text.lines);
  return RangeSet.of(inText.map((it) => new CountMarker(it).range(text.line(it.line).from)));
}

/** Between a keystroke and the next compilation, the marks move with the text. */
export const markedRanges = StateField.define<{
  ranges: DecorationSet;
  counts: RangeSet<CountMarker>;
}>({
  create: () => ({ ranges: Decoration.none, counts: RangeSet.empty }),
  update(shown, { effects, changes, newDoc }) {
    const marks: Marks | undefined = effects.find((it) => it.is(setMarks))?.value;
    return marks
      ? { ranges: ranges(newDoc, marks), counts: counts(newDoc, marks) }
      : { ranges: shown.ranges.map(changes), counts: shown.counts.map(changes) };
  },
  provide: (field) => EditorView.decorations.from(field, (shown) => shown.ranges),
});

export const sourceMarks = [
  markedRanges,
  gutter({ class: "cm-counts", markers: (view) => view.state.field(markedRanges).counts }),
];
