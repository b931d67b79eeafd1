#include "cli/commands/test/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Each line of `text` after a prefix. */
static void write_lines(const char *prefix, const char *text) {
  while (*text) {
    size_t length = strcspn(text, "\n");
    cli_print(stdout, "%s%.*s\n", prefix, (int)length, text);
    text += length + (text[length] == '\n');
  }
}

/* In a TAP description, a newline would end the line and '#' would begin a directive. */
static void write_tap_text(const char *text) {
  while (*text) {
    size_t length = strcspn(text, "#\\\n");
    cli_print_bytes(stdout, text, length);
    text += length;
    if (*text) printf("\\%c", *text == '\n' ? 'n' : *text);
    if (*text) text++;
  }
}

/* XML has no way to write most control codes, nor U+FFFE and U+FFFF. */
static void write_xml_text(const char *text, size_t length) {
  for (size_t at = 0; at < length;) {
    SkCharacter character = sk_utf8_decode(text + at, length - at);
    uint32_t code = character.code;
    size_t count = character.length;
    if (!sk_is_harmless(character) || code == 0xFFFE || code == 0xFFFF) {
      printf("\\x%02X", (unsigned char)text[at]);
      count = 1;
    } else if (code == '<' || code == '>' || code == '&' || code == '"') {
      printf("&#%d;", (int)code);
    } else {
      fwrite(text + at, 1, count, stdout);
    }
    at += count;
  }
}

static void write_attribute(const char *name, const char *text) {
  printf(" %s=\"", name);
  write_xml_text(text, strcspn(text, "\n"));
  putchar('"');
}

static void write_junit_case(const CliSuite *suite, const char *name, double seconds, const char *outcome,
                             const char *why) {
  fputs("    <testcase", stdout);
  write_attribute("classname", suite->path);
  write_attribute("name", name);
  printf(" time=\"%.3f\"%s", seconds, why ? ">" : "/>\n");
  if (!why) return;
  printf("\n      <%s", outcome);
  write_attribute("message", why);
  putchar('>');
  write_xml_text(why, strlen(why));
  printf("</%s>\n    </testcase>\n", outcome);
}

static void write_junit_suite(const CliSuite *suite) {
  size_t errors = suite->error != NULL, tests = errors, failures = 0, skipped = 0;
  for (size_t i = 0; i < suite->count; i++) {
    tests += suite->cases[i].ran;
    failures += suite->cases[i].failure != NULL;
    skipped += suite->cases[i].skipped != NULL;
  }
  if (!tests) return;
  fputs("  <testsuite", stdout);
  write_attribute("name", suite->path);
  printf(" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", tests, failures, errors, skipped);
  if (suite->error) write_junit_case(suite, "loads", 0, "error", suite->error);
  for (size_t i = 0; i < suite->count; i++) {
    const CliCase *result = &suite->cases[i];
    if (!result->ran) continue;
    const char *why = result->skipped ? result->skipped : result->failure;
    write_junit_case(suite, result->name, result->seconds, result->skipped ? "skipped" : "failure", why);
  }
  puts("  </testsuite>");
}

static size_t total(const CliReport *report) {
  return report->passed + report->failed + report->skipped + report->broken;
}

static void write_tap_case(const CliReport *report, const CliSuite *suite, const CliCase *result) {
  printf("%s %zu - ", result->failure ? "not ok" : "ok", total(report));
  write_tap_text(suite->path);
  fputs(": ", stdout);
  write_tap_text(result->name);
  if (result->skipped) {
    fputs(" # SKIP ", stdout);
    write_tap_text(result->skipped);
  }
  putchar('\n');
  if (result->failure) write_lines("# ", result->failure);
}

static void write_text_case(const CliReport *report, const CliCase *result) {
  if (result->failure) {
    cli_print(stdout, "FAIL  %s: %s\n", result->place, result->name);
    write_lines("      ", result->failure);
    putchar('\n');
  } else if (result->skipped) {
    cli_print(stdout, "skip  %s: %s (%s)\n", result->place, result->name, result->skipped);
  } else if (report->verbose) {
    cli_print(stdout, "ok    %s: %s\n", result->place, result->name);
  }
}

void cli_report_begin(const CliReport *report) {
  if (report->format == CLI_FORMAT_TAP) puts("TAP version 13");
  if (report->format == CLI_FORMAT_JUNIT) puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>");
}

void cli_report_case(CliReport *report, const CliSuite *suite, const CliCase *result) {
  report->failed += result->failure != NULL;
  report->skipped += result->skipped != NULL;
  report->passed += !result->failure && !result->skipped;
  if (report->format == CLI_FORMAT_TEXT) write_text_case(report, result);
  if (report->format == CLI_FORMAT_TAP) write_tap_case(report, suite, result);
  fflush(stdout);
}

void cli_report_suite(CliReport *report, const CliSuite *suite) {
  if (report->format == CLI_FORMAT_JUNIT) write_junit_suite(suite);
  if (!suite->error) return;
  report->broken++;
  if (report->format == CLI_FORMAT_TAP)
    write_tap_case(report, suite, &(CliCase){.name = "loads", .failure = suite->error});
  fflush(stdout);
  cli_fail("%s", suite->error);
}

void cli_report_coverage(const CliReport *report, const CliCoverage *coverage) {
  SkOsMemoryStream stream;
  FILE *out = cli_open_text(&stream);
  for (int transitions = 0; transitions < 2; transitions++) {
    for (size_t i = 0; i < coverage->count; i++) {
      const CliMark *mark = &coverage->marks[i];
      if ((*mark->to != '\0') == transitions && cli_coverage_misses(coverage, mark)) cli_coverage_write_miss(out, mark);
    }
  }
  cli_coverage_write_totals(out, coverage);
  char *text = cli_close_text(&stream);
  if (report->format == CLI_FORMAT_JUNIT) {
    fputs(text, stderr);
  } else {
    write_lines(report->format == CLI_FORMAT_TAP ? "# " : "", text);
  }
  free(text);
}

void cli_report_end(const CliReport *report) {
  if (report->format == CLI_FORMAT_TAP) printf("1..%zu\n", total(report));
  if (report->format == CLI_FORMAT_JUNIT) puts("</testsuites>");
  if (report->format != CLI_FORMAT_TEXT) return;
  printf("%zu passed, %zu failed", report->passed, report->failed);
  if (report->skipped) printf(", %zu skipped", report->skipped);
  if (report->broken) printf(", %zu file%s could not be run", report->broken, cli_plural(report->broken));
  puts(".");
}
