import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import pxToRem from "postcss-pxtorem";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // So that the setting for the interface's size scales it all. Hairlines, and what libraries measure, stay.
  css: {
    postcss: {
      plugins: [pxToRem({ propList: ["*"], minPixelValue: 2, exclude: /node_modules|diagram\.css/ })],
    },
  },
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the themes are made of.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
  },
  test: { include: ["src/**/*.test.ts"], setupFiles: "tests/older-node.ts" },
});
