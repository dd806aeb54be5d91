/* warpwatt model */
#include "cli/command.h"

#include "base/file.h"
#include "model/catalog.h"
#include <limits.h>
#include <string.h>
#include <warpwatt/model.h>
#include <warpwatt/power.h>

static bool list(struct call *call, bool keys, ww_error *error)
{
    if (call->operands.count > 1)
        usage_error(call->command, "%s takes no operand", call->operands.items[0]);
    ww_output output;
    if (!call_output(call, &output, error))
        return false;
    if (!keys || !option_given(call, "markdown"))
        return keys ? ww_model_keys(&output, error) : ww_model_list(&output, error);
    model_write_manual(output.stream);
    return true;
}

static ww_model *open_to_show(const struct call *call, ww_error *error)
{
    if (call->operands.count != 2)
        usage_error(call->command, "show takes one MODEL");
    return ww_model_open_with(call->operands.items[1], option_plugins(call), error);
}

static int stem_length(const char *path, const char *suffix)
{
    const size_t length = strlen(path), suffix_length = strlen(suffix);
    return (int)(length >= suffix_length && strcasecmp(path + length - suffix_length, suffix) == 0
                     ? length - suffix_length
                     : length);
}

/* The energies go in a file beside the model's, which names it. They hold at one voltage, whatever the clock. */
static bool import_energies(ww_model *model, const char *xml_path, const char *model_path, ww_error *error)
{
    char path[PATH_MAX], setting[PATH_MAX + 32];
    snprintf(path, sizeof path, "%.*s-energies.csv", stem_length(model_path, ".ini"), model_path);
    snprintf(setting, sizeof setting, "power.energies=%s", basename(path));
    struct output_file *file = output_file_create(path, error);
    if (file && ww_energies_import(xml_path, output_file_stream(file), error) &&
        ww_model_set(model, (const char *[]){setting, "power.curve="}, 2, error))
        return output_file_keep(file, error);
    output_file_discard(file);
    return false;
}

static ww_model *open_to_import(const struct call *call, ww_error *error)
{
    const char *const *paths = call->operands.items + 1, *last = call->operands.items[call->operands.count - 1];
    const char *xml_path = last[stem_length(last, ".xml")] ? last : NULL, *model_path = option_text(call, "output");
    const size_t config_count = call->operands.count - 1 - (xml_path != NULL);
    if (config_count < 1 || config_count > 2)
        usage_error(call->command,
                    "import takes GPGPUSIM.CONFIG, then TRACE.CONFIG and an AccelWattch .xml file if there are any");
    if (xml_path && !model_path)
        usage_error(call->command,
                    "with an XML file, import needs -o FILE, since it writes the energies beside the model");

    ww_model *model = ww_model_import(paths[0], config_count == 2 ? paths[1] : NULL, terminal_listener(), error);
    if (!model || !xml_path || import_energies(model, xml_path, model_path, error))
        return model;
    ww_model_free(model);
    return NULL;
}

static bool model(struct call *call, ww_error *error)
{
    const char *action = call->operands.items[0];
    if (strcmp(action, "list") == 0 || strcmp(action, "keys") == 0)
        return list(call, strcmp(action, "keys") == 0, error);

    ww_model *opened = strcmp(action, "show") == 0 ? open_to_show(call, error) : open_to_import(call, error);
    const struct words settings = option_values(call, "set");
    ww_output output;
    const bool written =
        opened && ww_model_set(opened, settings.items, settings.count, error) && call_output(call, &output, error);
    if (written)
        ww_model_write(opened, output.stream);
    ww_model_free(opened);
    return written;
}

const struct command model_command = {
    .name = "model",
    .summary = "List, show or import machine descriptions",
    .operands = "list | keys | show MODEL | import GPGPUSIM.CONFIG [TRACE.CONFIG] [XML]",
    .least_operands = 1,
    .most_operands = 4,
    .first_words = "list|keys|show|import",
    .description =
        "list gives the built-in models, and what each has been checked against.\n"
        "keys gives every key of a model file, with its default, range and meaning.\n"
        "show prints a whole model as a file, below its peak rates and total sizes.\n"
        "import makes a model of an Accel-Sim configuration, and refuses a setting that the model cannot have. "
        "The coefficients of an AccelWattch XML file go to NAME-energies.csv, beside -o NAME.ini.",
    .examples = "warpwatt model list\n"
                "warpwatt model show a100 --set gpu.sms=54\n"
                "warpwatt model import gpgpusim.config trace.config -o mine.ini",
    .options = (const struct command_option[]){OPTION_SET,
                                               OPTION_PLUGIN,
                                               OPTION_FORMAT,
                                               {.name = "markdown", .help = "Print the keys as a page of the manual"},
                                               OPTION_OUTPUT,
                                               {0}},
    .run = model,
};
