// Highlighting for a file of rules, in the same classes as IR.

import { StreamLanguage } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { tags } from "@lezer/highlight";
import { colours } from "./colours.ts";

const grammar = simpleMode({
  start: [
    { regex: /#.*/, token: "comment" },
    { regex: /"[^"]*"?/, token: "string" },
    { regex: /(\()([\w|.?]+)/, token: ["bracket", "keyword"] },
    { regex: /=>|&&|(?:if|missed)\b/, token: "meta" },
    { regex: /-?\d[\w.]*|(?:true|false|MIN|MAX)\b/, token: "number" },
    { regex: /[\w%]+/, token: "variable" },
  ],
});

export const rules = [
  StreamLanguage.define(grammar),
  colours([
    [tags.keyword, "opcode"],
    [tags.number, "number"],
    [tags.string, "string"],
    [tags.meta, "keyword"],
    [tags.comment, "comment"],
  ]),
];
