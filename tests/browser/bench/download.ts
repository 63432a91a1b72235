// What a first visit downloads. It fetches every file but those that load on demand.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { report } from "./measure.ts";

const MOST_KILOBYTES = 2500;

export function measureDownload(site: string): void {
  const entries = readdirSync(site, { recursive: true, withFileTypes: true });
  let total = 0;
  for (const { name, parentPath } of entries.filter((entry) => entry.isFile())) {
    const content = readFileSync(join(parentPath, name));
    const kilobytes = gzipSync(content, { level: 9 }).length / 1000;
    total += /^(python|whole_worker)/.test(name) ? 0 : kilobytes;
    console.log(
      `     ${name}: ${kilobytes.toFixed(0)} kB, from ${Math.round(content.length / 1000)}`,
    );
  }
  const text = `a first visit: ${total.toFixed(0)} kB gzipped, against ${MOST_KILOBYTES} allowed`;
  report(total <= MOST_KILOBYTES, text);
}
