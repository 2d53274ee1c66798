// For each text on standard input, print the verdict of acorn's parser.
const acorn = require("acorn");
const readline = require("readline");

const CLASSES = { regexp: "REGEX", string: "STRING", num: "NUMBER" };
const LEXICAL = new RegExp(
  "^(Unterminated|Invalid number|Expected number|Identifier directly|Numeric separator|Bad " +
    "|Code point|Unexpected character|Expecting Unicode|Invalid Unicode|Invalid regular expression flag)",
);

// A script allows more tokens than a module, such as old octal numbers, so its error counts.
function verdict(text) {
  let message;
  for (const sourceType of ["module", "script"]) {
    const onToken = [];
    try {
      acorn.parse(text, { ecmaVersion: "latest", sourceType, onToken, allowReturnOutsideFunction: true });
      return [rows(text, onToken.slice(0, -1)), null, true];
    } catch (error) {
      message = error.message;
    }
  }
  return [null, LEXICAL.test(message) ? message : null];
}

// acorn gives a template's text and the signs on its two sides as three tokens.
function rows(text, tokens) {
  const found = [];
  for (let at = 0; at < tokens.length; at++) {
    const { type, start } = tokens[at];
    const isTemplate = /^(invalidT|t)emplate$/.test(tokens[at + 1]?.type.label);
    at += isTemplate ? 2 : 0;
    found.push([isTemplate ? "TEMPLATE" : CLASSES[type.label] ?? "", text.slice(start, tokens[at].end)]);
  }
  return found;
}

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const answer = JSON.stringify(verdict(JSON.parse(line))) + "\n";
    await new Promise((resolve) => process.stdout.write(answer, resolve));
  }
})();
