/* Parses single lines of a simx log. */
#include "trace/vortex/line.h"

static bool find_decimal(struct text text, const char *name, uint64_t *value)
{
    return take_through(&text, name) && take_decimal(&text, value);
}

bool simx_parse_configuration(struct text text, struct simx_configuration *configuration)
{
    return find_decimal(text, "num_threads=", &configuration->threads) &&
           find_decimal(text, "num_warps=", &configuration->warps) &&
           find_decimal(text, "num_cores=", &configuration->cluster_cores) &&
           find_decimal(text, "num_clusters=", &configuration->clusters) &&
           find_decimal(text, "socket_size=", &configuration->socket_cores) &&
           take_through(&text, "local_mem_base=0x") && take_hex(&text, &configuration->local_base);
}

void simx_parse_perf(struct text text, struct trace_summary *summary)
{
    static const char *const caches[][2] = {{"l2cache", "l2.enabled=true "}, {"l3cache", "l3.enabled=true "}};
    if (take_literal(&text, "instrs="))
        find_decimal(text, "cycles=", &summary->logged_cycles);
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        const size_t length = strlen(summary->settings);
        if (take_literal(&text, caches[i][0]) && !strstr(summary->settings, caches[i][1]))
            snprintf(summary->settings + length, sizeof summary->settings - length, "%s", caches[i][1]);
    }
}

/* Eight characters at once, the first in the lowest byte. A line's end stops every scan, and input has slack after it.
 */
typedef uint8_t characters __attribute__((vector_size(8)));

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

static characters characters_at(const char *at)
{
    characters eight;
    memcpy(&eight, at, sizeof eight);
    return eight;
}

static uint32_t leading_zero_bytes(uint64_t bytes)
{
    return bytes ? lowest_bit(bytes) / 8 : 8;
}

/* Up to eight hex digits. */
ALWAYS_INLINE bool take_hex_word(struct text *text, uint64_t *value)
{
    const characters eight = characters_at(text->at);
    const uint32_t count = leading_zero_bytes((uint64_t)((eight - '0' > 9) & (eight - 'a' > 5)));
    if (!count)
        return false;
    uint64_t digits = ((uint64_t)eight & EACH_BYTE(15)) + 9 * ((uint64_t)eight >> 6 & EACH_BYTE(1));
    digits = __builtin_bswap64(digits << 8 * (8 - count));
    digits = (digits | digits >> 4) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits | digits >> 8) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (uint32_t)(digits | digits >> 16);
    text->at += count;
    return true;
}

/* Thread 0 comes first. The multiplication gathers the lowest bit of each byte. */
ALWAYS_INLINE bool take_mask(struct text *text, struct simx_fetch *fetch)
{
    uint32_t mask = 0, threads = 0, count;
    do {
        const uint64_t bits = (uint64_t)characters_at(text->at + threads) ^ EACH_BYTE('0');
        const uint32_t gathered = (uint32_t)((bits & EACH_BYTE(1)) * UINT64_C(0x0102040810204080) >> 56);
        count = leading_zero_bytes(bits & ~EACH_BYTE(1));
        mask |= (gathered & ((1U << count) - 1)) << threads % 32;
        threads += count;
    } while (count == 8);
    text->at += threads;
    fetch->mask = mask;
    fetch->threads = threads;
    return mask;
}

bool simx_take_word(struct text *text, uint64_t *word)
{
    return take_literal(text, " 0x") && take_hex_word(text, word);
}

bool simx_parse_fetch(struct text text, struct simx_fetch *fetch)
{
    if (take_literal(&text, "code=0x") && !(take_hex_word(&text, &fetch->word) && take_literal(&text, ", ")))
        return false;
    return take_literal(&text, "cid=") && take_decimal(&text, &fetch->core) && take_literal(&text, ", wid=") &&
           take_decimal(&text, &fetch->warp) && take_literal(&text, ", tmask=") && take_mask(&text, fetch) &&
           take_literal(&text, ", PC=0x") && take_hex_word(&text, &fetch->pc) && take_literal(&text, " (#") &&
           take_decimal(&text, &fetch->id) && take_literal(&text, ")");
}

bool simx_parse_values(struct text text, uint32_t mask, uint64_t *values)
{
    uint64_t number;
    if (!(take_literal(&text, " Reg: x") && take_decimal(&text, &number) && take_literal(&text, "={")))
        return false;
    for (; mask; mask >>= 1) {
        const bool taken =
            mask & 1 ? take_literal(&text, "0x") && take_hex_word(&text, values++) : take_literal(&text, "-");
        if (!taken || !(take_literal(&text, ", ") || take_literal(&text, "}")))
            return false;
    }
    return true;
}

bool simx_parse_id(struct text text, uint64_t *id)
{
    const char *mark = memrchr(text.at, '#', text_length(text));
    if (!mark)
        return false;
    text.at = mark + 1;
    return take_decimal(&text, id) && take_literal(&text, ")");
}
