#include "os/program/signals.h"

#include "os/windows/system.h"

static volatile LONG interrupted; /* any thread may ask */

static BOOL WINAPI note_interrupt(DWORD event) {
  InterlockedExchange(&interrupted, 1);
  /* When the console closes, the process ends as soon as this returns. Waiting lets the run write its save. */
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

void sk_os_catch_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }
bool sk_os_interrupted(void) { return InterlockedCompareExchange(&interrupted, 0, 0) != 0; }
void sk_os_forget_interrupt(void) { InterlockedExchange(&interrupted, 0); }
