/* One description of some state serves to write it, to read it and to hash it.
 *
 * Each sk_code_ function is given the world's value, and gives back that value or the one that it read. It checks both,
 * so that nothing is written that would be refused. `what` names the value in the refusal. */
#ifndef SK_BASE_CODEC_H
#define SK_BASE_CODEC_H

#include "base/assert.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/vec.h"

/* A body or a wall may stand a little outside the world, and a velocity is a sum of several. */
#define SK_SAVED_COORDINATE (4 * SK_MAX_COORDINATE)
#define SK_SAVED_SPEED (8 * SK_MAX_SPEED)
#define SK_SAVED_TICKS ((uint64_t)1 << 56)
#define SK_SAVED_PROGRESS 1e24

/* A string that has been coded, so that it can be given by its number the next time. */
typedef struct SkCodedString {
  size_t offset, length; /* in the output or the input */
  const char *text;      /* when reading, a copy with a zero after it; null until it is asked for */
  SkName name;           /* when reading, the name that it has been made into, or 0 */
  bool pinned;           /* whether that name lasts */
} SkCodedString;

struct SkCodec;

/* A kind of native object that many may point to. */
typedef struct SkSharedKind {
  const char *what;
  /* Describes one. When reading it is given null, and gives a new reference. */
  void *(*code)(struct SkCodec *codec, void *context, void *object);
  void (*release)(SkMemory *memory, void *object); /* null if they are not counted */
  /* Equal ones are written once, so that the bytes do not depend on which were one object. Null for a kind whose equal
   * ones always are. */
  uint64_t (*digest)(void *context, void *object);
  bool (*equal)(const void *a, const void *b);
} SkSharedKind;

typedef struct SkCodedShare {
  const SkSharedKind *kind;
  SkMemory *memory;
  void *object;
} SkCodedShare;

/* Set `memory`, `names`, `format` and `refuse`, and zero the rest. Then set `out` to write, or `reading` and `in` to
 * read; with neither it hashes, and refuses nothing. */
typedef struct SkCodec {
  SkMemory *memory;
  SkNames *names;
  uint32_t format; /* the version of what is being read; otherwise the latest */
  /* It does not return, so whoever codes holds no memory of its own meanwhile. With no `what`, memory has run out. */
  void (*refuse)(const struct SkCodec *codec, const char *what);

  SkBuffer *out;
  bool reading;
  SkReader in;
  uint64_t hash;

  const uint8_t *input; /* where the first string was read */
  SK_ARRAY(SkCodedString) strings;
  SkMap strings_by_hash;
  SK_ARRAY(uint32_t) strings_by_name; /* when writing: a number, or 0 */
  SkArena texts;
  SK_ARRAY(SkCodedShare) shares;
  SkMap shares_by_digest; /* when writing */
} SkCodec;

void sk_codec_free(SkCodec *codec);

static inline bool sk_codec_hashes(const SkCodec *codec) { return !codec->reading && !codec->out; }

static inline void sk_code_require(const SkCodec *codec, bool holds, const char *what) {
  if (holds || sk_codec_hashes(codec)) return;
  codec->refuse(codec, what);
  SK_UNREACHABLE();
}

static inline _Noreturn void sk_code_out_of_memory(const SkCodec *codec) {
  codec->refuse(codec, NULL);
  SK_UNREACHABLE();
}

/* Refuses if the allocator has. */
static inline void sk_code_check_memory(const SkCodec *codec) {
  if (codec->memory->failed) sk_code_out_of_memory(codec);
}

/* What sk_code_uint() does unless it hashes, which a host may have it do in every tick. */
uint64_t sk_code_stored_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what);

static inline uint64_t sk_code_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what) {
  if (!sk_codec_hashes(codec)) return sk_code_stored_uint(codec, value, most, what);
  codec->hash = sk_hash_u64(codec->hash, value);
  return value;
}

static inline uint32_t sk_code_u32(SkCodec *codec, uint32_t value, uint32_t most, const char *what) {
  return (uint32_t)sk_code_uint(codec, value, most, what);
}
static inline bool sk_code_flag(SkCodec *codec, bool flag) { return sk_code_uint(codec, flag, 1, "a flag"); }
int64_t sk_code_int(SkCodec *codec, int64_t value);
uint64_t sk_code_bits(SkCodec *codec, uint64_t bits);
/* Of things that each take a byte or more, so that a corrupt count cannot ask for much memory. */
size_t sk_code_count(SkCodec *codec, size_t count, size_t most, const char *what);
/* A tick. One before `earliest` becomes that. */
int64_t sk_code_due(SkCodec *codec, int64_t due, int64_t earliest, const char *what);
/* From -`limit` to `limit`, and so never a NaN. */
double sk_code_number(SkCodec *codec, double value, double limit, const char *what);
SkVec sk_code_vec(SkCodec *codec, SkVec value, double limit, const char *what);
/* From `least` to `most`. */
double sk_code_between(SkCodec *codec, double value, double least, double most, const char *what);
float sk_code_float(SkCodec *codec, float value, double limit, const char *what);
/* A place among `count` things. */
static inline uint32_t sk_code_index(SkCodec *codec, uint32_t index, size_t count, const char *what) {
  index = sk_code_u32(codec, index, UINT32_MAX, what);
  sk_code_require(codec, index < count, what);
  return index;
}
/* What is read points into the input. */
const uint8_t *sk_code_bytes(SkCodec *codec, const uint8_t *bytes, size_t *size);

/* Bytes that are written once however often they come; null is allowed. What is read points into the input. Gives their
 * number, from 1; it gives 0 for null, and when hashing. */
size_t sk_code_string(SkCodec *codec, const char **text, size_t *length);
/* The same for a C string. What is read lasts until the codec is freed. */
const char *sk_code_text(SkCodec *codec, const char *text, size_t longest, const char *what);

enum { SK_NAME_OPTIONAL = 1, SK_NAME_PASSING = 2 };
SkName sk_code_name(SkCodec *codec, SkName name, int traits, const char *what);

/* An object that is written once however often it comes; null is allowed. What is read is of `memory`, and the codec
 * holds a reference to it until it is freed. A hash does not depend on what is shared. */
void *sk_code_shared(SkCodec *codec, const SkSharedKind *kind, SkMemory *memory, void *context, void *object);

/* A part that a reader may pass over, and which therefore holds no strings, names or shared objects. The first gives
 * what the others take. */
size_t sk_code_begin_part(SkCodec *codec);
void sk_code_end_part(SkCodec *codec, size_t part);
void sk_code_skip_part(SkCodec *codec, size_t part);

#endif
