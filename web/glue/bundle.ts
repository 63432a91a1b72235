// Trunk's build hook: bundles the glue into glue.js, and every stylesheet into styles.css.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const minify = process.env.TRUNK_PROFILE === "release";

// The shared sheets come first, so that a view's own rules win over them.
const styles = "static/styles";
const sheets = new Set(["theme.css", "base.css", ...readdirSync(styles).sort()]);
const imports = [...sheets].map((sheet) => `@import "./${sheet}";`).join("\n");

await Promise.all([
  build({
    entryPoints: ["web/glue/index.ts"],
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
