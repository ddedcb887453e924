#include "process/stage.h"

static int order_in_slot(Orders orders, int slot) {
  return slot == MAX_ORDERS ? orders.weighted : orders.power[slot];
}

bool stage_allows(const Stage *stage, Orders orders) {
  const SChannels *conditions = &stage->s_channels;
  bool allowed = !conditions->alternative_count;
  for (int alternative = 0; alternative < conditions->alternative_count; alternative++) {
    bool met = true;
    for (int k = 0; k < MAX_REQUIRED; k++)
      met &= orders.required[k] >= conditions->least[alternative][k];
    allowed |= met;
  }
  for (int k = 0; k < stage->tracked.count; k++)
    allowed &= order_is_in(stage->orders[k], orders.power[k]);
  return allowed && order_is_in(stage->weighted, orders.weighted);
}

bool stage_allows_product(const Stage *stage, Orders a, Orders b) {
  bool allowed = true;
  for (int slot = 0; slot <= MAX_ORDERS; slot++)
    allowed &= !has_bit(stage->squared_slots, slot) ||
               order_is_in(stage->squared[slot], order_in_slot(a, slot) + order_in_slot(b, slot));
  return allowed;
}

Orders stage_squared_part(const Stage *stage, Orders orders) {
  Orders part = {.weighted =
                     (int16_t)(has_bit(stage->squared_slots, MAX_ORDERS) * orders.weighted)};
  for (int slot = 0; slot < MAX_ORDERS; slot++)
    part.power[slot] = (int8_t)(has_bit(stage->squared_slots, slot) * orders.power[slot]);
  return part;
}
