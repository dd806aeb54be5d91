/* Reading a command line against the commands' declarations, with suggestions for mistyped words. */
#include "cli/parse.h"

#include "base/spelling.h"
#include "cli/help.h"
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64, FIRST_LONG_CODE = 256, WORD_BYTES = 128 };

struct suggestion {
    const char *typed, *prefix;
    size_t distance;
    char text[2 * WORD_BYTES];
};

static void consider(struct suggestion *suggestion, const char *valid)
{
    const size_t typed_length = strlen(suggestion->typed), most_edits = 2 + typed_length / 5;
    size_t distance = edit_distance(suggestion->typed, valid);
    if (distance > most_edits && typed_length > 2 &&
        (strstr(valid, suggestion->typed) || strstr(suggestion->typed, valid)))
        distance = most_edits;
    if (distance > most_edits || (*suggestion->text && distance >= suggestion->distance))
        return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%s%s'?", suggestion->prefix, valid);
}

const struct command *command_named(const char *name)
{
    struct suggestion suggestion = {.typed = name, .prefix = ""};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        consider(&suggestion, commands[i]->name);
    }
    usage_error(NULL, "there is no command '%s'%s", name, suggestion.text);
}

size_t option_count(const struct command *command)
{
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    return count;
}

bool is_choice(const char *value)
{
    return value && islower((unsigned char)*value) && strchr(value, '|');
}

static void check_choice(const struct command *command, const char *typed, const char *choices)
{
    struct suggestion suggestion = {.typed = typed, .prefix = ""};
    char words[4 * WORD_BYTES];
    snprintf(words, sizeof words, "%s", choices);
    for (char *rest = words, *word; (word = strsep(&rest, "|"));) {
        if (strcmp(word, typed) == 0)
            return;
        consider(&suggestion, word);
    }
    usage_error(command, "'%s' is not one of %s%s", typed, choices, suggestion.text);
}

_Noreturn static void refuse_option(const struct command *command, const char *argument)
{
    const char *name = argument + strspn(argument, "-");
    char typed[WORD_BYTES];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    struct suggestion suggestion = {.typed = typed, .prefix = "--"};
    for (size_t i = 0; i < option_count(command); i++)
        consider(&suggestion, command->options[i].name);
    consider(&suggestion, "help");
    usage_error(command, "%s has no option '%s'%s", command->name, argument, suggestion.text);
}

static void add_word(struct words *words, const char *word)
{
    words->items = reallocarray(words->items, words->count + 1, sizeof *words->items);
    if (!words->items) {
        terminal_message("out of memory");
        exit(EXIT_FAILURE);
    }
    words->items[words->count++] = word;
}

static void add_setting(struct call *call, const char *key, const char *value)
{
    char *setting;
    if (asprintf(&setting, "%s=%s", key, value) < 0) {
        terminal_message("out of memory");
        exit(EXIT_FAILURE);
    }
    add_word(&call->made, setting);
    for (size_t i = 0; i < option_count(call->command); i++)
        if (strcmp(call->command->options[i].name, "set") == 0)
            add_word(&call->values[i], setting);
}

static void take_option(struct call *call, int code, const char *argument)
{
    const struct command *command = call->command;
    for (size_t i = 0; i < option_count(command); i++) {
        const struct command_option *option = &command->options[i];
        if (code != option->letter && code != FIRST_LONG_CODE + (int)i)
            continue;
        if (is_choice(option->value))
            check_choice(command, optarg, option->value);
        add_word(&call->values[i], optarg);
        if (option->key)
            add_setting(call, option->key, optarg);
        return;
    }
    if (code == ':')
        usage_error(command, "%s needs a value", argument);
    if (optopt >= FIRST_LONG_CODE)
        usage_error(command, "--%s takes no value", command->options[optopt - FIRST_LONG_CODE].name);
    refuse_option(command, argument);
}

static void check_call(const struct call *call)
{
    const struct command *command = call->command;
    if (call->operands.count < command->least_operands)
        usage_error(command, "%s needs %s", command->name, command->operands);
    if (call->operands.count > command->most_operands)
        usage_error(command, "%s did not expect '%s'", command->name, call->operands.items[command->most_operands]);
    if (command->first_words && call->operands.count)
        check_choice(command, call->operands.items[0], command->first_words);
    for (size_t i = 0; i < option_count(command); i++)
        if (command->options[i].required && !call->values[i].count)
            usage_error(command, "%s needs --%s %s", command->name, command->options[i].name,
                        command->options[i].value);
}

struct call call_parse(const struct command *command, int argc, char **argv)
{
    static struct words values[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MOST_OPTIONS + 4] = "-:h"; /* operands come in order, as code 1; a missing value is ':' */
    for (size_t i = 0; i < option_count(command); i++) {
        const struct command_option *option = &command->options[i];
        longs[i + 1] = (struct option){option->name, option->value != NULL, NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            sprintf(letters + strlen(letters), "%c%s", option->letter, option->value ? ":" : "");
    }

    struct call call = {.command = command, .values = values};
    for (int code, at = optind; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1; at = optind) {
        if (code == 'h') {
            help_print_command(stdout, command);
            exit(EXIT_SUCCESS);
        }
        if (code == 1)
            add_word(&call.operands, optarg);
        else
            take_option(&call, code, argv[at]);
    }
    while (optind < argc)
        add_word(&call.operands, argv[optind++]);
    check_call(&call);
    return call;
}

void call_free(struct call *call)
{
    for (size_t i = 0; i < option_count(call->command); i++)
        free(call->values[i].items);
    for (size_t i = 0; i < call->made.count; i++)
        free((char *)call->made.items[i]);
    free(call->made.items);
    free(call->operands.items);
}
