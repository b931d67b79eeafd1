/* The UTF-8 decoder and the edit distance. */
#include "base/text.h"
#include "seeded.h"

static void encode(char *out, uint32_t code, size_t length) {
  static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
  for (size_t i = length - 1; i > 0; i--, code >>= 6) out[i] = (char)(0x80 | (code & 0x3f));
  out[0] = (char)(leads[length] | code);
}

SEEDED(a_code_is_valid_only_in_its_shortest_form) {
  static const uint32_t room[] = {0, 1 << 7, 1 << 11, 1 << 16, 1 << 21};
  for (size_t length = 1; length <= SK_UTF8_LONGEST; length++) {
    for (uint32_t code = 0; code < room[length]; code++) {
      char text[SK_UTF8_LONGEST];
      encode(text, code, length);
      SkCharacter character = sk_utf8_decode(text, length);
      assert_int_equal(character.code, code);
      assert_int_equal(character.length, length);
      assert_int_equal(character.valid, code >= room[length - 1] && code < 0x110000 && code >> 11 != 0x1b);
    }
  }
}

SEEDED(a_broken_character_takes_no_byte_of_the_next) {
  static const struct {
    const char *text;
    size_t left, length;
  } cases[] = {{"\x80\x80", 2, 1},     {"\xe6\x97!", 3, 2},        {"\xe6\xc3\xa9", 3, 1},
               {"\xe6\x97\xa5", 2, 2}, {"\xf8\x90\x80\x80", 4, 4}, {"\xf0\x9f", SK_UTF8_LONGEST, 2}};
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
    SkCharacter character = sk_utf8_decode(cases[i].text, cases[i].left);
    assert_false(character.valid);
    assert_int_equal(character.length, cases[i].length);
  }
}

SEEDED(letter_case_is_an_edit_only_if_it_matters) {
  assert_int_equal(sk_edit_distance("WaLk", "walk", SIZE_MAX, SK_CASE_MATTERS), 2);
  assert_int_equal(sk_edit_distance("WaLk", "walk", SIZE_MAX, SK_CASE_IGNORED), 0);
  assert_int_equal(sk_edit_distance("[", "{", SIZE_MAX, SK_CASE_IGNORED), 1);
}

SEEDED(only_the_start_of_a_long_word_counts) {
  char word[300] = "";
  memset(word, 'a', sizeof word - 1);
  assert_int_equal(sk_edit_distance(word, "", 5, SK_CASE_MATTERS), 5);
  assert_int_equal(sk_edit_distance("", word, SIZE_MAX, SK_CASE_MATTERS), SK_LONGEST_COMPARED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(a_code_is_valid_only_in_its_shortest_form),
      SEEDED_TEST(a_broken_character_takes_no_byte_of_the_next),
      SEEDED_TEST(letter_case_is_an_edit_only_if_it_matters),
      SEEDED_TEST(only_the_start_of_a_long_word_counts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
