/* Reads energy files. */
#include "power/energies.h"

#include "base/asset.h"
#include "base/decimal.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "base/table.h"
#include "base/text.h"
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MOST_EXTENDS = 8, LIMIT_MIB = 16, MOST_VALUE = 1000000, MOST_EXPONENT = 10 };

enum column { COMPONENT, COUNTER, VALUE, UNIT, GROUP, EXPONENT, GROWS_WITH, SIZE_EXPONENT, DATA_SHARE, COLUMN_COUNT };
enum { REQUIRED_COLUMNS = GROUP };
static const char *const column_names[] = {"component",        "counter",    "value",         "unit",       "group",
                                           "voltage_exponent", "grows_with", "size_exponent", "data_share", NULL};

static const struct unit {
    const char *name;
    enum energy_kind kind;
    double size;
} units[] = {
    {"J", ENERGY_EVENT, 1},
    {"uJ", ENERGY_EVENT, 1e-6},
    {"nJ", ENERGY_EVENT, 1e-9},
    {"pJ", ENERGY_EVENT, 1e-12},
    {"fJ", ENERGY_EVENT, 1e-15},
    {"W", ENERGY_UNIT_POWER, 1},
    {"mW", ENERGY_UNIT_POWER, 1e-3},
    {"uW", ENERGY_UNIT_POWER, 1e-6},
    {"W/chip", ENERGY_CHIP_POWER, 1},
    {"mW/chip", ENERGY_CHIP_POWER, 1e-3},
    {"uW/chip", ENERGY_CHIP_POWER, 1e-6},
};

struct reader {
    struct energies *energies;
    struct table table;
    size_t columns[COLUMN_COUNT], row;
    bool is_own[MOST_ENERGIES]; /* set by this file, not by one that it extends */
    ww_error *error;
};

#define fail_in(reader, column, ...) \
    fail_cell(&(reader)->table, (reader)->row, (reader)->columns[column], (reader)->error, __VA_ARGS__)

static bool load(struct energies *energies, const char *name_or_path, unsigned depth, ww_error *error);

const char *standing_name(enum standing standing)
{
    return (const char *const[]){"uncalibrated", "extrapolated", "validated"}[standing];
}

struct energy *energies_find(struct energies *energies, uint32_t component, unsigned input, bool is_event)
{
    for (struct energy *energy = energies->items; energy < energies->items + energies->count; energy++)
        if (energy->component == component && energy->input == input && (energy->kind == ENERGY_EVENT) == is_event)
            return energy;
    return NULL;
}

static const struct asset *built_in(const char *name)
{
    return asset_find("models/energies/%s.csv", name);
}

/* The settings above the header */

/* A file's base is a built-in set, or a file beside it. Whatever the base was measured on, this file was not. */
static bool load_base(struct reader *reader, const char *base, unsigned depth)
{
    const char *path = reader->table.path, *slash = strrchr(path, '/');
    if (depth == MOST_EXTENDS)
        return fail_at(reader->error, path, 0, "'extends' goes more than %d files deep, or in a circle", MOST_EXTENDS);
    char beside[PATH_MAX];
    const int folder_length = slash && *base != '/' && !built_in(base) ? (int)(slash + 1 - path) : 0;
    snprintf(beside, sizeof beside, "%.*s%s", folder_length, path, base);
    struct energies *energies = reader->energies;
    if (!load(energies, beside, depth + 1, reader->error))
        return false;
    if (energies->standing == STANDING_VALIDATED)
        energies->standing = STANDING_EXTRAPOLATED;
    *energies->description = *energies->measured_error = *energies->model = '\0';
    energies->clock_mhz = 0;
    return true;
}

static bool read_number_setting(struct reader *reader, const char *name, double least, double most, double *value)
{
    const char *text = table_note(&reader->table, name);
    for (const char *mark = reader->table.decimal_mark == ',' ? ",." : ".,"; text && *mark; mark++)
        if (decimal_parse(text, *mark, value) && *value >= least && *value <= most)
            return true;
    return !text || fail_at(reader->error, reader->table.path, 0, "the row '%s' needs a number from %g to %g, not '%s'",
                            name, least, most, text);
}

static bool read_standing(struct reader *reader)
{
    const char *text = table_note(&reader->table, "standing");
    for (enum standing standing = 0; text && standing < STANDING_COUNT; standing++)
        if (table_names_match(text, standing_name(standing)))
            return reader->energies->standing = standing, true;
    return !text || fail_at(reader->error, reader->table.path, 0,
                            "the standing '%s' is not validated, extrapolated or uncalibrated", text);
}

/* Inherited values are stated anew at the sizes that this file gives. */
static bool read_sizes(struct reader *reader)
{
    struct sizes sizes = reader->energies->sizes;
    for (enum size size = 0; size < SIZE_COUNT; size++)
        if (!read_number_setting(reader, size_name(size), 1, 1e7, &sizes.at[size]))
            return false;
    energies_resize(reader->energies, &sizes);
    if (!read_number_setting(reader, "area_mm2", 1e-3, 1e6, &reader->energies->area_mm2))
        return false;
    for (enum size size = 0; size < SIZE_COUNT && reader->energies->area_mm2 > 0; size++)
        if (sizes.at[size] == 0 && size != SIZE_L3_KIB)
            return fail_at(reader->error, reader->table.path, 0,
                           "an area needs the sizes of its chip; add a row '%s' above the header", size_name(size));
    return true;
}

static bool read_settings(struct reader *reader, unsigned depth)
{
    const struct table *table = &reader->table;
    struct energies *energies = reader->energies;
    double format = 0;
    if (!read_number_setting(reader, "format", 1, INT_MAX, &format))
        return false;
    if (format == 0)
        return fail_at(reader->error, table->path, 1, "an energy file needs the row 'format,2' above its header");
    if (format != 1 && format != ENERGIES_FORMAT)
        return fail_at(reader->error, table->path, 0, "this is format %g, and this program reads formats 1 and %d",
                       format, ENERGIES_FORMAT);

    const char *text = table_note(table, "extends");
    if (text && *text && !load_base(reader, text, depth))
        return false;
    if ((text = table_note(table, "description")))
        snprintf(energies->description, sizeof energies->description, "%s", text);
    if ((text = table_note(table, "measured_error")))
        snprintf(energies->measured_error, sizeof energies->measured_error, "%s", text);
    if ((text = table_note(table, "model")))
        snprintf(energies->model, sizeof energies->model, "%s", text);
    if (!read_standing(reader) || !read_sizes(reader) ||
        !read_number_setting(reader, "voltage", 0.1, 5, &energies->voltage) ||
        !read_number_setting(reader, "clock_mhz", 1, 1e5, &energies->clock_mhz))
        return false;
    return energies->voltage > 0 || fail_at(reader->error, table->path, 1,
                                            "add a row such as 'voltage,1.0' above the header: the core voltage at "
                                            "which these energies hold");
}

/* The rows */

static const char *cell(const struct reader *reader, enum column column)
{
    return table_text(&reader->table, reader->row, reader->columns[column]);
}

static bool read_amount(struct reader *reader, enum column column, int most, double *value)
{
    return table_amount(&reader->table, reader->row, reader->columns[column], value, reader->error) &&
           (*value <= most || fail_in(reader, column, "%s is more than %d", cell(reader, column), most));
}

static bool read_input(struct reader *reader, uint32_t *input)
{
    struct spelling spelling = {.typed = cell(reader, COUNTER)};
    if ((*input = input_named(spelling.typed)) != INPUT_NONE)
        return true;
    if (!*spelling.typed)
        return fail_in(reader, COUNTER, "the counter is missing; a constant power is on sm_cycles, in W/chip");
    for (unsigned other = 0; other < INPUT_COUNT; other++)
        spelling_consider(&spelling, input_name(other));
    return fail_in(reader, COUNTER, "there is no counter '%.100s'; the nearest is '%s'", spelling.typed,
                   spelling.nearest);
}

/* Leaves the name as it is if the cell is empty. */
static bool read_name(struct reader *reader, enum column column, char name[ENERGY_NAME_BYTES])
{
    const char *text = cell(reader, column);
    if (strlen(text) >= ENERGY_NAME_BYTES || ispunct((unsigned char)*text) || strpbrk(text, "\t\r\n"))
        return fail_in(reader, column, "a name is one line of under %d bytes, and starts with a letter or a digit",
                       ENERGY_NAME_BYTES);
    if (*text && !table_names_match(name, text))
        snprintf(name, ENERGY_NAME_BYTES, "%s", text);
    return true;
}

static bool read_component(struct reader *reader, uint32_t *index)
{
    struct energies *energies = reader->energies;
    const char *name = cell(reader, COMPONENT);
    if (!*name)
        return fail_in(reader, COMPONENT, "the component is missing");
    *index = 0;
    while (*index < energies->component_count && !table_names_match(energies->components[*index].name, name))
        ++*index;
    if (*index == MOST_COMPONENTS)
        return fail_in(reader, COMPONENT, "there are more than %d components", MOST_COMPONENTS);
    struct component *component = &energies->components[*index];
    if (*index == energies->component_count) {
        *component = (struct component){.group = "other"};
        energies->component_count++;
    }
    return read_name(reader, COMPONENT, component->name) && read_name(reader, GROUP, component->group);
}

static bool read_grows_with(struct reader *reader, struct energy *energy)
{
    const char *name = cell(reader, GROWS_WITH);
    struct spelling spelling = {.typed = name};
    for (enum size size = 0; size < SIZE_COUNT; size++) {
        spelling_consider(&spelling, size_name(size));
        if (table_names_match(name, size_name(size))) {
            energy->grows_with = size;
            energy->size_exponent = 1;
            return true;
        }
    }
    return fail_in(reader, GROWS_WITH, "there is no size '%.100s'; the nearest is '%s'", name, spelling.nearest);
}

/* What the value follows. An empty cell leaves that as it is. */
static bool read_scaling(struct reader *reader, struct energy *energy)
{
    if (*cell(reader, SIZE_EXPONENT) && !*cell(reader, GROWS_WITH) && energy->size_exponent == 0)
        return fail_in(reader, SIZE_EXPONENT, "say in the column 'grows_with' which size this is the exponent of");
    if ((*cell(reader, EXPONENT) && !read_amount(reader, EXPONENT, MOST_EXPONENT, &energy->voltage_exponent)) ||
        (*cell(reader, GROWS_WITH) && !read_grows_with(reader, energy)) ||
        (*cell(reader, SIZE_EXPONENT) && !read_amount(reader, SIZE_EXPONENT, MOST_EXPONENT, &energy->size_exponent)) ||
        (*cell(reader, DATA_SHARE) && !read_amount(reader, DATA_SHARE, 1, &energy->data_share)))
        return false;
    return energy->size_exponent == 0 || reader->energies->sizes.at[energy->grows_with] > 0 ||
           fail_in(reader, GROWS_WITH, "add a row '%s' above the header: the size at which this value holds",
                   size_name(energy->grows_with));
}

/* Adds an energy, or replaces the value of an inherited one. */
static bool read_energy(struct reader *reader, const struct unit *unit, double value)
{
    struct energies *energies = reader->energies;
    const bool is_event = unit->kind == ENERGY_EVENT;
    struct energy energy = {.voltage_exponent = is_event ? 2 : 1};
    if (!read_component(reader, &energy.component) || !read_input(reader, &energy.input))
        return false;
    struct energy *place = energies_find(energies, energy.component, energy.input, is_event);
    if (place)
        energy = *place;
    energy.kind = unit->kind;
    energy.value = value * unit->size;
    if (!read_scaling(reader, &energy))
        return false;

    if (place && reader->is_own[place - energies->items])
        return fail_in(reader, COUNTER, "an earlier row charges %s for %s too; keep one", cell(reader, COMPONENT),
                       input_name(energy.input));
    if (!place && energies->count == MOST_ENERGIES)
        return fail_in(reader, COUNTER, "there are more than %d energies", MOST_ENERGIES);
    if (!place)
        place = &energies->items[energies->count++];
    *place = energy;
    reader->is_own[place - energies->items] = true;
    return true;
}

static bool matches_if_given(const struct reader *reader, enum column column, const char *name)
{
    return !*cell(reader, column) || table_names_match(cell(reader, column), name);
}

static bool scale_matching(struct reader *reader, double factor)
{
    struct energies *energies = reader->energies;
    bool matched = false;
    for (struct energy *energy = energies->items; energy < energies->items + energies->count; energy++) {
        const struct component *component = &energies->components[energy->component];
        if (matches_if_given(reader, COMPONENT, component->name) && matches_if_given(reader, GROUP, component->group) &&
            matches_if_given(reader, COUNTER, input_name(energy->input))) {
            energy->value *= factor;
            matched = true;
            if (energy_in_unit(energy) > MOST_VALUE)
                return fail_in(reader, VALUE, "this takes %s past %d %s", component->name, MOST_VALUE,
                               energy_unit(energy));
        }
    }
    return matched || fail_in(reader, UNIT, "no earlier energy has this row's component, group and counter");
}

static bool read_row(struct reader *reader)
{
    double value;
    if (!read_amount(reader, VALUE, MOST_VALUE, &value))
        return false;
    const char *name = cell(reader, UNIT);
    if (table_names_match(name, "times"))
        return scale_matching(reader, value);
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++)
        if (table_names_match(name, unit->name)) {
            const struct energy energy = {.kind = unit->kind, .value = value * unit->size};
            return energy_in_unit(&energy) <= MOST_VALUE
                       ? read_energy(reader, unit, value)
                       : fail_in(reader, VALUE, "this is more than %d %s; check the unit", MOST_VALUE,
                                 energy_unit(&energy));
        }
    return fail_in(reader, UNIT, "'%.100s' is not J, uJ, nJ, pJ or fJ; W, mW or uW, alone or with /chip; or times",
                   name);
}

static bool read_rows(struct reader *reader)
{
    const struct table *table = &reader->table;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        reader->columns[column] = table_column(table, column_names[column]);
        if (((int)column < REQUIRED_COLUMNS || reader->columns[column] != TABLE_NO_COLUMN) &&
            !table_require(table, column_names[column], &reader->columns[column], reader->error))
            return false;
    }
    for (reader->row = 0; reader->row < table->row_count; reader->row++)
        if (!read_row(reader))
            return false;
    return reader->energies->count || fail_at(reader->error, table->path, 0, "there is no energy below the header");
}

/* Whole files */

static bool parse(struct energies *energies, const char *name, const char *text, unsigned depth, ww_error *error)
{
    struct reader reader = {.energies = energies, .error = error};
    memset(energies, 0, sizeof *energies);
    if (!table_parse(&reader.table, name, text, column_names, error))
        return false;
    const bool parsed = read_settings(&reader, depth) && read_rows(&reader);
    table_free(&reader.table);
    snprintf(energies->name, sizeof energies->name, "%s", name);
    return parsed;
}

static bool load(struct energies *energies, const char *name_or_path, unsigned depth, ww_error *error)
{
    const struct asset *asset = built_in(name_or_path);
    if (asset)
        return parse(energies, name_or_path, asset->text, depth, error);
    if (!strpbrk(name_or_path, "/.") && access(name_or_path, F_OK) != 0)
        return fail(error, "'%.200s' is neither built-in energies nor a file; 'warpwatt power --list' names the former",
                    name_or_path);
    char *text = text_read(name_or_path, LIMIT_MIB, error);
    const bool parsed = text && parse(energies, name_or_path, text, depth, error);
    free(text);
    return parsed;
}

bool energies_parse(struct energies *energies, const char *name, const char *text, ww_error *error)
{
    return parse(energies, name, text, 0, error);
}

bool energies_load(struct energies *energies, const char *name_or_path, ww_error *error)
{
    return load(energies, name_or_path, 0, error);
}
