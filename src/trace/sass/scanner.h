/* Tokens of a line that ends with a newline. Each scan skips white space first, and moves `*at` only if it succeeds. */
#ifndef TRACE_SASS_SCANNER_H
#define TRACE_SASS_SCANNER_H

#include "base/numbers.h"
#include "trace/trace.h"
#include <string.h>

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool ends_token(char c)
{
    return is_space(c) || c == '\n';
}

static inline const char *skip_spaces(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

static inline const char *token_end(const char *at)
{
    while (!ends_token(*at))
        at++;
    return at;
}

static inline bool at_line_end(const char *at)
{
    return *skip_spaces(at) == '\n';
}

/* One more than the value of each hex digit; 0 for any other byte. */
extern const uint8_t hex_digits[256];

/* The end of the digits at `at`, which may be `at` itself. Only the last 16 count. */
static inline const char *take_hex_digits(const char *at, uint64_t *value)
{
    uint64_t sum = 0;
    for (uint64_t digit; (digit = hex_digits[(unsigned char)*at]); at++)
        sum = (sum << 4) + digit - 1;
    *value = sum;
    return at;
}

/* With or without "0x". */
static inline bool scan_hex(const char **at, uint64_t *value)
{
    const char *start = skip_spaces(*at);
    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X'))
        start += 2;
    const char *end = take_hex_digits(start, value);
    if (end == start || end - start > 16 || !ends_token(*end))
        return false;
    *at = end;
    return true;
}

/* The end of the digits at `at`; NULL if there are none, or too many. */
static inline const char *take_decimal_digits(const char *at, uint64_t *value)
{
    uint64_t sum = 0;
    if (!is_digit(*at))
        return NULL;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *at - '0', &sum))
            return NULL;
    *value = sum;
    return at;
}

static inline bool scan_up_to(const char **at, uint64_t most, uint64_t *value)
{
    const char *end = take_decimal_digits(skip_spaces(*at), value);
    if (!end || !ends_token(*end) || *value > most)
        return false;
    *at = end;
    return true;
}

static inline bool scan_u32(const char **at, uint32_t most, uint32_t *value)
{
    uint64_t wide = 0;
    const bool scanned = scan_up_to(at, most, &wide);
    *value = (uint32_t)wide;
    return scanned;
}

/* A decimal number with or without a minus sign, modulo 2^64. */
static inline bool scan_signed(const char **at, uint64_t *value)
{
    const char *start = skip_spaces(*at);
    const char *end = take_decimal_digits(start + (*start == '-'), value);
    if (!end || !ends_token(*end))
        return false;
    *value = *start == '-' ? -*value : *value;
    *at = end;
    return true;
}

/* The same, with no branch on the digits of a number that is written as the tracer does: after one space, before
 * another, and with at most 8 of them. It reads up to 9 bytes past the line. */
ALWAYS_INLINE bool scan_signed_quickly(const char **at, uint64_t *value)
{
    const bool is_negative = (*at)[1] == '-';
    const char *digits = *at + 1 + is_negative;
    uint64_t word;
    memcpy(&word, digits, sizeof word);
    word ^= 0x3030303030303030;
    const uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    const uint32_t count = others ? lowest_bit(others) / 8 : 8;
    if (UNLIKELY(**at != ' ' || !count || digits[count] != ' '))
        return scan_signed(at, value);
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    word = (word * 10000 + (word >> 32)) & 0x00000000ffffffff;
    *value = (word ^ -(uint64_t)is_negative) + is_negative;
    *at = digits + count;
    return true;
}

/* These very characters, whatever follows them. */
ALWAYS_INLINE bool scan_text(const char **at, const char *text)
{
    const char *next = skip_spaces(*at);
    for (; *text; text++, next++)
        if (*next != *text)
            return false;
    *at = next;
    return true;
}

/* "X,Y,Z", with or without brackets, and nothing after it. */
bool scan_dimensions(const char *at, struct dimensions *dimensions);

/* Says what was expected at `at`, and what is there. The error names no file. */
bool fail_expected(ww_error *error, const char *at, const char *expected);

#endif
