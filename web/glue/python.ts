// Highlighting for a script, and completion and hover help for the names that Passwalk gives it.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completeAnyWord,
  ifNotIn,
} from "@codemirror/autocomplete";
import { indentOnInput, indentUnit, StreamLanguage } from "@codemirror/language";
import { python as grammar } from "@codemirror/legacy-modes/mode/python";
import type { EditorState } from "@codemirror/state";
import { EditorView, hoverTooltip, type Tooltip, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { colours } from "./colours.ts";

/** The core's `ApiEntry`. */
interface Entry {
  kind: "class" | "function" | "attribute";
  owner?: string;
  name: string;
  signature: string;
  help: string;
}

let api: Entry[] = [];

export function setScriptApi(entries: Entry[]): void {
  api = entries;
}

/** How people name things of each class. Any other variable is most likely a value. */
const USUAL_NAMES: [RegExp, string][] = [
  [/^(f|fn)$|func|callee/, "Function"],
  [/^(b|bb)$|block|head|pred|succ|target|latch/, "Block"],
  [/loop/, "Loop"],
  [/^m$|module/, "Module"],
];

/** What the name at `start` may be: a member if it follows a dot. The likeliest class comes first. */
function candidates(state: EditorState, start: number): Entry[] {
  const before = state.sliceDoc(state.doc.lineAt(start).from, start);
  if (!before.endsWith(".")) {
    return api.filter((entry) => !entry.owner && entry.kind === "function");
  }
  const [, dot, receiver = ""] = /(\.?)(\w+)(?:\[[^\]]*\]|\([^)]*\))?\.$/.exec(before) ?? [];
  const member = api.find((entry) => dot && entry.owner && entry.name === receiver);
  const likeliest =
    /(?:: |-> )(?:tuple\[)?([A-Z]\w+)[^:]*$/.exec(member?.signature ?? "")?.[1] ??
    USUAL_NAMES.find(([pattern]) => pattern.test(receiver))?.[1] ??
    "Value";
  const members = api.filter((entry) => entry.owner);
  return members.sort((a, b) => Number(b.owner === likeliest) - Number(a.owner === likeliest));
}

function help({ owner, name, signature, help }: Entry): HTMLElement {
  const element = (tag: string, textContent: string) =>
    Object.assign(document.createElement(tag), { textContent });
  const words = document.createElement("p");
  words.append(...help.split("`").map((part, index) => (index % 2 ? element("code", part) : part)));
  const box = Object.assign(document.createElement("div"), { className: "api-help" });
  box.append(element("code", `${owner ? `${owner}.` : ""}${name}${signature}`), words);
  return box;
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/\w*/);
  const isMember = context.matchBefore(/[A-Za-z_\])]\w*\.\w*/) !== null;
  if (!word || !(isMember || context.explicit || /^[A-Za-z_]/.test(word.text))) {
    return null;
  }
  const entries = candidates(context.state, word.from);
  const options: Completion[] = entries
    .filter((entry) => entries.find(({ name }) => name === entry.name) === entry)
    .map((entry) => ({
      label: entry.name,
      detail: entry.owner,
      boost: entry.owner === entries[0]?.owner ? 1 : 0,
      info: () => help(entry),
    }));

  const own = isMember ? [] : ((await completeAnyWord(context))?.options ?? []);
  options.push(...own.filter(({ label }) => !options.some((it) => it.label === label)));
  return { from: word.from, options, validFor: /^\w*$/ };
}

function hover({ state }: EditorView, position: number): Tooltip | null {
  const word = state.wordAt(position);
  const name = word && state.sliceDoc(word.from, word.to);
  const entry = word && candidates(state, word.from).find((entry) => entry.name === name);
  return word && entry
    ? { pos: word.from, end: word.to, create: () => ({ dom: help(entry) }) }
    : null;
}

export const python = [
  StreamLanguage.define(grammar),
  indentUnit.of("    "),
  indentOnInput(),
  // Nothing is chosen until an arrow key does so. Enter after a whole word then starts a new line.
  autocompletion({
    override: [ifNotIn(["comment", "string"], complete)],
    icons: false,
    selectOnOpen: false,
  }),
  hoverTooltip(hover, { hideOnChange: true }),
  // A pane cuts off what sticks out of it.
  tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() }),
  EditorView.lineWrapping,
  colours([
    [tags.keyword, "opcode"],
    [tags.standard(tags.variableName), "type"],
    [tags.definition(tags.variableName), "global"],
    [tags.propertyName, "local"],
    [tags.number, "number"],
    [tags.string, "string"],
    [tags.comment, "comment"],
  ]),
];
