#include "base/text.h"

#include <string.h>

static bool same_letter(char a, char b, SkLetterCase letter_case) {
  return a == b || (letter_case == SK_CASE_IGNORED && (a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

size_t sk_edit_distance(const char *a, const char *b, size_t longest, SkLetterCase letter_case) {
  longest = smaller(longest, SK_LONGEST_COMPARED);
  size_t rows = smaller(strlen(a), longest), columns = smaller(strlen(b), longest);
  uint8_t cost[SK_LONGEST_COMPARED + 1][SK_LONGEST_COMPARED + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                       cost[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1], letter_case));
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = smaller(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[rows][columns];
}
