#include "cli/common/devices.h"

#include "cli/common/job_options.h"
#include "cli/common/program.h"
#include "cli/common/ranks.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add(Devices *devices, int number) {
  if (devices->count == MAX_DEVICES)
    die("--device takes at most %d GPUs", MAX_DEVICES);
  for (int index = 0; index < devices->count; index++)
    devices->shared |= devices->numbers[index] == number;
  devices->numbers[devices->count++] = number;
}

static Devices all_devices(const char *backend) {
  int count;
  sk_error error;
  require(sk_gpu_count(backend, &count, &error), &error);
  Devices all = {0};
  for (int number = 0; number < count; number++)
    add(&all, number);
  return all;
}

static Devices parse_list(const char *flag) {
  Devices named = {0};
  for (const char *item = flag;;) {
    char *end;
    const long number = strtol(item, &end, 10);
    if (!isdigit((unsigned char)*item) || number > INT_MAX || (*end && *end != ','))
      die("--device takes %s, not '%s'", option_row(IN_CHECK, OPTION_DEVICE)->values, flag);
    add(&named, (int)number);
    if (!*end)
      return named;
    item = end + 1;
  }
}

Devices devices_choose(const char *flag, const char *backend) {
  const Devices named = flag && strcmp(flag, "all") != 0 ? parse_list(flag) : all_devices(backend);
  assert(named.count > 0);
  const sk_ranks node = ranks_node();
  Devices own = {.shared = named.shared || node.count > named.count};
  add(&own, named.numbers[node.rank % named.count]);
  for (int index = node.rank + node.count; flag && index < named.count; index += node.count)
    add(&own, named.numbers[index]);
  return own;
}

void devices_spread(Flags *flags) {
  const char *backend = flags->values[OPTION_BACKEND], *flag = flags->values[OPTION_DEVICE];
  if (!is_gpu_backend(backend) || ranks_node().count == 1)
    return;
  if (flag && (strcmp(flag, "all") != 0 || all_devices(backend).count > ranks_node().count))
    return;
  static char number[16];
  snprintf(number, sizeof number, "%d", devices_choose(NULL, backend).numbers[0]);
  flags->values[OPTION_DEVICE] = number;
}
