/** The page for `burstfire serve`. build/site.ts makes the offline site from the same settings. */

import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Vite lists the licences of scripts, but not of fonts that a style sheet brings in. */
export const fontLicense: Plugin = {
  name: "font-license",
  buildStart() {
    const source = readFileSync(new URL(import.meta.resolve("@fontsource/barlow/LICENSE")));
    this.emitFile({ type: "asset", fileName: "barlow-license.txt", source });
  },
};

export default defineConfig({
  base: "./",
  publicDir: false,
  plugins: [fontLicense],
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", changeOrigin: false } } },
  build: {
    target: ["chrome140", "firefox133", "safari18.2"],
    outDir: "../src/burstfire/web/static",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: "licenses.md" },
    // These files are committed, so they keep their names from build to build.
    rolldownOptions: { output: { entryFileNames: "page.js", assetFileNames: "[name][extname]" } },
  },
});
