/* Numbers, bytes and names in a save. */
#include "script/save/codec.h"

void sk_code_refuse(const SkCodec *codec, const char *what) {
  SkError error;
  if (codec->reading) {
    sk_fail(&error, SKULK_BAD_FILE, "the save is corrupt: %s is not valid", what);
  } else {
    sk_fail(&error, SKULK_LIMIT, "cannot save: %s is out of range", what);
  }
  sk_raise_error(codec->L, &error);
}

uint64_t sk_code_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what) {
  if (codec->reading) value = sk_get_uint(&codec->in);
  if (codec->out) sk_put_uint(codec->out, value);
  sk_code_require(codec, value <= most && !codec->in.bad, what);
  return value;
}

uint32_t sk_code_u32(SkCodec *codec, uint32_t value, uint32_t most, const char *what) {
  return (uint32_t)sk_code_uint(codec, value, most, what);
}

bool sk_code_flag(SkCodec *codec, bool flag) { return sk_code_uint(codec, flag, 1, "a flag"); }

size_t sk_code_count(SkCodec *codec, size_t count, size_t most, const char *what) {
  return (size_t)sk_code_uint(codec, count, codec->reading && codec->in.left < most ? codec->in.left : most, what);
}

int64_t sk_code_due(SkCodec *codec, int64_t due, int64_t least, const char *what) {
  int64_t earliest = codec->sim->clock.tick + least;
  return earliest + (int64_t)sk_code_uint(codec, due > earliest ? (uint64_t)(due - earliest) : 0, SK_SAVED_TICKS, what);
}

uint64_t sk_code_bits(SkCodec *codec, uint64_t bits) {
  if (codec->reading) bits = sk_get_u64(&codec->in);
  if (codec->out) sk_put_u64(codec->out, bits);
  sk_code_require(codec, !codec->in.bad, "its length");
  return bits;
}

double sk_code_number(SkCodec *codec, double value, double limit, const char *what) {
  if (codec->reading) value = sk_get_double(&codec->in);
  if (codec->out) sk_put_double(codec->out, value);
  sk_code_require(codec, sk_within(value, limit) && !codec->in.bad, what);
  return value;
}

SkVec sk_code_vec(SkCodec *codec, SkVec value, double limit, const char *what) {
  value.x = sk_code_number(codec, value.x, limit, what);
  value.y = sk_code_number(codec, value.y, limit, what);
  return value;
}

const uint8_t *sk_code_bytes(SkCodec *codec, const uint8_t *bytes, size_t *size) {
  *size = sk_code_count(codec, *size, SIZE_MAX, "a length");
  if (codec->reading) bytes = sk_get_bytes(&codec->in, *size);
  if (codec->out && *size) sk_put_bytes(codec->out, bytes, *size);
  sk_code_require(codec, !codec->in.bad, "a length");
  return bytes;
}

void sk_code_string(SkCodec *codec) {
  lua_State *L = codec->L;
  if (!codec->reading && !codec->out) return;
  lua_Integer fresh = codec->string_count + 1, number = 0;
  if (!lua_isnil(L, -1) && !codec->reading) {
    lua_pushvalue(L, -1);
    number = lua_rawget(L, codec->strings) == LUA_TNIL ? fresh : lua_tointeger(L, -1);
    lua_pop(L, 1);
  }
  number = (lua_Integer)sk_code_uint(codec, (uint64_t)number, (uint64_t)fresh, "a string");
  size_t length = 0;
  const uint8_t *text = codec->reading ? NULL : (const uint8_t *)lua_tolstring(L, -1, &length);
  if (number == fresh) {
    codec->string_count++;
    text = sk_code_bytes(codec, text, &length);
    if (codec->reading) {
      lua_pushlstring(L, (const char *)text, length);
      lua_rawseti(L, codec->strings, number);
    } else {
      lua_pushvalue(L, -1);
      lua_pushinteger(L, number);
      lua_rawset(L, codec->strings);
    }
  }
  if (!codec->reading) return;
  lua_pop(L, 1);
  lua_rawgeti(L, codec->strings, number);
}

const char *sk_code_text(SkCodec *codec, const char *text, size_t longest, const char *what) {
  if (!codec->reading && !codec->out) return text;
  sk_push_string(codec->L, text);
  sk_code_string(codec);
  size_t length = 0;
  if (codec->reading) text = lua_tolstring(codec->L, -1, &length);
  lua_pop(codec->L, 1);
  sk_code_require(codec, !codec->reading || !text || (length <= longest && strlen(text) == length), what);
  return text;
}

SkName sk_code_name(SkCodec *codec, SkName name, int traits, const char *what) {
  SkNames *names = codec->script->names;
  /* A timer's event is a name with a prefix. */
  const char *text = sk_code_text(codec, sk_name_text(names, name), 2 * (size_t)SK_MAX_NAME_LENGTH, what);
  sk_code_require(codec, text ? text[0] : traits & SK_NAME_OPTIONAL, what);
  if (!codec->reading) return name;
  name = !text ? 0 : traits & SK_NAME_PASSING ? sk_name_passing(names, text) : sk_name(names, text);
  sk_check_memory(codec->L);
  return name;
}
