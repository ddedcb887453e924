/* Allocates address registers. An address with a table entry always needs one. Others get one to
 * shorten their instructions: long codelets are limited by the decoder, and Zen decodes only one
 * instruction of more than 8 bytes a cycle. So a register points to the middle of a window, whose
 * elements a one-byte displacement can reach. */
#include "sigmakin/emit/x86_pointers.h"

#include "support/table.h"

enum { MOST_POINTERS = 16, WORTHWHILE_USES = 3, NO_TARGET = -1 };

typedef struct {
  int target, next_use;
} AddressRegister;

/* Sets each access's origin. Returns each instruction's target, a number for the address that its
 * register would hold, or NO_TARGET if the base's own register is close enough. */
static int *find_targets(Arena *arena, const Listing *listing, ElementSizes sizes,
                         Access *accesses) {
  const bool avx512 = sizes.vector == 64;
  int *targets = NEW(arena, int, listing->instructions.count);
  Table known = {0};
  for (int k = 0; k < listing->instructions.count; k++) {
    const Address address = listing->instructions.at[k].address;
    const int element = base_is_scalar(address.base) ? sizes.scalar : sizes.vector;
    const int bytes = address.offset * element;
    const int window = avx512 ? 256 * element : 256; /* AVX-512 scales the byte by the element */
    const int start = bytes / window * window;
    const int key[] = {(int)address.base, address.entry, start};
    const bool near = address.entry == NO_ENTRY && bytes < window / 2;
    targets[k] = address.base && !near ? table_intern(arena, &known, key, sizeof key) : NO_TARGET;
    accesses[k] = (Access){NO_POINTER, false, start + window / 2, bytes};
  }
  return targets;
}

/* For each instruction, the next one with the same target, or `count` if there is none. */
static int *find_next_uses(Arena *arena, const int *targets, int count) {
  int *next_use = NEW(arena, int, count + 1);
  int *steps_from_end = NEW(arena, int, count);
  next_use[count] = count;
  for (int k = count - 1; k >= 0; k--)
    if (targets[k] != NO_TARGET) {
      next_use[k] = count - steps_from_end[targets[k]];
      steps_from_end[targets[k]] = count - k;
    }
  return next_use;
}

/* The register that holds the target already, or else the one whose target is needed last. */
static int choose_pointer(const AddressRegister *held, int pointers, int target) {
  int best = 0;
  for (int k = 1; k < pointers && held[best].target != target; k++)
    if (held[k].target == target || held[k].next_use > held[best].next_use)
      best = k;
  return best;
}

Access *x86_accesses(Arena *arena, const Listing *listing, int pointers, ElementSizes sizes) {
  const int count = listing->instructions.count;
  Access *accesses = NEW(arena, Access, count);
  const int *targets = find_targets(arena, listing, sizes, accesses);
  const int *next_use = find_next_uses(arena, targets, count);
  AddressRegister held[MOST_POINTERS];
  for (int k = 0; k < MOST_POINTERS; k++)
    held[k] = (AddressRegister){NO_TARGET, count};
  for (int k = 0; k < count; k++) {
    if (targets[k] == NO_TARGET)
      continue;
    const int pointer = choose_pointer(held, pointers, targets[k]);
    const bool fresh = held[pointer].target != targets[k];
    /* Setting an optional register pays only if it is used often enough before the target that it
     * evicts is needed again. */
    int repaid = k;
    for (int use = 0; use < WORTHWHILE_USES; use++)
      repaid = next_use[repaid];
    if (fresh && listing->instructions.at[k].address.entry == NO_ENTRY &&
        repaid >= held[pointer].next_use)
      continue;
    held[pointer] = (AddressRegister){targets[k], next_use[k]};
    const Access plain = accesses[k];
    accesses[k] = (Access){pointer, fresh, plain.origin, plain.displacement - plain.origin};
  }
  return accesses;
}
