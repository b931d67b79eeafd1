// Finds the skulk command. Left to itself, VS Code would say only that an adapter had ended.
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { promisify } = require("node:util");

const PATIENCE_MS = 20000;
const ADVICE = 'Give the path of the skulk command in the setting "skulk.path".';

/** @param {string} file */
function isFile(file) {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

/**
 * @param {string} setting a name on the PATH, or a file
 * @param {string} [workspace]
 * @returns {Promise<string>} the absolute path of a skulk that has a debugger
 */
exports.findCommand = async (setting, workspace = os.homedir()) => {
  const isName = path.basename(setting) === setting;
  const named = setting.replace(/^~(?=[\\/])/, os.homedir).replace(/^\$\{workspaceFolder\}/, ".");
  // Only absolute folders, so that a game's own files never pass for the command.
  const searched = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const places = (isName ? searched : [workspace]).map((folder) => path.resolve(folder, named));
  const command = places.flatMap((file) => (process.platform === "win32" ? [`${file}.exe`, file] : file)).find(isFile);
  if (!command)
    throw new Error(`${isName ? `"${setting}" is not on the PATH` : `There is no file ${places[0]}`}. ${ADVICE}`);
  try {
    await promisify(execFile)(command, ["debug", "--help"], { timeout: PATIENCE_MS });
  } catch (error) {
    const { stderr, message } = /** @type {Error & { stderr?: string }} */ (error);
    throw new Error(`"${command} debug" does not run: ${(stderr || message).split("\n")[0]}\n${ADVICE}`);
  }
  return command;
};
