/* The "C" locale for this thread alone, so that the host's cannot change how numbers print or strings sort. */
#ifndef SK_OS_LOCALE_H
#define SK_OS_LOCALE_H

void *sk_os_locale_new(void);
void sk_os_locale_free(void *locale);
/* Gives the locale that was in use, to be passed back before `locale` is used again. */
void *sk_os_locale_use(void *locale);

#endif
