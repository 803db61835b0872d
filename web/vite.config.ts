import { statSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { goWasmFile } from "../scripts/shell.ts";

const root = import.meta.dirname;

export default defineConfig({
  root,
  base: "./",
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
