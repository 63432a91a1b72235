// Declares tests that each begin with a first visit to the page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Site, type Visit, type VisitOptions } from "./harness.ts";

let site: Promise<Site> | undefined;

after(async () => (await site)?.stop());

/** The test also fails if the page throws, or asks another origin for anything. */
export function pageTest(
  name: string,
  body: (visit: Visit) => Promise<void>,
  options?: VisitOptions,
): void {
  test(name, async () => {
    site ??= Site.start();
    const visit = await (await site).visit(options);
    try {
      await body(visit);
    } finally {
      await visit.page.context().close();
      assert.deepEqual(visit.faults, []);
    }
  });
}
