import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use dom.js." })),
      ],
      "eqeqeq": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "max-lines-per-function": ["error", 100],
    },
  },
];
