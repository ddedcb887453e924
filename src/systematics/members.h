/* Loads the members of parton densities that --pdf names. */
#ifndef SIGMAKIN_SYSTEMATICS_MEMBERS_H
#define SIGMAKIN_SYSTEMATICS_MEMBERS_H

#include "systematics/bundle.h"

/* A set as its .info file describes it. */
typedef struct {
  const char *name, *description, *error_type;
  double confidence; /* of its eigenvectors, in per cent */
  int id, size;      /* the LHAPDF ID of member 0, or 0; and the number of members */
  int particle;
} MemberSet;

typedef struct {
  const MemberSet *set;
  int number;
  bool with_its_set; /* all members of the set were asked for */
  const Bundle *bundle;
  int slot; /* in the bundle */
} Member;

typedef ARRAY(Member) Members;

enum { WHOLE_SET = -1 };

/* Whether the set that `any` is a member of has come with a second one. */
bool members_are_installed(const Pdf *any);

/* Appends one member, or the WHOLE_SET, of the set that `any` is a member of. */
sk_status members_add(Arena *arena, const Pdf *any, int number, Members *members, sk_error *error);

/* The same for SET or SET@MEMBER, where SET is whatever pdf_open takes. */
sk_status members_add_named(Arena *arena, const char *name, Members *members, sk_error *error);

#endif
