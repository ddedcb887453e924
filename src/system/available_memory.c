#include "system/available_memory.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const char *marker; /* precedes the group's path in /proc/self/cgroup */
  const char *mount, *limit, *usage;
  const char *file_cache[2]; /* the lines of memory.stat that count reclaimable memory */
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", {"active_file ", "inactive_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_active_file ", "total_inactive_file "}},
};

static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
    return NULL;
  return fopen(path, "re");
}

/* The number that follows `label` at the start of a line. */
static bool read_number(const char *folder, const char *name, const char *label, size_t *number) {
  FILE *file = open_in(folder, name);
  if (!file)
    return false;
  bool found = false;
  char line[256];
  while (!found && fgets(line, sizeof line, file)) {
    if (strncmp(line, label, strlen(label)) != 0)
      continue;
    const char *digits = line + strlen(label) + strspn(line + strlen(label), " ");
    found = isdigit((unsigned char)*digits);
    if (found)
      *number = strtoull(digits, NULL, 10);
  }
  fclose(file);
  return found;
}

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t left_in_group(const Hierarchy *hierarchy, const char *folder, size_t bound) {
  size_t limit, usage = 0;
  if (!read_number(folder, hierarchy->limit, "", &limit))
    return bound;
  read_number(folder, hierarchy->usage, "", &usage);
  for (int i = 0; i < 2; i++) {
    size_t cached = 0;
    read_number(folder, "memory.stat", hierarchy->file_cache[i], &cached);
    usage -= smaller(usage, cached);
  }
  return smaller(bound, limit - smaller(limit, usage));
}

/* The limits of a control group's ancestors apply to it too. The walk includes the mount point,
 * where a container sees its own group. */
static size_t left_in_ancestors(const Hierarchy *hierarchy, const char *root, char *group,
                                size_t bound) {
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    *end = '\0';
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, hierarchy->mount, group) <
        (int)sizeof folder)
      bound = left_in_group(hierarchy, folder, bound);
  }
  return bound;
}

size_t available_memory(const char *root) {
  size_t kibibytes;
  size_t bytes = read_number(root, "proc/meminfo", "MemAvailable:", &kibibytes)
                     ? kibibytes * 1024
                     : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  FILE *groups = open_in(root, "proc/self/cgroup");
  if (!groups)
    return bytes;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, groups))
    for (size_t i = 0; i < sizeof hierarchies / sizeof *hierarchies; i++) {
      char *marker = strstr(line, hierarchies[i].marker);
      if (marker)
        bytes =
            left_in_ancestors(&hierarchies[i], root, marker + strlen(hierarchies[i].marker), bytes);
    }
  fclose(groups);
  return bytes;
}
