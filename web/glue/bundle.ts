// Trunk's build hook: bundles the glue into glue.js, and every stylesheet into styles.css. For a
// release it also packs the WebAssembly with xz, which makes it a quarter smaller than a host's gzip would.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { fileByContent } from "./release.ts";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const minify = process.env.TRUNK_PROFILE === "release";

if (minify) {
  const files = readdirSync(site).filter((name) => name.endsWith(".wasm"));
  const settings = ["--check=crc32", "--lzma2=preset=6e,pb=0,lc=4"];
  execFileSync("xz", ["--force", ...settings, ...files], { cwd: site });
}

// The shared sheets come first, so that a view's own rules win over them.
const styles = "static/styles";
const shapes = "../../core/src/graph/shapes.css";
const sheets = new Set(["theme.css", "base.css", shapes, ...readdirSync(styles).sort()]);
const imports = [...sheets].map((sheet) => `@import "./${sheet}";`).join("\n");

await Promise.all([
  build({
    entryPoints: ["web/glue/index.ts"],
    define: { IS_PACKED: String(minify) },
    globalName: "passwalkGlue",
    outfile: join(site, "glue.js"),
    bundle: true,
    minify,
  }),
  build({
    stdin: { contents: imports, loader: "css", resolveDir: styles },
    outfile: join(site, "styles.css"),
    bundle: true,
    minify,
  }),
]);

fileByContent(site);
