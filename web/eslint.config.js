import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({
  property,
  message: "A film's text must stay text: use textContent.",
}));

export default [
  { ignores: ["wasm", "types", "target"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "no-eval": "error", "no-restricted-properties": ["error", ...markup] },
  },
];
