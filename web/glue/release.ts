// Keeps a browser from mixing cached files of two releases. All the code goes into one folder that
// is named for its content, so an address never means two things. Only index.html says which it is.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const INDEX = "index.html";

/** The page names its icon by a fixed address, and an old icon does no harm. */
const LEFT_IN_PLACE = [INDEX, "icon.svg"];

export function fileByContent(site: string): void {
  const names = readdirSync(site)
    .filter((name) => !LEFT_IN_PLACE.includes(name))
    .sort();
  const hash = createHash("sha256");
  for (const name of names) {
    hash.update(name).update(readFileSync(join(site, name)));
  }
  const folder = hash.digest("hex").slice(0, 16);
  mkdirSync(join(site, folder));
  let index = readFileSync(join(site, INDEX), "utf8");
  for (const name of names) {
    renameSync(join(site, name), join(site, folder, name));
    for (const address of [name, `./${name}`]) {
      index = index.replaceAll(`"${address}"`, `"./${folder}/${name}"`);
    }
  }
  writeFileSync(join(site, INDEX), index);
}
