// For each path on standard input, print the tokens that acorn's parser reads, or null.
const acorn = require("acorn");
const fs = require("fs");

const CLASSES = { regexp: "REGEX", string: "STRING", num: "NUMBER" };

function parse(text) {
  for (const sourceType of ["module", "script"]) {
    const onToken = [];
    try {
      acorn.parse(text, { ecmaVersion: "latest", sourceType, onToken, allowReturnOutsideFunction: true });
      return onToken.slice(0, -1);
    } catch {}
  }
  return null;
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
  for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
    const text = fs.readFileSync(path, "utf8");
    const tokens = parse(text);
    const line = JSON.stringify(tokens && rows(text, tokens)) + "\n";
    await new Promise((resolve) => process.stdout.write(line, resolve));
  }
})();
