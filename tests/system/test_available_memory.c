/* Available memory, read from made-up /proc and /sys trees. */
#include "fixture.h"
#include "system/available_memory.h"

static size_t available(const char *root) {
  return available_memory(fixture_path(root).text);
}

static void the_tightest_limit_of_version_2_holds(void) {
  fixture_file("v2/proc/meminfo", "MemTotal:  9000 kB\nMemFree: 10 kB\nMemAvailable:   5000 kB\n");
  CHECK(available("v2") == 5000 * 1024);
  fixture_file("v2/proc/self/cgroup", "0::/job/step\n");
  fixture_file("v2/sys/fs/cgroup/job/step/memory.max", "max\n");
  CHECK(available("v2") == 5000 * 1024);
  fixture_file("v2/sys/fs/cgroup/job/memory.max", "1000000\n");
  fixture_file("v2/sys/fs/cgroup/job/memory.current", "700000\n");
  fixture_file("v2/sys/fs/cgroup/job/memory.stat", "anon 5\ninactive_file 200\nactive_file 30\n");
  CHECK(available("v2") == 300230);
  fixture_file("v2/sys/fs/cgroup/job/memory.current", "2000000\n");
  CHECK(available("v2") == 0);
}

static void a_container_of_version_1_sees_its_limit_at_the_mount_point(void) {
  fixture_file("v1/proc/meminfo", "MemAvailable:   5000 kB\n");
  fixture_file("v1/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1234\n0::/\n");
  fixture_file("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "800000\n");
  fixture_file("v1/sys/fs/cgroup/memory/memory.usage_in_bytes", "300000\n");
  fixture_file("v1/sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 70\n");
  CHECK(available("v1") == 500070);
}

static void without_proc_the_physical_memory_is_the_limit(void) {
  CHECK(available_memory("") > 0 && available("nothing") >= available_memory(""));
}

int main(void) {
  RUN(the_tightest_limit_of_version_2_holds);
  RUN(a_container_of_version_1_sees_its_limit_at_the_mount_point);
  RUN(without_proc_the_physical_memory_is_the_limit);
}
