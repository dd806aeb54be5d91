/* Makes an SM's instances of modules. */
#include "timing/nvidia/sm/sm_modules.h"

bool sm_add_modules(struct sm *sm, struct arena *arena)
{
    const struct ww_model *model = sm->model;
    const bool in_l1 =
        is_module(model->l1_replacement) || is_module(model->l1_prefetcher) || is_module(model->sm_scheduler);
    if (!in_l1 && !is_module(model->l1_translation))
        return true;
    struct sm_modules *modules = sm->modules = arena_allocate(arena, 1, sizeof *modules);
    if (!modules)
        return false;
    const uint32_t warps = sm->subcore_count * sm->slots_per_subcore;
    const struct module_host host = {model, arena, &sm->counters, sm->index};
    modules->warps = arena_allocate(arena, warps, sizeof(struct warp *));
    modules->views = arena_allocate(arena, warps, sizeof *modules->views);
    return modules->warps && modules->views &&
           instance_create(&modules->scheduler, &host, model->sm_scheduler, warps) &&
           instance_create(&modules->translation, &host, model->l1_translation, 0) &&
           (!in_l1 ||
            cache_add_modules(&sm->l1.tags, &host, model->l1_replacement, model->l1_prefetcher, COUNTER_l1_prefetches));
}

uint32_t sm_translate(struct sm *sm, const struct memory_request *request)
{
    struct instance *translation = &sm->modules->translation;
    if (!translation->module)
        return 0;
    const ww_request view = request_for_modules(request, &sm->worker->memory, request->cycle);
    return min_u32(translation->module->translation.translate(&translation->self, &view), 1 << 20);
}
