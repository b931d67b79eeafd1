/* Invariants. A build with SKULK_CHECKS stops at one that is broken, and any other does not look. */
#ifndef SK_BASE_ASSERT_H
#define SK_BASE_ASSERT_H

#if defined(__GNUC__)
#define SK_NORETURN __attribute__((noreturn))
#define SK_UNREACHABLE() __builtin_unreachable()
#else
#define SK_NORETURN
#define SK_UNREACHABLE() ((void)0)
#endif

#ifdef SKULK_CHECKS
SK_NORETURN void sk_assert_failed(const char *file, int line, const char *condition);
#define SK_ASSERT(condition) ((condition) ? (void)0 : sk_assert_failed(__FILE__, __LINE__, #condition))
#else
#define SK_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
