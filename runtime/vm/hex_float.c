/* Lua's %a and %q for a float. C leaves the digit before the point open, and its libraries differ. Here it is 1, or 0
 * for zero and the subnormal numbers. cmake/pinned/Lua.cmake has Lua call this. */
#include <lua.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_BITS = 52, FRACTION_DIGITS = 13, BIAS = 1023, LONGEST = 128 };

/* To the nearest, and to even on a tie. It may carry into the first digit. */
static uint64_t round_to(uint64_t significand, int digits) {
  if (digits >= FRACTION_DIGITS) return significand;
  uint64_t unit = (uint64_t)1 << 4 * (FRACTION_DIGITS - digits);
  return (significand + unit / 2 - !(significand & unit)) & ~(unit - 1);
}

/* All that follows the "0x". A precision below 0 asks for as many digits as it takes. */
static int write_digits(char out[LONGEST], double number, int precision, bool needs_point, bool upper) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  const uint64_t one = (uint64_t)1 << FRACTION_BITS;
  int biased = (int)(bits >> FRACTION_BITS & 0x7ff), exponent = biased ? biased - BIAS : number == 0 ? 0 : 1 - BIAS;
  uint64_t significand = (bits & (one - 1)) | (biased ? one : 0);
  if (precision < 0) {
    for (precision = 0; round_to(significand, precision) != significand;) precision++;
  }
  significand = round_to(significand, precision);

  const char *digits = upper ? "0123456789ABCDEF" : "0123456789abcdef";
  int length = 0;
  out[length++] = digits[significand >> FRACTION_BITS];
  if (precision || needs_point) out[length++] = '.';
  for (int i = 1; i <= precision; i++) {
    out[length++] = digits[i <= FRACTION_DIGITS ? significand >> (FRACTION_BITS - 4 * i) & 0xf : 0];
  }
  return length + snprintf(out + length, (size_t)(LONGEST - length), "%c%+d", upper ? 'P' : 'p', exponent);
}

/* Lua has checked the format, whose width and precision have two digits at most. */
int sk_hex_float(char *out, size_t size, const char *format, double number) {
  if (!isfinite(number)) return snprintf(out, size, format, number);
  size_t flag_count = strspn(++format, "-+ #0");
  char *rest, digits[LONGEST];
  int width = (int)strtol(format + flag_count, &rest, 10);
  int precision = *rest == '.' ? (int)strtol(rest + 1, &rest, 10) : -1;
  bool upper = *rest == 'A', leftwards = memchr(format, '-', flag_count);
  const char *plus = memchr(format, '+', flag_count) ? "+" : memchr(format, ' ', flag_count) ? " " : "";
  const char *sign = signbit(number) ? "-" : plus;
  int length = (int)strlen(sign) + 2 + write_digits(digits, number, precision, memchr(format, '#', flag_count), upper);
  int room = width > length ? width - length : 0, zeros = !leftwards && memchr(format, '0', flag_count) ? room : 0;
  return snprintf(out, size, "%*s%s0%c%.*d%s%*s", leftwards ? 0 : room - zeros, "", sign, upper ? 'X' : 'x', zeros, 0,
                  digits, leftwards ? room : 0, "");
}
