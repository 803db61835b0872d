import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin, transformWithOxc } from "vite";
import { goWasmFile } from "../scripts/shell.ts";

const root = import.meta.dirname;

/** Writes the service worker, with the list of the release's files. Any change to them makes browsers replace it. */
const offlineCopy: Plugin = {
  name: "offline-copy",
  enforce: "post",
  async generateBundle(_options, bundle) {
    const source = join(root, "src", "offline.ts");
    const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
    const files = Object.keys(bundle)
      .filter((name) => name.startsWith("assets/"))
      .sort();
    const id = createHash("sha256")
      .update(files.join())
      .update(readFileSync(join(root, "index.html")))
      .digest("hex");
    const release = `const RELEASE = ${JSON.stringify({ id, files })};`;
    this.emitFile({ type: "asset", fileName: "offline.js", source: `${release}\n${code}` });
  },
};

export default defineConfig({
  root,
  base: "./",
  plugins: [offlineCopy],
  define: { ENGINE_BYTES: statSync(join(root, "generated", "engine.wasm")).size },
  resolve: { alias: { "go-runtime": goWasmFile("wasm_exec.js") } },
  worker: { format: "es" },
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    // The page's Content-Security-Policy allows no data: URL and no inline script.
    assetsInlineLimit: 0,
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
  },
});
