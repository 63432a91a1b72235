// Gives the editor's tokens the classes that the IR view uses, so that one theme colours both.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Tag } from "@lezer/highlight";

export function colours(classes: [Tag, string][]): Extension {
  const styles = classes.map(([tag, name]) => ({ tag, class: `tok-${name}` }));
  return syntaxHighlighting(HighlightStyle.define(styles));
}
