/* A set of energies: what each count of each input costs, and which component is charged. */
#ifndef POWER_ENERGIES_H
#define POWER_ENERGIES_H

#include "power/activity.h"
#include "power/sizes.h"

enum { ENERGIES_FORMAT = 2, MOST_COMPONENTS = 128, MOST_ENERGIES = 512, ENERGY_NAME_BYTES = 64 };

enum standing { STANDING_UNCALIBRATED, STANDING_EXTRAPOLATED, STANDING_VALIDATED, STANDING_COUNT };

enum energy_kind {
    ENERGY_EVENT,      /* joules for each count; the only dynamic kind */
    ENERGY_UNIT_POWER, /* watts, while the input gains one in each cycle */
    ENERGY_CHIP_POWER, /* watts, while the input gains one for every SM in each cycle */
};

struct component {
    char name[ENERGY_NAME_BYTES], group[ENERGY_NAME_BYTES];
};

struct energy {
    uint32_t component, input;
    enum energy_kind kind;
    double value;
    double voltage_exponent; /* the value grows with this power of the core voltage */
    enum size grows_with;
    double size_exponent; /* and with this power of that size; 0 if it follows none */
    double data_share;    /* the part of it that is in proportion to power.activity */
};

/* A plain value: copy it freely. */
struct energies {
    char name[1024]; /* the built-in name or the path */
    char description[256];
    char measured_error[256]; /* on programs that were left out of the fit, in words; or "" */
    enum standing standing;
    char model[ENERGY_NAME_BYTES]; /* the model for which the standing holds, or "" for any */
    double clock_mhz;              /* likewise, or 0 */
    double voltage;                /* at which the values hold */
    struct sizes sizes;            /* likewise; 0 for a size that no value follows */
    double area_mm2;               /* of a chip of those sizes, or 0 if it is unknown */
    uint32_t component_count, count;
    struct component components[MOST_COMPONENTS];
    struct energy items[MOST_ENERGIES];
};

/* Loads a built-in set or a file. */
bool energies_load(struct energies *energies, const char *name_or_path, ww_error *error);

/* Loads the text of an energy file, such as a run's record. `name` is for the set and for errors. */
bool energies_parse(struct energies *energies, const char *name, const char *text, ww_error *error);

/* Writes an energy file that stands alone, and loads as the same set. `notes`, if given, has one for each energy. */
void energies_write(const struct energies *energies, const char *const *notes, FILE *stream);

/* Only the rows above its header. */
void energies_write_settings(const struct energies *energies, FILE *stream);

/* That file as text, which the caller frees, or NULL. */
char *energies_text(const struct energies *energies, ww_error *error);

/* The energy that a component is charged for an input, as an event or as a power; or NULL. */
struct energy *energies_find(struct energies *energies, uint32_t component, unsigned input, bool is_event);

/* What an energy is multiplied by on a chip of other sizes than its set's. */
double energy_size_factor(const struct energies *energies, const struct energy *energy, const struct sizes *sizes);

/* States the same energies and area for a chip of other sizes. */
void energies_resize(struct energies *energies, const struct sizes *sizes);

/* The area of the model's chip, or 0 if the set gives none to start from. */
double energies_area_mm2(const struct energies *energies, const struct ww_model *model);

/* The unit in which files give an energy, and its value in that unit. */
const char *energy_unit(const struct energy *energy);
double energy_in_unit(const struct energy *energy);

/* "uncalibrated", "extrapolated" or "validated". */
const char *standing_name(enum standing standing);

#endif
