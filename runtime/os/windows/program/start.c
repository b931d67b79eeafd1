#include "os/program/start.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/windows/system.h"

#include <shellapi.h> /* after windows.h, which it needs */

static char **read_arguments(int *count) {
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
  if (!wide) return NULL;
  size_t size = ((size_t)*count + 1) * sizeof(char *);
  for (int i = 0; i < *count; i++) size += 3 * wcslen(wide[i]) + 1;
  char **arguments = calloc(size, 1), *text = arguments ? (char *)(arguments + *count + 1) : NULL;
  for (int i = 0; arguments && i < *count; i++, text += strlen(text) + 1) {
    arguments[i] = text;
    sk_windows_narrow(wide[i], text, 3 * wcslen(wide[i]) + 1);
  }
  LocalFree(wide);
  return arguments;
}

int sk_os_run_program(int (*program)(int argc, char **argv), int argc, char **argv) {
  int count;
  char **arguments = read_arguments(&count);
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  /* The console outlives the program, so it is left as it was found. */
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  UINT code_page = GetConsoleOutputCP();
  DWORD mode;
  bool has_mode = GetConsoleMode(console, &mode);
  if (has_mode) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  if (code_page) SetConsoleOutputCP(CP_UTF8);
  int status = arguments ? program(count, arguments) : program(argc, argv);
  if (code_page) SetConsoleOutputCP(code_page);
  if (has_mode) SetConsoleMode(console, mode);
  free(arguments);
  return status;
}
