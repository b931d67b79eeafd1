/* One description writes, reads and hashes, and refuses what is out of range. */
#include "base/codec.h"

#include "seeded.h"

typedef struct Sample {
  uint32_t count;
  int64_t offset, due;
  SkVec at;
  SkName tag, same_tag, none;
  const char *text;
} Sample;

static SkNames names;
static jmp_buf refusal;
static const char *refused;

static void refuse(const SkCodec *codec, const char *what) {
  (void)codec;
  refused = what;
  longjmp(refusal, 1);
}

/* False if it was refused. */
static bool code_sample(SkCodec *codec, Sample *sample) {
  codec->memory = &memory;
  codec->names = &names;
  codec->refuse = refuse;
  if (setjmp(refusal)) return false;
  sample->count = sk_code_u32(codec, sample->count, 1000, "the count");
  sample->offset = sk_code_int(codec, sample->offset);
  sample->due = sk_code_due(codec, sample->due, 50, "the tick");
  sample->at = sk_code_vec(codec, sample->at, 10, "the place");
  sample->tag = sk_code_name(codec, sample->tag, 0, "the tag");
  sample->same_tag = sk_code_name(codec, sample->same_tag, 0, "the tag");
  sample->none = sk_code_name(codec, sample->none, SK_NAME_OPTIONAL, "no tag");
  sample->text = sk_code_text(codec, sample->text, 8, "the text");
  return true;
}

static Sample new_sample(void) {
  names = (SkNames){.memory = &memory};
  SkName tag = sk_name(&names, "undead");
  return (Sample){999, INT64_MIN, 77, {-0.0, 9.5}, tag, tag, 0, "groan"};
}

static uint64_t hash_of(Sample sample) {
  SkCodec codec = {0};
  assert_true(code_sample(&codec, &sample));
  return codec.hash;
}

SEEDED(what_is_written_is_read_back_and_no_part_of_it_is) {
  Sample sample = new_sample();
  SkBuffer bytes = {.memory = &memory};
  SkCodec writer = {.out = &bytes};
  assert_true(code_sample(&writer, &sample));
  assert_int_equal(writer.strings.count, 2);
  sk_codec_free(&writer);
  for (size_t size = 0; size <= bytes.count; size++) {
    Sample read = {0};
    SkCodec reader = {.reading = true, .in = sk_reader(bytes.items, size)};
    assert_int_equal(code_sample(&reader, &read), size == bytes.count);
    if (size == bytes.count) assert_true(hash_of(read) == hash_of(sample) && read.offset == INT64_MIN);
    sk_codec_free(&reader);
  }
  sk_buffer_free(&bytes);
  sk_names_free(&names);
}

SEEDED(a_value_out_of_range_is_not_written_and_is_still_hashed) {
  Sample sample = new_sample(), odd = sample;
  odd.at.y = 11;
  SkBuffer bytes = {.memory = &memory};
  SkCodec writer = {.out = &bytes};
  assert_false(code_sample(&writer, &odd));
  assert_string_equal(refused, "the place");
  assert_true(hash_of(odd) != hash_of(sample));
  sk_codec_free(&writer);
  sk_buffer_free(&bytes);
  sk_names_free(&names);
}

SEEDED(a_hash_goes_by_a_names_text_and_not_its_number) {
  Sample sample = new_sample();
  uint64_t hash = hash_of(sample);
  sk_names_free(&names);
  names = (SkNames){.memory = &memory};
  sample.tag = sample.same_tag = sk_name(&names, "living");
  assert_true(hash_of(sample) != hash);
  sample.tag = sample.same_tag = sk_name(&names, "undead");
  assert_true(hash_of(sample) == hash);
  sk_names_free(&names);
}

int main(void) {
  const struct CMUnitTest tests[] = {SEEDED_TEST(what_is_written_is_read_back_and_no_part_of_it_is),
                                     SEEDED_TEST(a_value_out_of_range_is_not_written_and_is_still_hashed),
                                     SEEDED_TEST(a_hash_goes_by_a_names_text_and_not_its_number)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
