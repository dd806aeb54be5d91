/* Writes energy files. */
#include "base/error.h"
#include "base/escape.h"
#include "power/energies.h"
#include <stdlib.h>

enum { DIGITS = 15 }; /* all that a decimal number keeps on its way through a double */

const char *energy_unit(const struct energy *energy)
{
    return energy->kind == ENERGY_EVENT ? "pJ" : energy->kind == ENERGY_UNIT_POWER ? "W" : "W/chip";
}

double energy_in_unit(const struct energy *energy)
{
    return energy->kind == ENERGY_EVENT ? energy->value * 1e12 : energy->value;
}

static void write_setting(FILE *stream, const char *name, const char *text)
{
    if (!*text)
        return;
    fprintf(stream, "%s,", name);
    escape_csv(stream, text);
    fputc('\n', stream);
}

static void write_number_setting(FILE *stream, const char *name, double value)
{
    char text[REAL_TEXT_BYTES] = "";
    if (value > 0)
        format_real(text, value, DIGITS);
    write_setting(stream, name, text);
}

static void write_energy(FILE *stream, const struct energies *energies, const struct energy *energy)
{
    char value[REAL_TEXT_BYTES], exponent[REAL_TEXT_BYTES];
    char size_exponent[REAL_TEXT_BYTES] = "", data_share[REAL_TEXT_BYTES] = "";
    format_real(value, energy_in_unit(energy), DIGITS);
    format_real(exponent, energy->voltage_exponent, DIGITS);
    if (energy->size_exponent > 0)
        format_real(size_exponent, energy->size_exponent, DIGITS);
    if (energy->data_share > 0)
        format_real(data_share, energy->data_share, DIGITS);
    escape_csv(stream, energies->components[energy->component].name);
    fputc(',', stream);
    escape_csv(stream, energies->components[energy->component].group);
    fprintf(stream, ",%s,%s,%s,%s,", input_name(energy->input), value, energy_unit(energy), exponent);
    fprintf(stream, "%s,%s,%s,", *size_exponent ? size_name(energy->grows_with) : "", size_exponent, data_share);
}

void energies_write_settings(const struct energies *energies, FILE *stream)
{
    write_number_setting(stream, "format", ENERGIES_FORMAT);
    write_setting(stream, "description", energies->description);
    write_setting(stream, "standing", standing_name(energies->standing));
    write_setting(stream, "measured_error", energies->measured_error);
    write_setting(stream, "model", energies->model);
    write_number_setting(stream, "clock_mhz", energies->clock_mhz);
    write_number_setting(stream, "voltage", energies->voltage);
    for (enum size size = 0; size < SIZE_COUNT; size++)
        write_number_setting(stream, size_name(size), energies->sizes.at[size]);
    write_number_setting(stream, "area_mm2", energies->area_mm2);
}

void energies_write(const struct energies *energies, const char *const *notes, FILE *stream)
{
    energies_write_settings(energies, stream);
    fputs("\ncomponent,group,counter,value,unit,voltage_exponent,grows_with,size_exponent,data_share,note\n", stream);
    for (uint32_t i = 0; i < energies->count; i++) {
        write_energy(stream, energies, &energies->items[i]);
        if (notes)
            escape_csv(stream, notes[i]);
        fputc('\n', stream);
    }
}

char *energies_text(const struct energies *energies, ww_error *error)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        energies_write(energies, NULL, stream);
    if (stream && fclose(stream) == 0)
        return text;
    free(text);
    return fail_memory(error), NULL;
}
