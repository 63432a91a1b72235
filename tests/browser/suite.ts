// Declares tests that each begin with a first visit to the page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { FIREFOX, Site, type Visit, type VisitOptions } from "./harness.ts";

let site: Promise<Site> | undefined;

after(async () => (await site)?.stop());

/** Another first visit, as from another machine. It is closed when the test ends. */
export type VisitAfresh = (options?: VisitOptions) => Promise<Visit>;

/** Firefox's driver cannot drop what it drags, tap, click twice at once, or pretend to have a preference. */
export const chromiumTest: typeof pageTest = (name, ...rest) =>
  FIREFOX ? void test.skip(name) : pageTest(name, ...rest);

/** The test also fails if a page throws, or asks another origin for anything. */
export function pageTest(
  name: string,
  body: (visit: Visit, visitAfresh: VisitAfresh) => Promise<void>,
  options?: VisitOptions,
): void {
  test(name, async () => {
    const visits: Visit[] = [];
    const visitAfresh: VisitAfresh = async (options) => {
      site ??= Site.start();
      const visit = await (await site).visit(options);
      visits.push(visit);
      return visit;
    };
    try {
      await body(await visitAfresh(options), visitAfresh);
    } finally {
      for (const visit of visits) {
        await visit.page.context().close();
      }
      assert.deepEqual(
        visits.flatMap((visit) => visit.faults),
        [],
      );
    }
  });
}
