#include "script/code/tokens.h"

#define KEYWORDS "and break do else elseif end for function goto if in local not or repeat return then until while"

typedef struct Lexer {
  const char *at, *end;
  int line;
} Lexer;

bool sk_token_is(const SkToken *token, const char *words) {
  if (token->kind == SK_TOKEN_STRING || token->kind == SK_TOKEN_END) return false;
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (length == token->length && memcmp(words, token->text, length) == 0) return true;
  }
  return false;
}

static char peek(const Lexer *lexer, size_t ahead) {
  return ahead < (size_t)(lexer->end - lexer->at) ? lexer->at[ahead] : '\0';
}

static void advance(Lexer *lexer, size_t count) {
  for (; count && lexer->at < lexer->end; count--, lexer->at++)
    lexer->line += *lexer->at == '\n' || (*lexer->at == '\r' && peek(lexer, 1) != '\n');
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_in_name(char c) { return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

/* The length of the [==[ or ]==] that is next; or 0. */
static size_t long_bracket(const Lexer *lexer, char bracket) {
  size_t length = 1;
  if (peek(lexer, 0) != bracket) return 0;
  while (peek(lexer, length) == '=') length++;
  return peek(lexer, length) == bracket ? length + 1 : 0;
}

/* Gives the length of each of the string's two marks. */
static size_t pass_string(Lexer *lexer) {
  size_t mark = long_bracket(lexer, '[');
  char quote = peek(lexer, 0);
  advance(lexer, mark ? mark : 1);
  while (lexer->at < lexer->end && (mark ? long_bracket(lexer, ']') != mark : *lexer->at != quote))
    advance(lexer, !mark && *lexer->at == '\\' ? 2 : 1);
  advance(lexer, mark ? mark : 1);
  return mark ? mark : 1;
}

static void pass_blanks(Lexer *lexer) {
  while (lexer->at < lexer->end) {
    bool is_comment = *lexer->at == '-' && peek(lexer, 1) == '-';
    if (!is_comment && (unsigned char)*lexer->at > ' ') return;
    advance(lexer, is_comment ? 2 : 1);
    if (!is_comment) continue;
    if (long_bracket(lexer, '[')) {
      pass_string(lexer);
    } else {
      for (int line = lexer->line; lexer->at < lexer->end && lexer->line == line;) advance(lexer, 1);
    }
  }
}

static SkToken next_token(Lexer *lexer) {
  pass_blanks(lexer);
  SkToken token = {.text = lexer->at, .line = lexer->line};
  if (lexer->at == lexer->end) return token;
  char first = *lexer->at, second = peek(lexer, 1);
  if (first == '"' || first == '\'' || long_bracket(lexer, '[')) {
    size_t mark = pass_string(lexer), whole = (size_t)(lexer->at - token.text);
    if (whole < 2 * mark) return token;
    return (SkToken){token.text + mark, whole - 2 * mark, token.line, SK_TOKEN_STRING, NULL, 0};
  }
  bool is_word = is_in_name(first), is_number = is_digit(first);
  token.length = 1U + ((second == '=' && strchr("=~<>", first)) || (second == first && strchr(".:<>/", first)));
  while (is_word && (is_in_name(peek(lexer, token.length)) || (is_number && peek(lexer, token.length) == '.')))
    token.length++;
  advance(lexer, token.length);
  token.kind = is_word && !is_number ? SK_TOKEN_NAME : SK_TOKEN_OTHER;
  if (is_word && sk_token_is(&token, KEYWORDS)) token.kind = SK_TOKEN_KEYWORD;
  return token;
}

/* While one is open, its `last` is the one that it lies in. */
static void join_ends(SkTokens tokens) {
  SkToken *open = NULL, *end = tokens.items + tokens.count;
  for (SkToken *token = tokens.items; token < end || open; token += token < end) {
    if (token < end) token->last = token;
    if (sk_token_is(token, "( [ { function if do repeat")) {
      token->last = open;
      open = token;
    } else if (open && (token == end || sk_token_is(token, ") ] } end until"))) {
      SkToken *outer = open->last;
      open->last = token == end ? end - 1 : token;
      open = outer;
    }
  }
  tokens.items[-1].last = tokens.items - 1;
  end->last = end;
}

SkTokens sk_tokens_of(const SkSource *source, SkArena *arena) {
  if (!source->text.count) return (SkTokens){0};
  const char *text = (const char *)source->text.items;
  const Lexer start = {text, text + source->text.count, 1};
  size_t count = 0;
  for (Lexer lexer = start; next_token(&lexer).kind != SK_TOKEN_END;) count++;
  SkToken *items = sk_arena_alloc(arena, (count + 2) * sizeof *items);
  if (!items) return (SkTokens){0};
  Lexer lexer = start;
  items[0] = items[count + 1] = (SkToken){0};
  for (size_t i = 1; i <= count; i++) items[i] = next_token(&lexer);
  SkTokens tokens = {items + 1, count};
  join_ends(tokens);
  return tokens;
}
