// Files that are not UTF-8.

import { pageTest } from "./suite.ts";

const latin1 = (name: string, text: string) => ({
  name,
  mimeType: "",
  buffer: Buffer.from(text, "latin1"),
});

pageTest("a Latin-1 byte is harmless in a comment, and an error in a string", async (visit) => {
  const input = visit.page.locator("input[type=file]").first();
  await input.setInputFiles(latin1("comment.c", "// caf\u00e9\nint harmless(void) { return 1; }"));
  await visit.shows(".ir-list", "@harmless");

  await input.setInputFiles(latin1("string.c", '// caf\u00e9\nchar *word = "caf\u00e9";'));
  await visit.shows(".problems .error", /save the file as UTF-8.*line 2:18/s);
});

pageTest("a Latin-1 byte in a lesson's text is an error with its line", async (visit) => {
  const lesson = "---\nlesson: 1\n---\n\n```c a.c\n// caf\u00e9\nint x;\n```\n\n## Caf\u00e9\n";
  await visit.page.locator("input[type=file]").first().setInputFiles(latin1("lesson.md", lesson));
  await visit.shows(".toast.error", /line 10.*save the file as UTF-8/s);
});
