// Highlighting for LLVM IR, in the same classes as the IR view.

import { StreamLanguage, type StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { colours } from "./colours.ts";

const OPCODES = new Set(
  `ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable
   fneg add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor
   extractelement insertelement shufflevector extractvalue insertvalue
   alloca load store fence cmpxchg atomicrmw getelementptr
   trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast
   addrspacecast icmp fcmp phi select freeze call va_arg landingpad catchpad cleanuppad`.split(
    /\s+/,
  ),
);

const TYPE = /^(i\d+|void|ptr|half|bfloat|float|double|fp128|x86_fp80|label|metadata|token)$/;
const CONSTANT = /^(true|false|null|undef|poison|zeroinitializer|none)$/;

/** Tried in order. The names are those of Lezer's tags. */
const PATTERNS: [RegExp, string][] = [
  [/^;.*/, "comment"],
  [/^%([-\w$.]+|"[^"]*")/, "variableName"],
  [/^@([-\w$.]+|"[^"]*")/, "namespace"],
  [/^[!#][-\w$.]+/, "meta"],
  [/^c?"[^"]*"?/, "string"],
  [/^(0x[\dA-Za-z]+|[-+]?\d+(\.\d*([eE][-+]?\d+)?)?)/, "number"],
];

function token(stream: StringStream): string | null {
  if (stream.sol() && stream.match(/^\s*([-\w$.]+|"[^"]*"):/)) {
    return "labelName";
  }
  if (stream.eatSpace()) {
    return null;
  }
  const found = PATTERNS.find(([pattern]) => stream.match(pattern));
  if (found) {
    return found[1];
  }
  if (stream.match(/^[a-zA-Z_][\w.]*/)) {
    return classOfWord(stream.current());
  }
  stream.next();
  return null;
}

function classOfWord(word: string): string {
  if (OPCODES.has(word)) {
    return "operatorKeyword";
  }
  if (TYPE.test(word)) {
    return "typeName";
  }
  return CONSTANT.test(word) ? "number" : "keyword";
}

export const llvm = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: ";" } } }),
  colours([
    [tags.operatorKeyword, "opcode"],
    [tags.keyword, "keyword"],
    [tags.typeName, "type"],
    [tags.number, "number"],
    [tags.string, "string"],
    [tags.variableName, "local"],
    [tags.labelName, "label"],
    [tags.namespace, "global"],
    [tags.meta, "metadata"],
    [tags.comment, "comment"],
  ]),
];
