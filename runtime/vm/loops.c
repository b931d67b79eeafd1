/* Telling which loop a script is in, so that many runaways with one cause are known as one. */
#include <lopcodes.h>
#include <lstate.h>

#include "base/hash.h"
#include "vm/inner.h"

enum { MOST_FRAMES = 32, LONGEST_LOOP = 2048 };

/* Where the instruction at `at` may jump to; past itself if it is no jump back. */
static int target_of(const Proto *proto, int at) {
  Instruction code = proto->code[at];
  if (GET_OPCODE(code) == OP_JMP) return at + 1 + getarg(code, POS_sJ, SIZE_sJ) - OFFSET_sJ;
  bool repeats = GET_OPCODE(code) == OP_FORLOOP || GET_OPCODE(code) == OP_TFORLOOP;
  return repeats ? at + 1 - getarg(code, POS_Bx, SIZE_Bx) : at + 1;
}

static uint64_t hash_code(const Proto *proto, int first, int end) {
  uint64_t hash = 0;
  for (int at = first; at < end && at < first + LONGEST_LOOP; at++) hash = sk_hash_u64(hash, proto->code[at]);
  return sk_mix(hash) | 1;
}

/* Of the innermost loop round `pc`, or 0. The compiler gives a loop one start, but may give it several ends. */
static uint64_t hash_loop(const Proto *proto, int pc) {
  int first = -1, last = -1;
  for (int at = pc; at < proto->sizecode && at < pc + LONGEST_LOOP; at++) {
    int target = target_of(proto, at);
    if (target <= pc && target >= first) first = target, last = at;
  }
  return first < 0 ? 0 : hash_code(proto, first, last + 1);
}

uint64_t sk_sandbox_loop(const SkSandbox *sandbox) {
  if (sk_over_budget(sandbox) && sandbox->inner->overrun.recorded) return sandbox->inner->overrun.loop;
  const Proto *innermost = NULL;
  int frames = 0;
  for (const SkRun *run = sandbox->inner->run; run; run = run->outer) {
    for (const CallInfo *call = run->thread->ci; call && frames < MOST_FRAMES; call = call->previous, frames++) {
      if (!isLua(call)) continue;
      const Proto *proto = clLvalue(s2v(call->func.p))->p;
      int pc = (int)(call->u.l.savedpc - proto->code) - 1;
      uint64_t loop = hash_loop(proto, pc > 0 ? pc : 0);
      if (loop) return loop;
      if (!innermost) innermost = proto;
    }
  }
  return innermost ? hash_code(innermost, 0, innermost->sizecode) : 1;
}
