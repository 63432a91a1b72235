// Finding things in the editor's text: the core's places, and the names of values and blocks.
//
// Names are found by their spelling, so they light up even in a text that cannot be read yet.

import type { Line, Text } from "@codemirror/state";

/** The core's `Place`. Its column counts characters, and its offsets UTF-8 bytes. */
export interface Place {
  file: number;
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface Range {
  from: number;
  to: number;
}

/** A name where it stands, spelled as a use of it would be: a label has its `%`. */
export interface Mention extends Range {
  name: string;
}

/** Goes by line and column, which hold although the editor has changed the line ends. */
export function rangeOf(text: Text, place: Place): Range {
  const line = text.line(Math.min(Math.max(place.line, 1), text.lines));
  const before = [...line.text].slice(0, Math.max(place.column - 1, 0)).join("");
  const rest = line.text.slice(before.length);
  const { read } = new TextEncoder().encodeInto(rest, new Uint8Array(place.end - place.start));
  const from = line.from + before.length;
  return { from, to: from + read };
}

/** A label, or a name with its sigil. Strings and comments match only to be passed over. */
const MENTION = /^(\s*)([-\w$.]+|"[^"]*"):|([%@](?:[-\w$.]+|"[^"]*"))|"[^"]*"|;.*/g;

export function mentionsIn(line: Line): Mention[] {
  return [...line.text.matchAll(MENTION)].flatMap((match) => {
    const [, indent = "", label, name] = match;
    const from = line.from + match.index + indent.length;
    if (label !== undefined) {
      return [{ from, to: from + label.length, name: `%${label}` }];
    }
    return name === undefined ? [] : [{ from, to: from + name.length, name }];
  });
}

const DEFINE = /^\s*define\s[^@]*(@(?:[-\w$.]+|"[^"]*"))/;

/** The function whose definition begins in this line. */
export function functionDefinedIn(line: string): string | undefined {
  return DEFINE.exec(line)?.[1];
}

export function endsFunction(line: string): boolean {
  return /^\s*}/.test(line);
}

/** The function that a line is in. */
export function functionAround(text: Text, line: Line): string | undefined {
  for (let number = line.number; number >= 1; number--) {
    const earlier = text.line(number).text;
    const name = functionDefinedIn(earlier);
    if (name !== undefined || (number < line.number && endsFunction(earlier))) {
      return name;
    }
  }
  return undefined;
}

/** Where a name is defined: a global, or a local of the function. */
export function definitionOf(text: Text, name: string, owner?: string): number | undefined {
  let current: string | undefined;
  let number = 0;
  for (const content of text.iterLines()) {
    number++;
    const opened = functionDefinedIn(content);
    current = opened ?? (endsFunction(content) ? undefined : current);
    const isInScope = current === owner || (owner === undefined && opened === name);
    if (isInScope && content.includes(name.slice(1))) {
      const line = text.line(number);
      const mention = mentionsIn(line).find((it) => it.name === name);
      const beginsLine = mention?.from === line.from + content.search(/\S/);
      if (mention && (beginsLine || /^\s*(define|declare)\s/.test(content))) {
        return mention.from;
      }
    }
  }
  return undefined;
}
