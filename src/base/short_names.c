/* Shortens names in steps, each only for those that the one before left too wide or alike:
 *
 *     void at::native::elementwise<4, at::native::FillFunctor<float>, at::detail::Array<char*, 1> >
 *     elementwise<4, FillFunctor<float>, Array<char*, 1> >       without namespaces
 *     elementwise<4, FillFu...                                   cut
 *     elementwi...FillFunct...                                   with the word that the fewest other names have
 *     elementwi...FillFun#3f1c                                   with a hash of the whole name */
#include "base/short_names.h"

#include "base/escape.h"
#include "base/intern.h"
#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum step { STEP_CUT, STEP_RAREST_WORD, STEP_HASH, STEP_COUNT };

struct name {
    const char *whole, *bare, *shown;
    bool is_wide;
};

/* The number of names that have each key. */
struct tally {
    struct intern_table keys;
    ARRAY(struct count {
        const struct name *last;
        uint32_t names;
    })
    counts;
};

/* A word counts among the names that look alike; an empty one counts those names. */
static uint64_t key_of(const struct name *name, const char *word, size_t length)
{
    return XXH3_64bits_withSeed(word, length, XXH3_64bits(name->shown, strlen(name->shown)));
}

static bool tally_add(struct tally *tally, const struct name *name, const char *word, size_t length)
{
    const uint64_t key = key_of(name, word, length);
    const uint32_t number = intern(&tally->keys, &key, sizeof key);
    if (number == INTERN_NONE || !array_extend(&tally->counts, (size_t)number + 1))
        return false;
    struct count *count = &tally->counts.items[number];
    *count = (struct count){name, count->names + (count->last != name)};
    return true;
}

static uint32_t tally_of(const struct tally *tally, const struct name *name, const char *word, size_t length)
{
    const uint64_t key = key_of(name, word, length);
    const uint32_t number = intern_find(&tally->keys, &key, sizeof key);
    return number < tally->counts.count ? tally->counts.items[number].names : 0;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

/* The length of the word at `text`, or 1 for any other character. */
static size_t token_length(const char *text)
{
    return word_length(text) ? word_length(text) : 1;
}

static const char *without_namespaces(const char *name, struct arena *arena)
{
    static const char anonymous[] = "(anonymous namespace)", returns[] = "void ";
    char *bare = arena_allocate(arena, strlen(name) + 1, 1), *end = bare;
    if (strncmp(name, returns, strlen(returns)) == 0)
        name += strlen(returns);
    while (bare && *name) {
        const size_t length = strncmp(name, anonymous, strlen(anonymous)) == 0 ? strlen(anonymous) : token_length(name);
        const bool qualifies = (length > 1 || word_length(name)) && strncmp(name + length, "::", 2) == 0;
        if (!qualifies)
            end = mempcpy(end, name, length);
        name += length + (qualifies ? 2 : 0);
    }
    return bare;
}

/* Where to go on after the first half of `columns`, so that the first of the name's rarest words shows. That is the
 * name's start if a plain cut shows the word. Of a word that is too long, the end is shown. */
static const char *telling_part(const struct name *of, size_t columns, const struct tally *words)
{
    const char *name = of->bare, *rarest = name;
    uint32_t fewest = UINT32_MAX;
    for (const char *word = name; *word; word += token_length(word)) {
        const uint32_t count = word_length(word) ? tally_of(words, of, word, word_length(word)) : UINT32_MAX;
        if (count < fewest) {
            fewest = count;
            rarest = word;
        }
    }
    const char *end = rarest + word_length(rarest);
    const size_t dots = strlen("..."), room = columns - columns / 2 - (*end ? dots : 0);
    if (strlen(name) <= columns || (size_t)(end - name) + dots <= columns)
        return name;
    const char *part = rarest > name + columns / 2 || (size_t)(end - rarest) <= room ? rarest : end - room;
    if (!*end && (size_t)(end - part) > room)
        part = end - room;
    while ((*part & 0xc0) == 0x80) /* within a character */
        part++;
    return part;
}

static bool show(struct name *name, enum step step, size_t columns, const struct tally *words, struct arena *arena)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return false;
    size_t room = columns - (step == STEP_HASH ? strlen("#0000") : 0);
    const char *rest = step == STEP_CUT ? name->bare : telling_part(name, room, words);
    if (rest != name->bare)
        room -= escape_terminal(stream, name->bare, room / 2);
    escape_terminal(stream, rest, room);
    if (step == STEP_HASH)
        fprintf(stream, "#%04x", (unsigned)(XXH3_64bits(name->whole, strlen(name->whole)) & 0xffff));
    name->shown = fclose(stream) == 0 ? arena_copy(arena, text, length) : NULL;
    free(text);
    return name->shown;
}

/* Takes the next step with each name that looks like another. */
static bool tell_apart(struct name *names, size_t count, enum step step, size_t columns, struct arena *arena)
{
    struct tally words = {0};
    bool going = true;
    for (struct name *name = names; going && step != STEP_CUT && name < names + count; name++) {
        going = tally_add(&words, name, "", 0);
        for (const char *text = name->bare; going && step == STEP_RAREST_WORD && *text; text += token_length(text))
            going = tally_add(&words, name, text, word_length(text));
    }
    for (struct name *name = names; going && name < names + count; name++)
        if (name->is_wide && (step == STEP_CUT || tally_of(&words, name, "", 0) > 1))
            going = show(name, step, columns, &words, arena);
    intern_free(&words.keys);
    array_free(&words.counts);
    return going;
}

bool names_shorten(const char **names, size_t count, size_t columns, struct arena *arena)
{
    struct intern_table wholes = {0};
    ARRAY(struct name) distinct = {0};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        const uint32_t number = intern(&wholes, names[i], strlen(names[i]));
        going = number != INTERN_NONE;
        if (number == distinct.count) {
            const struct name name = {names[i], without_namespaces(names[i], arena), names[i],
                                      escape_terminal(NULL, names[i], SIZE_MAX) > columns};
            going = name.bare && array_push(&distinct, name);
        }
    }
    for (enum step step = STEP_CUT; going && distinct.items && step < STEP_COUNT; step++)
        going = tell_apart(distinct.items, distinct.count, step, columns, arena);
    for (size_t i = 0; going && distinct.items && i < count; i++)
        names[i] = distinct.items[intern_find(&wholes, names[i], strlen(names[i]))].shown;
    array_free(&distinct);
    intern_free(&wholes);
    return going;
}
