/* Surveys of the launches of an open trace. */
#include "trace/survey/survey.h"

#include "trace/read_ahead.h"

const byte_array *launch_stored_survey(const struct launch *launch)
{
    return &((const struct open_launch *)launch)->survey;
}

void launch_stop_reading_ahead(const struct launch *launch)
{
    const struct open_launch *open = (const struct open_launch *)launch;
    if (!open->survey.count)
        return;
    read_ahead_pause(open->trace->ahead);
    read_ahead_resume(open->trace->ahead);
}

bool survey_launch(struct launch *launch, byte_array *bytes, ww_error *error)
{
    struct surveyor *surveyor = surveyor_open(launch);
    bool read = surveyor || fail_memory(error);
    for (struct block *block; read && (read = launch_next_block(launch, &block, error)) && block; block_release(block))
        read = surveyor_add_block(surveyor, block, error);
    const bool finished = surveyor_finish(surveyor, bytes);
    return read && (finished || fail_memory(error));
}
