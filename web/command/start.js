// Runs at the top of skulk.js, where `Module` holds Emscripten's settings.

// Emscripten's own loader hands a path to fetch().
Module.instantiateWasm = (imports, ready) => {
  const bytes = require("node:fs").readFileSync(require("node:path").join(__dirname, "skulk.wasm"));
  WebAssembly.instantiate(bytes, imports).then(({ instance }) => ready(instance));
  return {};
};

// Its raw file system takes the standard streams for terminals, and every other file for one that can seek.
Module.preRun = () => {
  const { fstatSync } = require("node:fs");
  const open = FS.open;
  FS.open = (...args) => {
    const stream = open(...args);
    const facts = fstatSync(stream.nfd);
    stream.seekable = facts.isFile() || facts.isDirectory();
    return stream;
  };
};
Module.onRuntimeInitialized = () => {
  for (const number of [0, 1, 2]) FS.streams[number].tty = require("node:tty").isatty(number);
};
