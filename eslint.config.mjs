import js from "@eslint/js";

export default [
  js.configs.recommended,
  // A page that is opened from a file cannot load modules, so a .js file is a classic script.
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
  {
    rules: {
      // The type check finds these, and knows the globals of browsers and of Node.js.
      "no-undef": "off",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
