/* Running the built program, whose path is in $WARPWATT, as a user would. */
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include <stdbool.h>
#include <sys/types.h>

/* The texts live until the test ends. */
struct outcome {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
};

struct process {
    pid_t id;
    const char *out_path, *err_path;
};

/* `words` ends with NULL. */
struct process program_start(const char *const *words);
struct process process_start(const char *path, const char *const *words);
struct outcome program_wait(struct process process);

/* Standard output of an outcome whose status must be 0. */
const char *successful(struct outcome outcome);

#define WARPWATT_START(...) program_start((const char *const[]){__VA_ARGS__, NULL})
#define WARPWATT(...) program_wait(WARPWATT_START(__VA_ARGS__))
#define WARPWATT_OK(...) successful(WARPWATT(__VA_ARGS__))

/* The first row of a query, its values joined by '|', read with plain SQLite. A null is "NULL"; no row is "". */
const char *sql_text(const char *database, const char *sql);
double sql_number(const char *database, const char *sql);

/* Whether a program that is making this database has got that far. */
bool database_has_tables(const char *database);

#define assert_contains(text, part) cr_assert_not_null(strstr(text, part), "no '%s' in: %s", part, text)

#endif
