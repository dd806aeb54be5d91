/* Times warpwatt on generated traces. `make bench` runs it. */
#include "bench.h"

#include <err.h>
#include <string.h>

static const char usage[] = "usage: bench [--quick] [replay|peer|commands|sweep|views|trace]...";

static const struct part {
    const char *name;
    void (*run)(const struct settings *settings);
} parts[] = {{"replay", bench_replay},
             {"peer", bench_peer},
             {"commands", bench_commands},
             {"sweep", bench_sweep},
             {"views", bench_views},
             {"trace", bench_trace},
             {0}};

static const struct part *part_named(const char *name)
{
    for (const struct part *part = parts; part->name; part++)
        if (strcmp(part->name, name) == 0)
            return part;
    errx(2, usage);
}

int main(int argc, char **argv)
{
    const bool is_quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    const struct settings settings = {.largest = is_quick ? SMALL : LARGE, .repeats = is_quick ? 1 : 3};
    const int first = 1 + is_quick;
    for (const struct part *part = parts; first == argc && part->name; part++)
        part->run(&settings);
    for (int i = first; i < argc; i++)
        part_named(argv[i])->run(&settings);
    return 0;
}
