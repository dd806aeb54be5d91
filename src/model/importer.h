/* Reading values out of Accel-Sim's options and putting them into a model. The first failure is kept, and turns the
 * later calls into no-ops, so that a translation reads as a plain list. */
#ifndef MODEL_IMPORTER_H
#define MODEL_IMPORTER_H

#include "model/accelsim_options.h"
#include "model/parameters.h"

/* Our latencies run from issue to dependent issue. Accel-Sim's leave out its fixed stages (operand collection,
 * write-back and the queues between them), which add these cycles to a dependent chain. */
enum { PIPELINE_STAGES = 5, L1_STAGES = 4, L2_STAGES = 12, CROSSBAR_STAGES = 4 };

struct importer {
    struct accelsim_options options;
    struct ww_model *model;
    const struct accelsim_option *latest; /* the last that was read, which errors name */
    const char *path;                     /* for errors that have no option */
    bool failed;
    ww_error *error;
};

/* The option's value. Where it is absent, `otherwise` stands in; if that is NULL, the option is required. */
const char *import_text(struct importer *importer, const char *name, const char *otherwise);

/* Field `index` of the value, whose fields are separated by any of , : ; @ = */
double import_field(struct importer *importer, const char *name, unsigned index, const char *otherwise);
char import_letter(struct importer *importer, const char *name, unsigned index, const char *otherwise);

static inline double import_number(struct importer *importer, const char *name, const char *otherwise)
{
    return import_field(importer, name, 0, otherwise);
}

/* The index of the field that is this word, or -1. */
int import_find_field(struct importer *importer, const char *name, const char *word);

bool import_has(struct importer *importer, const char *name);

/* A number is rounded where the parameter is whole. */
void import_put(struct importer *importer, enum parameter_id id, double value);
void import_put_text(struct importer *importer, enum parameter_id id, const char *value);

/* For a figure that makes no difference past the end of the parameter's range, such as the length of a vast queue. */
void import_put_nearest(struct importer *importer, enum parameter_id id, double value);

/* For translations, which call their importer `in`. */
#define PUT(key, value) import_put(in, PARAMETER_##key, value)
#define PUT_TEXT(key, value) import_put_text(in, PARAMETER_##key, value)
#define NUMBER(name, otherwise) import_number(in, name, otherwise)
#define PUT_NEAREST(key, value) import_put_nearest(in, PARAMETER_##key, value)

PRINTF_LIKE(2) void import_fail(struct importer *importer, const char *format, ...);

/* Adds to model.caveat something that the configuration has and the model lacks. */
void import_lacks(struct importer *importer, const char *what);

/* Caches, the crossbar and DRAM. */
void import_memory(struct importer *in);

/* After the translations: refuses an unread option that would change results, or makes it a caveat. */
void import_check_unread(struct importer *in);

/* Warns of the caveat, of what belongs to a command, and in one line of the options that change no result. */
void import_report_unread(const struct importer *in, const ww_listener *listener);

#endif
