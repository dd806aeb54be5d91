/* Matching traced kernels to an export's, whose names may be mangled, demangled in the profiler's own style, or cut
 * down to the function's name. */
#include "measured/names.h"

#include "base/demangle.h"
#include <ctype.h>
#include <string.h>

enum { MOST_CANDIDATES_LISTED = 8 };

enum precision { WHOLE_NAME, FUNCTION_NAME };

/* "void ns::add<float>(float*) [12]" becomes "ns::add<float>(float*)". */
static void keep_whole_name(char *name)
{
    char *end = name, *launch_number = strrchr(name, '[');
    if (launch_number && launch_number > name && launch_number[-1] == ' ' && isdigit((unsigned char)launch_number[1]))
        *launch_number = 0;
    for (const char *letter = strncmp(name, "void ", 5) == 0 ? name + 5 : name; *letter; letter++)
        if (*letter != ' ')
            *end++ = *letter;
    *end = 0;
}

/* And that becomes "add": the last word outside any brackets. */
static void keep_function_name(char *name)
{
    char *end = name;
    int depth = 0;
    for (const char *letter = name; *letter; letter++) {
        if (strchr("<([", *letter))
            depth++;
        else if (strchr(">)]", *letter))
            depth--;
        else if (!depth && *letter == ':')
            end = name;
        else if (!depth)
            *end++ = *letter;
    }
    *end = 0;
}

/* A key of the index, to be freed; or NULL. Its first letter is its precision. */
static char *key_of(const char *name, enum precision precision)
{
    char *plain = demangle(name, true), *key = NULL;
    if (!plain)
        return NULL;
    keep_whole_name(plain);
    if (precision == FUNCTION_NAME)
        keep_function_name(plain);
    if (asprintf(&key, "%d%s", precision, plain) < 0)
        key = NULL;
    free(plain);
    return key;
}

static bool index_as(struct profile *profile, uint32_t kernel, enum precision precision)
{
    char *key = key_of(profile->kernels.items[kernel].name, precision);
    const uint32_t id = key ? intern(&profile->names, key, strlen(key)) : INTERN_NONE;
    free(key);
    return id != INTERN_NONE && array_extend(&profile->namesakes, id + 1) &&
           array_push(&profile->namesakes.items[id].kernels, kernel);
}

bool profile_index(struct profile *profile, uint32_t kernel)
{
    const bool is_mangled =
        strncmp(profile->kernels.items[kernel].name, "_Z", 2) == 0; /* so it matches, or is another */
    return index_as(profile, kernel, WHOLE_NAME) && (is_mangled || index_as(profile, kernel, FUNCTION_NAME));
}

static bool fail_with_candidates(const struct profile *profile, const char *traced_name, ww_error *error)
{
    char list[MOST_CANDIDATES_LISTED * 72] = "";
    size_t distinct = 0;
    for (size_t id = 0; id < profile->namesakes.count; id++) {
        if (*profile->names.keys.items[id].bytes != '0' + WHOLE_NAME || distinct++ >= MOST_CANDIDATES_LISTED)
            continue;
        char *name = demangle(profile->kernels.items[profile->namesakes.items[id].kernels.items[0]].name, true);
        if (!name)
            return fail_memory(error);
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s'%.64s'", *list ? ", " : "", name);
        free(name);
    }
    return fail_at(error, profile->path, 0, "has no row for kernel '%.200s'; it has %s%s", traced_name, list,
                   distinct > MOST_CANDIDATES_LISTED ? " and more" : "");
}

const struct profiled_kernel *profile_take(struct profile *profile, const char *traced_name, ww_error *error)
{
    for (enum precision precision = WHOLE_NAME; precision <= FUNCTION_NAME; precision++) {
        char *key = key_of(traced_name, precision);
        if (!key)
            return fail_memory(error), NULL;
        const uint32_t id = intern_find(&profile->names, key, strlen(key));
        free(key);
        if (id == INTERN_NONE)
            continue;
        struct namesakes *namesakes = &profile->namesakes.items[id];
        profile->ran_out |= !profile->is_summary && namesakes->taken == namesakes->kernels.count;
        return &profile->kernels.items[namesakes->kernels.items[namesakes->taken++ % namesakes->kernels.count]];
    }
    return fail_with_candidates(profile, traced_name, error), NULL;
}
