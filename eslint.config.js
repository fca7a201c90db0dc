import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  {
    files: ["static/**/*.ts", "editors/**/*.ts"],
    extends: [typescript.configs.strict],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    // Tests and benchmarks run in Node, and hand functions to the browser.
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
