// The calls of runtime/os/posix/ that Emscripten only pretends to make, made with Node's own.
mergeInto(LibraryManager.library, {
  $errnoOf__deps: ["$ERRNO_CODES"],
  $errnoOf: function (call) {
    try {
      call();
      return 0;
    } catch (error) {
      return ERRNO_CODES[error.code] || ERRNO_CODES.EIO;
    }
  },

  fd_sync__deps: ["$errnoOf"],
  fd_sync: function (file) {
    return errnoOf(() => fs.fsyncSync(FS.getStream(file).nfd));
  },

  __syscall_access__deps: ["$errnoOf"],
  __syscall_access: function (path, mode) {
    return -errnoOf(() => fs.accessSync(UTF8ToString(path), mode));
  },

  __syscall_faccessat__deps: ["$errnoOf"],
  __syscall_faccessat: function (folder, path, mode) {
    return -errnoOf(() => fs.accessSync(SYSCALLS.calculateAt(folder, UTF8ToString(path)), mode));
  },

  // Node cannot lock a file. Saying so keeps one writer from taking another's draft for abandoned.
  flock__deps: ["$ERRNO_CODES", "$setErrNo"],
  flock: function () {
    setErrNo(ERRNO_CODES.ENOSYS);
    return -1;
  },

  // Emscripten would spin.
  nanosleep: function (span) {
    const milliseconds = HEAP32[span >> 2] * 1e3 + HEAP32[(span >> 2) + 1] / 1e6;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    return 0;
  },
});
