/* The functions that the driver gives to kernels: printf, assert, malloc and free. Arguments start at R4. */
#include "tracer/sass/memory.h"

#include <stdio.h>

#define SYSTEM_CALLS UINT64_C(0x7e9000000000)
enum { FIRST_ARGUMENT = 4, LONGEST_STRING = 1 << 20, MOST_PRINTED_ARGUMENTS = 32, WIDEST_FIELD = 1 << 16 };

/* A hash of the name, from which a call that is lacking can still be named. */
uint64_t sass_system_call_address(const char *name)
{
    uint32_t hash = 2166136261;
    while (*name)
        hash = (hash ^ (uint8_t)*name++) * 16777619;
    return SYSTEM_CALLS + (uint64_t)hash * SASS_INSTRUCTION_BYTES;
}

static uint64_t argument(const struct warp *warp, unsigned lane, unsigned word)
{
    uint64_t value;
    gather_words(warp, &(struct operand){.row = (uint16_t)(FIRST_ARGUMENT + word)}, lane, &value, sizeof value);
    return value;
}

static void give_result(struct warp *warp, unsigned lane, uint64_t value)
{
    scatter_words(warp, &(struct operand){.row = FIRST_ARGUMENT}, lane, &value, sizeof value);
}

/* A copy to free(), or NULL after a fault. */
static char *read_string(struct warp *warp, unsigned lane, uint64_t address, size_t longest)
{
    ARRAY(char) text = {0};
    for (const uint8_t *byte;;) {
        byte = text.count < longest ? sass_generic_bytes(warp, lane, address + text.count, 1) : (const uint8_t *)"";
        if (!byte || !array_push(&text, (char)*byte))
            return sass_fault(warp, lane, "out of memory"), free(text.items), NULL;
        if (!*byte)
            return text.items;
    }
}

struct printing {
    struct warp *warp;
    unsigned lane;
    uint64_t next_argument;
    uint32_t arguments;
    FILE *out;
};

/* Arguments lie in a buffer, each aligned to its size. */
static uint64_t next_argument(struct printing *printing, uint64_t bytes)
{
    uint64_t value = 0, address = divide_up(printing->next_argument, bytes) * bytes;
    const uint8_t *cell = sass_generic_bytes(printing->warp, printing->lane, address, bytes);
    if (cell)
        memcpy(&value, cell, bytes);
    printing->next_argument = address + bytes;
    printing->arguments++;
    return value;
}

static int take_width(struct printing *printing, const char **format)
{
    char *end;
    long width = **format == '*' ? (int32_t)next_argument(printing, 4) : strtol(*format, &end, 10);
    *format += **format == '*' ? 1 : strspn(*format, "0123456789");
    return (int)(width > WIDEST_FIELD ? WIDEST_FIELD : width < -WIDEST_FIELD ? -WIDEST_FIELD : width);
}

/* Prints the conversion that follows a "%", and returns the rest of the format. */
static const char *print_conversion(struct printing *printing, const char *start)
{
    const char *at = start + strspn(start, "-+ #0");
    int flags = (int)min_u64((uint64_t)(at - start), 8), width = take_width(printing, &at);
    int precision = *at == '.' ? (at++, take_width(printing, &at)) : -1;
    unsigned bits = *at == 'h' ? (at[1] == 'h' ? 8 : 16) : strspn(at, "lzjt") ? 64 : 32;
    at += strspn(at, "hlzjtL");
    char host[32];
    bool integer = *at && strchr("diuoxX", *at);
    snprintf(host, sizeof host, "%%%.*s*.*%s%c", flags, start, integer ? "ll" : "", *at);
    if (integer) {
        fprintf(printing->out, host, width, precision,
                (long long)extend(next_argument(printing, bits == 64 ? 8 : 4), bits, strchr("di", *at)));
    } else if (*at && strchr("fFeEgGaA", *at)) {
        fprintf(printing->out, host, width, precision,
                (union {
                    uint64_t u;
                    double f;
                }){next_argument(printing, 8)}
                    .f);
    } else if (*at == 'c') {
        fprintf(printing->out, host, width, precision, (int)next_argument(printing, 4));
    } else if (*at == 'p') {
        fprintf(printing->out, host, width, precision,
                (union {
                    uint64_t u;
                    void *p;
                }){next_argument(printing, 8)}
                    .p);
    } else if (*at == 's') {
        uint64_t address = next_argument(printing, 8);
        char *text = address ? read_string(printing->warp, printing->lane, address,
                                           precision < 0 ? LONGEST_STRING : (size_t)precision)
                             : NULL;
        fprintf(printing->out, host, width, precision, text ? text : "(null)");
        free(text);
    } else {
        fputc('%', printing->out);
        return start + (*start == '%');
    }
    return at + 1;
}

static void call_printf(struct warp *warp, unsigned lane)
{
    const struct sass_device *device = warp->machine->device;
    char *format = read_string(warp, lane, argument(warp, lane, 0), LONGEST_STRING), *text = NULL;
    size_t length = 0;
    struct printing printing = {warp, lane, argument(warp, lane, 2), 0, open_memstream(&text, &length)};
    for (const char *at = format; at && printing.out && *at;)
        if (*at == '%' && printing.arguments < MOST_PRINTED_ARGUMENTS)
            at = print_conversion(&printing, at + 1);
        else
            fputc(*at++, printing.out);
    if (!printing.out || fclose(printing.out))
        sass_fault(warp, lane, "out of memory");
    if (!warp->machine->failed && device->print)
        device->print(device->context, text, length);
    give_result(warp, lane, printing.arguments);
    free(text);
    free(format);
}

static void call_assert_fail(struct warp *warp, unsigned lane)
{
    char *condition = read_string(warp, lane, argument(warp, lane, 0), LONGEST_STRING);
    char *file = read_string(warp, lane, argument(warp, lane, 2), LONGEST_STRING);
    if (condition && file)
        sass_fault(warp, lane, "assertion `%.200s` of %s:%u failed", condition, file,
                   (uint32_t)argument(warp, lane, 4));
    free(condition);
    free(file);
}

static void call_malloc(struct warp *warp, unsigned lane)
{
    const struct sass_device *device = warp->machine->device;
    give_result(warp, lane, device->allocate ? device->allocate(device->context, argument(warp, lane, 0)) : 0);
}

/* No warp may go on reading the freed memory, through a cached allocation or a watch. */
static void call_free(struct warp *warp, unsigned lane)
{
    struct machine *machine = warp->machine;
    if (machine->device->release && argument(warp, lane, 0))
        machine->device->release(machine->device->context, argument(warp, lane, 0));
    memset(machine->allocations, 0, sizeof machine->allocations);
    machine->frees++;
}

bool sass_system_call(struct warp *warp, uint64_t address, uint32_t lanes)
{
    static const struct {
        const char *name;
        void (*call)(struct warp *warp, unsigned lane);
    } calls[] = {
        {"vprintf", call_printf}, {"__assertfail", call_assert_fail}, {"malloc", call_malloc}, {"free", call_free}};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (address == sass_system_call_address(calls[i].name)) {
            FOR_EACH_BIT (lane, lanes)
                if (!warp->machine->failed)
                    calls[i].call(warp, (unsigned)lane);
            return true;
        }
    const struct intern_table *declared = &warp->machine->program->declared;
    for (size_t i = 0; i < declared->keys.count; i++)
        if (address == sass_system_call_address(declared->keys.items[i].bytes))
            return sass_fault(warp, lowest_bit(lanes), "the interpreter lacks the call %s",
                              declared->keys.items[i].bytes),
                   true;
    return false;
}
