#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static atomic_bool interrupted; /* any thread may ask */

double cli_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void cli_sleep(double seconds) {
  if (seconds <= 0) return;
  struct timespec span = {.tv_sec = (time_t)seconds};
  span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
  nanosleep(&span, NULL);
}

void cli_survive_failed_writes(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

static void note_interrupt(int number) {
  (void)number;
  interrupted = true;
}

void cli_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

bool cli_interrupted(void) { return interrupted; }
void cli_forget_interrupt(void) { interrupted = false; }

bool cli_exists(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0;
}

bool cli_is_folder(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool cli_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

char *cli_read_file(const char *path, size_t *size) {
  struct stat facts;
  FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
  if (!file) return NULL;
  char *bytes = cli_resize(NULL, (size_t)facts.st_size + 1, 1);
  *size = fread(bytes, 1, (size_t)facts.st_size, file);
  bytes[*size] = '\0';
  bool failed = ferror(file);
  fclose(file);
  if (!failed) return bytes;
  free(bytes);
  return NULL;
}

/* The folders that a search is inside, so that a link back to one of them is not followed for ever. */
typedef struct Ancestor {
  const char *path;
  const struct Ancestor *parent;
} Ancestor;

static int by_name(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }
static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool search_folder(const Ancestor *folder, const char *ending, CliList *found) {
  for (const Ancestor *above = folder->parent; above; above = above->parent) {
    if (cli_same_file(above->path, folder->path)) return true;
  }
  struct dirent **entries;
  int count = scandir(folder->path, &entries, is_visible, by_name);
  if (count < 0) return cli_fail("%s: %s", folder->path, strerror(errno));
  bool ok = true;
  for (int i = 0; i < count; i++) {
    char *path = cli_format("%s%s%s", folder->path, cli_ends_with(folder->path, "/") ? "" : "/", entries[i]->d_name);
    if (cli_is_folder(path)) {
      ok = ok && search_folder(&(Ancestor){path, folder}, ending, found);
    } else if (cli_ends_with(path, ending)) {
      cli_list_add(found, path);
    }
    free(path);
    free(entries[i]);
  }
  free(entries);
  return ok;
}

bool cli_find_files(const char *path, const char *ending, CliList *found) {
  struct stat facts;
  if (stat(path, &facts) != 0) return cli_fail("%s: %s", path, strerror(errno));
  if (!S_ISDIR(facts.st_mode)) {
    cli_list_add(found, path);
    return true;
  }
  size_t before = found->count;
  if (!search_folder(&(Ancestor){path, NULL}, ending, found)) return false;
  return found->count > before || cli_fail("%s: there is no file named *%s in this folder", path, ending);
}

char *cli_first_match(const char *pattern) {
  const char *star = strrchr(pattern, '*');
  char *folder = cli_format("%.*s.", (int)(star - pattern), pattern), *first = NULL;
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_visible, by_name);
  for (int i = 0; i < count; i++) {
    if (!first && cli_ends_with(entries[i]->d_name, star + 1)) first = cli_format("%s", entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  free(folder);
  return first;
}

bool cli_make_folders_above(const char *path) {
  bool ok = true;
  for (const char *slash = strchr(path + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
    char *folder = cli_format("%.*s", (int)(slash - path), path);
    if (!cli_is_folder(folder) && mkdir(folder, 0777) != 0) {
      ok = cli_fail("cannot make the folder %s: %s", folder, strerror(errno));
    }
    free(folder);
  }
  return ok;
}

bool cli_create_file(const char *path, const char *bytes, size_t size) {
  if (!cli_make_folders_above(path)) return false;
  FILE *file = fopen(path, "wbx");
  if (!file) return cli_fail("cannot write %s: %s", path, strerror(errno));
  bool written = fwrite(bytes, 1, size, file) == size;
  if (fclose(file) == 0 && written) return true;
  cli_fail("cannot write %s: %s", path, strerror(errno));
  remove(path);
  return false;
}
