// For the pages. Names and types are left to tsc, and layout to Prettier.

const rules = `array-callback-return curly eqeqeq no-cond-assign no-constant-binary-expression no-constant-condition
  no-dupe-else-if no-dupe-keys no-duplicate-imports no-empty no-eval no-fallthrough no-implied-eval no-invalid-regexp
  no-promise-executor-return no-self-assign no-self-compare no-shadow no-template-curly-in-string no-unreachable
  no-unsafe-finally no-unsafe-optional-chaining no-unused-expressions no-unused-private-class-members no-unused-vars
  no-useless-escape no-var prefer-const`;

export default [
  {
    files: ["src/review/page/*.js", "src/audition/page/*.js"],
    rules: {
      ...Object.fromEntries(rules.split(/\s+/).map((rule) => [rule, "error"])),
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from a book or a model is never markup.",
        })),
      ],
    },
  },
];
