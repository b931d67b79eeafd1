// Tells VS Code how to start `skulk debug`, and what to launch when there is no launch.json.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { findCommand } = require("./command.js");

/**
 * The nearest scene.lua at or above the open file, or else the workspace's, or else that file.
 * @param {string | undefined} file
 * @param {string | undefined} workspace
 * @returns {string | undefined}
 */
function guessProgram(file, workspace) {
  const folders = file ? [path.dirname(file)] : [];
  while (workspace && folders.at(-1)?.startsWith(workspace + path.sep)) {
    folders.push(path.dirname(folders[folders.length - 1]));
  }
  if (workspace) folders.push(workspace);
  return folders.map((folder) => path.join(folder, "scene.lua")).find(fs.existsSync) ?? file;
}

/** @type {vscode.DebugConfigurationProvider} */
const configurations = {
  resolveDebugConfiguration(folder, given) {
    // It is empty where there is no launch.json.
    if (given.type) return given;
    const open = vscode.window.activeTextEditor?.document.uri;
    const program = guessProgram(open?.scheme === "file" ? open.fsPath : undefined, folder?.uri.fsPath);
    if (!program) throw new Error("There is no scene.lua here. Open the scene or the map that you want to debug.");
    return { ...given, name: "Play", type: "skulk", request: "launch", program };
  },
};

/** @type {vscode.DebugAdapterDescriptorFactory} */
const adapters = {
  async createDebugAdapterDescriptor({ workspaceFolder }) {
    const cwd = workspaceFolder?.uri.fsPath;
    const setting = vscode.workspace.getConfiguration("skulk", workspaceFolder).get("path", "");
    return new vscode.DebugAdapterExecutable(await findCommand(setting || "skulk", cwd), ["debug"], { cwd });
  },
};

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("skulk", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("skulk", adapters),
  );
};
