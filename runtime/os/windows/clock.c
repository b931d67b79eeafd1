#include "os/clock.h"

#include "os/windows/system.h"

double sk_os_seconds(void) {
  LARGE_INTEGER now, rate;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&rate);
  return (double)now.QuadPart / (double)rate.QuadPart;
}

void sk_os_sleep(double seconds) {
  if (seconds > 0) Sleep((DWORD)(seconds * 1000) + 1);
}
