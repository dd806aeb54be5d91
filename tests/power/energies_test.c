#include "power/support.h"
#include "power/xml_import.h"

static struct energies energies, other;
static ww_error error;

static void parse(const char *text)
{
    cr_assert(energies_parse(&energies, "e.csv", text, &error), "%s", error.message);
}

static void assert_refused(const char *text, const char *message)
{
    cr_assert_not(energies_parse(&energies, "e.csv", text, &error));
    assert_contains(error.message, message);
}

Test(energies, units_give_the_kind_the_size_and_the_usual_exponent)
{
    parse(ENERGY_FILE "a,,int_lanes,2,nJ\nb,,sm_cycles,30,uW\nb,,idle_sm_cycles,5,mW/chip\n");
    cr_assert_eq(energies.component_count, 2);
    cr_assert_eq(energies.standing, STANDING_UNCALIBRATED);
    assert_near(energies.items[0].value, 2e-9, 1e-12);
    assert_near(energies.items[0].voltage_exponent, 2, 0);
    cr_assert_eq(energies.items[1].kind, ENERGY_UNIT_POWER);
    assert_near(energies.items[1].voltage_exponent, 1, 0);
    cr_assert_eq(energies.items[2].kind, ENERGY_CHIP_POWER);
    assert_near(energies.items[2].value, 5e-3, 1e-12);
}

Test(energies, a_file_saved_by_a_german_spreadsheet_reads_the_same)
{
    parse("\xEF\xBB\xBF"
          "Format;1;;\r\nVoltage;0,9;;\r\n;;;\r\nComponent;Counter;Value;Unit\r\nalu;INT_LANES;4,5;PJ\r\n");
    assert_near(energies.voltage, 0.9, 0);
    assert_near(energy_value(&energies, "alu", "int_lanes"), 4.5, 1e-12);
}

Test(energies, a_file_replaces_scales_and_adds_to_its_base)
{
    scratch_file("base.csv",
                 "standing,validated\n" ENERGY_FILE "a,x,int_lanes,1,pJ,3\nb,y,fp_lanes,2,pJ\nc,y,dp_lanes,4,pJ\n");
    const char *path = scratch_file("mine.csv", "format,1\nextends,base.csv\n" ENERGY_HEADER
                                                "a,,int_lanes,7,pJ\n,y,,0.5,times\nd,z,blocks,1,nJ\n");
    cr_assert(energies_load(&energies, path, &error), "%s", error.message);
    cr_assert_eq(energies.count, 4);
    assert_near(energy_value(&energies, "a", "int_lanes"), 7, 1e-12);
    assert_near(energies.items[0].voltage_exponent, 3, 0);
    assert_near(energy_value(&energies, "c", "dp_lanes"), 2, 1e-12);
    cr_assert_eq(energies.standing, STANDING_EXTRAPOLATED);
}

Test(energies, a_file_that_extends_itself_is_refused)
{
    cr_assert_not(energies_load(&energies, scratch_file("a.csv", "extends,a.csv\n" ENERGY_FILE), &error));
    assert_contains(error.message, "in a circle");
}

Test(energies, what_is_written_reads_back)
{
    cr_assert(energies_load(&other, "accelwattch-hybrid", &error));
    char *text = energies_text(&other, &error);
    parse(text);
    free(text);
    cr_assert_eq(energies.count, other.count);
    cr_assert_eq(energies.standing, other.standing);
    cr_assert_str_eq(energies.model, "gv100");
    for (uint32_t i = 0; i < other.count; i++) {
        cr_assert_eq(energies.items[i].input, other.items[i].input);
        assert_near(energies.items[i].value, other.items[i].value, 1e-14);
    }
}

Test(energies, a_bad_cell_is_named_by_line_and_column)
{
    assert_refused(ENERGY_FILE "a,,int_lanes,-1,pJ\n", "e.csv:4: column 'value': -1 is negative");
    assert_refused(ENERGY_FILE "a,,int_lanes,,pJ\n", "e.csv:4: column 'value': the value is missing");
    assert_refused(ENERGY_FILE "a,,int_lanes,5,J\n", "check the unit");
    assert_refused(ENERGY_FILE "a,,int_lanes,5,kWh\n", "column 'unit': 'kWh'");
    assert_refused(ENERGY_FILE "a,,int_lane,5,pJ\n", "the nearest is 'int_lanes'");
    assert_refused(ENERGY_FILE "=SUM(A1),,int_lanes,5,pJ\n", "starts with a letter or a digit");
    assert_refused(ENERGY_FILE "a,,int_lanes,5,pJ\nA,,int_lanes,6,pJ\n", "e.csv:5: column 'counter': an earlier row");
    assert_refused(ENERGY_FILE "a,,int_lanes,5,pJ\nb,,,2,times\n", "no earlier energy");
}

Test(energies, a_file_needs_its_format_and_its_voltage)
{
    assert_refused(ENERGY_HEADER "a,,int_lanes,5,pJ\n", "'format,2'");
    assert_refused("format,3\n" ENERGY_HEADER, "this is format 3");
    assert_refused("format,1\n" ENERGY_HEADER "a,,int_lanes,5,pJ\n", "'voltage,1.0'");
}

Test(energies, an_unknown_name_says_where_the_list_is)
{
    cr_assert_not(energies_load(&energies, "volta", &error));
    assert_contains(error.message, "warpwatt power --list");
}

Test(energies, an_xml_file_gives_factors_on_mcpat_and_watts)
{
    cr_assert(energies_import(&energies, "a.xml", file_text("tests/fuzz/seeds/accelwattch_xml/small.xml"), &error));
    assert_near(energy_value(&energies, "IBP", "warp_insts"), 20 * 0.5878360598, 1e-9);
    assert_near(energy_value(&energies, "MCP", "l1_read_merges"), 0, 0);
    assert_near(energy_value(&energies, "SHRDP", "shared_passes"), 144.3668058, 1e-9); /* no factor is 1 */
    assert_near(energy_value(&energies, "CONSTP", "sm_cycles"), 1, 0);
    assert_near(energy_value(&energies, "MCP", "sm_cycles"), 0.5502199202, 1e-9);
    assert_near(energy_value(&energies, "STATICP", "static_mixed_lanes"), 24, 0);
}

Test(energies, a_bad_xml_file_is_refused_with_its_line)
{
    cr_assert_not(energies_import(&energies, "a.xml", "<a>\n<param name='IC_H' value='-1'/></a>", &error));
    assert_contains(error.message, "a.xml:2: IC_H is '-1'");
    cr_assert_not(energies_import(&energies, "a.xml", "<a>\n\n<b></a>", &error));
    assert_contains(error.message, "a.xml:3: this is not XML");
    cr_assert_not(energies_import(&energies, "a.xml", "<a/>", &error));
    assert_contains(error.message, "no parameter 'constant_power'");
}
