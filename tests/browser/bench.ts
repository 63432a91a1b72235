// Measures a release build of the page. Arguments choose some of: download, core, key, seeking, proofs.

import { readFileSync } from "node:fs";
import { measureCore } from "./bench/core.ts";
import { measureDownload } from "./bench/download.ts";
import { measureHeldKey } from "./bench/held-key.ts";
import { report } from "./bench/measure.ts";
import { measureProofs } from "./bench/proofs.ts";
import { measureSeeking } from "./bench/seeking.ts";
import { clang, Site, type Visit } from "./harness.ts";

const folder = process.env.PASSWALK_SITE ?? "target/site-release";
const duktape = clang(readFileSync("/usr/share/duktape/duktape.c", "utf8"), "-I/usr/share/duktape");

const PARTS: Record<string, (visit: Visit) => unknown> = {
  download: () => measureDownload(folder),
  core: (visit) => measureCore(visit, duktape),
  key: measureHeldKey,
  seeking: (visit) => measureSeeking(visit, duktape),
  proofs: measureProofs,
};

const chosen = process.argv.slice(2);
const site = await Site.start(folder);
try {
  for (const [name, measure] of Object.entries(PARTS)) {
    if (chosen.length === 0 || chosen.includes(name)) {
      const visit = await site.visit();
      await measure(visit);
      await visit.page.context().close();
      for (const fault of visit.faults) {
        report(false, `an error in the page: ${fault}`);
      }
    }
  }
} finally {
  await site.stop();
}
