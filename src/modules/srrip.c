/* Static re-reference interval prediction (Jaleel et al., ISCA 2010). A line that is never used again leaves before one
 * that has been, so a scan does not empty the cache. Each line's item predicts how soon it will be used: 0 is soonest.
 */
#include <warpwatt/module.h>

enum { BITS };

static uint8_t distant(const ww_instance *self)
{
    return (uint8_t)((1U << (uint32_t)self->keys[BITS]) - 1);
}

static uint32_t choose_victim(ww_instance *self, const ww_request *request, const ww_set *set)
{
    (void)request;
    uint8_t *predictions = set->items;
    uint32_t victim = 0;
    for (uint32_t way = 1; way < set->ways; way++)
        victim = predictions[way] > predictions[victim] ? way : victim;
    const uint8_t ageing = distant(self) - predictions[victim];
    for (uint32_t way = 0; way < set->ways; way++)
        predictions[way] += ageing;
    return victim;
}

static void hit(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way)
{
    (void)self, (void)request;
    ((uint8_t *)set->items)[way] = 0;
}

static void insert(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way,
                   const ww_request *victim)
{
    (void)request, (void)victim;
    ((uint8_t *)set->items)[way] = distant(self) - 1;
}

WW_MODULE = {
    .name = "srrip",
    .description = "Evicts the line whose next use is predicted to be furthest away",
    .keys = {[BITS] = {"srrip.bits", 2, 1, 8, "Bits of each line's prediction"}},
    .item_bytes = sizeof(uint8_t),
    .replacement = {.victim = choose_victim, .hit = hit, .insert = insert},
};
