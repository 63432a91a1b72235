// Highlighting for C, in the same classes as IR.

import { StreamLanguage } from "@codemirror/language";
import { c as grammar } from "@codemirror/legacy-modes/mode/clike";
import { tags } from "@lezer/highlight";
import { colours } from "./colours.ts";

export const c = [
  StreamLanguage.define(grammar),
  colours([
    [tags.keyword, "opcode"],
    [tags.typeName, "type"],
    [tags.number, "number"],
    [tags.atom, "number"],
    [tags.string, "string"],
    [tags.meta, "metadata"],
    [tags.comment, "comment"],
  ]),
];
