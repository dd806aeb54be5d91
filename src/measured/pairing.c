/* Rows and launches that answer to one name and shape are namesakes. Among namesakes, order decides. */
#include "measured/pairing.h"

#include "base/demangle.h"
#include "base/numbers.h"
#include "measured/names.h"

enum { MOST_CANDIDATES_LISTED = 8 };

/* The ways in which a row can be found. It answers only to as much of a name as the export gives, so that no overload
 * or other instance of a template takes it. */
enum lookup {
    BY_MANGLED_NAME,
    BY_SIGNATURE,
    BY_SIGNATURE_OF_MANGLED, /* for a trace whose names are demangled */
    BY_FUNCTION,
    BY_FUNCTION_OF_ANY, /* for a trace that gives only the function */
};

struct namesakes {
    ARRAY(uint32_t) rows; /* rising */
    size_t launches, paired;
    uint32_t last_number;
    bool numbers_fail; /* the launches' numbers are not those of rows among these */
};

struct index {
    const struct profile *profile;
    struct intern_table keys;
    ARRAY(struct namesakes) namesakes; /* by key */
    bool out_of_memory;
};

struct key {
    enum lookup lookup;
    const char *text; /* NULL for no key */
};

static const struct launch_shape any_shape;

static uint32_t number_of(struct index *index, struct key key, const struct launch_shape *shape, bool adds)
{
    byte_array bytes = {0};
    uint32_t number = INTERN_NONE;
    const bool made = bytes_append(&bytes, shape, sizeof *shape) &&
                      bytes_append(&bytes, &key.lookup, sizeof key.lookup) &&
                      bytes_append(&bytes, key.text, strlen(key.text));
    if (made)
        number =
            adds ? intern(&index->keys, bytes.items, bytes.count) : intern_find(&index->keys, bytes.items, bytes.count);
    index->out_of_memory |= !made || (adds && number == INTERN_NONE);
    array_free(&bytes);
    return number;
}

static void index_under(struct index *index, uint32_t row, struct key key, const struct launch_shape *shape)
{
    const uint32_t number = number_of(index, key, shape, true);
    index->out_of_memory |= number == INTERN_NONE || !array_extend(&index->namesakes, number + 1) ||
                            !array_push(&index->namesakes.items[number].rows, row);
}

static bool is_bare(const struct kernel_name *name)
{
    return strcmp(name->function, name->signature) == 0;
}

static void index_row(struct index *index, uint32_t row)
{
    const struct profiled_kernel *kernel = &index->profile->kernels.items[row];
    struct kernel_name name;
    index->out_of_memory |= !kernel_name_read(&name, kernel->name);
    if (!index->out_of_memory) {
        const struct key keys[] = {{BY_MANGLED_NAME, name.is_mangled ? kernel->name : NULL},
                                   {name.is_mangled  ? BY_SIGNATURE_OF_MANGLED
                                    : is_bare(&name) ? BY_FUNCTION
                                                     : BY_SIGNATURE,
                                    name.signature},
                                   {BY_FUNCTION_OF_ANY, name.function}};
        for (const struct key *key = keys + !keys->text; key < keys + COUNT_OF(keys); key++) {
            index_under(index, row, *key, &any_shape);
            if (kernel->shape.grid[0])
                index_under(index, row, *key, &kernel->shape);
        }
    }
    kernel_name_free(&name);
}

/* A table's row that names no kernel serves every kernel that has no row of its own. */
static uint32_t find_namesakes(struct index *index, const struct paired_launch *launch)
{
    struct kernel_name name;
    uint32_t number = INTERN_NONE;
    index->out_of_memory |= !kernel_name_read(&name, launch->name);
    if (!index->out_of_memory) {
        const struct key keys[] = {{BY_MANGLED_NAME, launch->name},
                                   {BY_SIGNATURE, name.signature},
                                   {BY_SIGNATURE_OF_MANGLED, name.is_mangled ? NULL : name.signature},
                                   {is_bare(&name) ? BY_FUNCTION_OF_ANY : BY_FUNCTION, name.function},
                                   {BY_FUNCTION, ""}};
        for (const struct key *key = keys; key < keys + COUNT_OF(keys) && number == INTERN_NONE; key++)
            if (key->text && (number = number_of(index, *key, &launch->shape, false)) == INTERN_NONE)
                number = number_of(index, *key, &any_shape, false);
    }
    kernel_name_free(&name);
    return number;
}

static int compare_rows(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void count_launch(struct namesakes *namesakes, const struct paired_launch *launch)
{
    const uint32_t row = launch->number - 1;
    namesakes->numbers_fail |= launch->number <= namesakes->last_number ||
                               !bsearch(&row, namesakes->rows.items, namesakes->rows.count, sizeof row, compare_rows);
    namesakes->last_number = launch->number;
    namesakes->launches++;
}

static void explain_absence(const struct profile *profile, const char *traced_name, ww_error *why)
{
    char list[MOST_CANDIDATES_LISTED * 72] = "";
    size_t listed = 0;
    for (size_t row = 0; row < profile->kernels.count && listed <= MOST_CANDIDATES_LISTED; row++) {
        char *name = demangle(profile->kernels.items[row].name, true), quoted[68];
        snprintf(quoted, sizeof quoted, "'%.64s'", name ? name : "");
        free(name);
        if (!strstr(list, quoted) && listed++ < MOST_CANDIDATES_LISTED)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "", quoted);
    }
    error_set(why, profile->path, 0, "has no row for kernel '%.200s'; it has %s%s", traced_name, list,
              listed > MOST_CANDIDATES_LISTED ? " and more" : "");
}

/* With more rows than launches, some launches were not traced or not chosen. Where those may have come first, only the
 * launch's number can tell its row. */
static void pair(const struct profile *profile, struct namesakes *namesakes, bool follows_a_gap,
                 struct paired_launch *launch, struct pairing *pairing)
{
    const size_t rows = namesakes->rows.count;
    const bool has_spare_rows = rows > namesakes->launches && !profile->is_summary;
    if (has_spare_rows && !namesakes->numbers_fail) {
        launch->row = &profile->kernels.items[launch->number - 1];
    } else if (has_spare_rows && follows_a_gap) {
        if (!pairing->unpaired++)
            error_set(&pairing->why, profile->path, 0,
                      "any of %zu rows could be that of launch %u, of '%.200s'; profile all of the program's launches, "
                      "or just those that are replayed",
                      rows, launch->number, launch->name);
        return;
    } else {
        launch->row = &profile->kernels.items[namesakes->rows.items[namesakes->paired++ % rows]];
        pairing->rows_reused |= namesakes->paired > rows && !profile->is_summary;
    }
    const struct launch_shape *shape = &launch->row->shape;
    pairing->shapes_differ |= shape->grid[0] && memcmp(shape, &launch->shape, sizeof *shape) != 0;
}

bool profile_pair(const struct profile *profile, struct paired_launch *launches, size_t count, struct pairing *pairing,
                  ww_error *error)
{
    *pairing = (struct pairing){0};
    uint32_t *found = calloc(count + 1, sizeof *found);
    struct index index = {.profile = profile, .out_of_memory = !found};
    for (uint32_t row = 0; row < profile->kernels.count && !index.out_of_memory; row++)
        index_row(&index, row);
    for (size_t i = 0; i < count && !index.out_of_memory; i++)
        if ((found[i] = find_namesakes(&index, &launches[i])) < index.namesakes.count)
            count_launch(&index.namesakes.items[found[i]], &launches[i]);
    for (size_t i = 0; i < count && !index.out_of_memory; i++) {
        launches[i].row = NULL;
        if (found[i] < index.namesakes.count)
            pair(profile, &index.namesakes.items[found[i]], launches[i].number > i + 1, &launches[i], pairing);
        else if (!pairing->unpaired++)
            explain_absence(profile, launches[i].name, &pairing->why);
    }
    for (size_t i = 0; i < index.namesakes.count; i++)
        array_free(&index.namesakes.items[i].rows);
    array_free(&index.namesakes);
    intern_free(&index.keys);
    free(found);
    return !index.out_of_memory || fail_memory(error);
}

void pairing_warn(const struct pairing *pairing, const char *path, const ww_listener *listener)
{
    if (pairing->rows_reused)
        notify_warning(listener, "%s has fewer launches of a kernel than were replayed, so some rows are used again",
                       path);
    if (pairing->shapes_differ)
        notify_warning(listener, "%s has a kernel only with another grid or block size than was replayed", path);
}
