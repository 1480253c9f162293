// Runs Khronos's validator over the files named, and fails on any error.
const { readFileSync } = require("node:fs");
const { basename } = require("node:path");
const { validateBytes } = require("gltf-validator");

/**
 * @param {string} file
 * @returns {Promise<boolean>} whether it has no errors
 */
async function isValid(file) {
  /** @type {{issues: {numErrors: number, numWarnings: number, messages: {severity: number}[]}}} */
  const { issues } = await validateBytes(new Uint8Array(readFileSync(file)));
  console.log(`gltf-validator: ${basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  issues.messages.filter((message) => message.severity === 0).slice(0, 10).forEach((message) => console.log(message));
  return issues.numErrors === 0;
}

Promise.all(process.argv.slice(2).map(isValid)).then((verdicts) => {
  process.exitCode = verdicts.length > 0 && verdicts.every(Boolean) ? 0 : 1;
});
