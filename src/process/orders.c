#include "process/orders.h"

TrackedOrders orders_always_tracked(const Model *model) {
  TrackedOrders tracked = {0};
  for (int order = 0; order < model->order_count; order++)
    if (model->order_count <= MAX_ORDERS || model->orders[order].cap) {
      if (tracked.count < MAX_ORDERS)
        tracked.order[tracked.count] = order;
      tracked.count++;
    }
  return tracked;
}

int orders_track(TrackedOrders *tracked, int order) {
  for (int slot = 0; slot < tracked->count; slot++)
    if (tracked->order[slot] == order)
      return slot;
  if (tracked->count == MAX_ORDERS)
    return -1;
  tracked->order[tracked->count] = order;
  return tracked->count++;
}

Orders orders_of_vertex(const Model *model, const TrackedOrders *tracked, const Vertex *vertex) {
  Orders orders = {0};
  for (int k = 0; k < MAX_VERTEX_ORDERS && vertex->orders.power[k]; k++) {
    const int order = vertex->orders.order[k], power = vertex->orders.power[k];
    orders.weighted = (int16_t)(orders.weighted + power * model->orders[order].hierarchy);
    for (int slot = 0; slot < tracked->count; slot++)
      if (tracked->order[slot] == order)
        orders.power[slot] = (int8_t)power;
  }
  return orders;
}
