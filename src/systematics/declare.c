#include "systematics/declare.h"

#include "support/compose.h"

#include <string.h>

static const char scale_group[] = "Central scale variation";
static const char emission_group[] = "Emission scale variation";

/* The name is empty for a variation that is in no group. */
static const char *variation_group(const Variations *variations, const Variation *variation) {
  if (variation_keeps_scales(variation))
    return variation->member->with_its_set ? variation->member->set->name : "";
  if (!variation_keeps_densities(variations, variation))
    return "";
  if (variation->alps == 1)
    return scale_group;
  return variation->mur == 1 && variation->muf == 1 && variation->dyn == OWN_SCALE ? emission_group
                                                                                   : "";
}

/* A whole number gets the ".0" that Python gives it. */
static void add_factor(Text *text, const char *before, double factor, const char *after) {
  text_add(text, "%s", before);
  const size_t start = text->length;
  text_add_exact(text, factor);
  text_add(text, "%s%s", strpbrk(text->data + start, ".e") ? "" : ".0", after);
}

static void variation_describe(Text *text, const Variations *variations,
                               const Variation *variation) {
  static const char *const formulas[SCALE_FORMULAS + 1] = {"", "sum pt", "HT", "HT/2", "sqrts"};
  if (variation->mur != 1)
    add_factor(text, "MUR=", variation->mur, " ");
  if (variation->muf != 1)
    add_factor(text, "MUF=", variation->muf, " ");
  if (variation->alps != 1)
    add_factor(text, "alpsfact=", variation->alps, " ");
  if (variation->dyn != OWN_SCALE)
    text_add(text, "dyn_scale_choice=%s ", formulas[variation->dyn]);
  if (variation->member && !variation_keeps_densities(variations, variation))
    text_add(text, "PDF=%d MemberID=%d", variation->member->set->id, variation->member->number);
}

static void declare_weight(Text *text, const Variations *variations, int index) {
  const Variation *variation = &variations->list.at[index];
  const Member *member = variation->member;
  const Pdf *const *own = variations->nominal.densities, *first = own[!own[0]];
  text_add(text, "<weight id=\"%d\" ", variations->first_id + index);
  add_factor(text, "MUR=\"", variation->mur, "\"  ");
  add_factor(text, "MUF=\"", variation->muf, "\"  ");
  if (variation->alps != 1)
    add_factor(text, "ALPSFACT=\"", variation->alps, "\"  ");
  if (variation->dyn != OWN_SCALE)
    text_add(text, "DYN_SCALE=\"%d\"  ", variation->dyn);
  text_add(text, "PDF=\"%d\" > ",
           member  ? member->set->id + member->number
           : first ? first->lhapdf_id
                   : 0);
  variation_describe(text, variations, variation);
  text_add(text, " </weight>\n");
}

/* Some readers undo no escapes, so a set's words for itself do without the characters of XML. */
static void add_plain(Text *text, const char *words, bool in_attribute) {
  for (; *words; words++) {
    const unsigned char letter = (unsigned char)*words;
    if (strncmp(words, "=>", 2) == 0) {
      text_add(text, ";");
      words++;
    } else if (letter == '<' || letter == '>' || letter == '&') {
      text_add(text, letter == '<' ? ".lt." : letter == '>' ? ".gt." : "and");
    } else if (letter > '~' || (in_attribute && letter == '"')) {
      text_add(text, "?");
    } else {
      text_add(text, "%c", letter < ' ' ? ' ' : letter);
    }
  }
}

static void open_group(Text *text, const char *group, const Variation *variation) {
  if (group == scale_group || group == emission_group) {
    text_add(text, "<weightgroup name=\"%s\" combine=\"envelope\">\n", group);
    return;
  }
  const MemberSet *set = variation->member->set;
  text_add(text, "<weightgroup name=\"");
  add_plain(text, set->name, true);
  text_add(text, "\" combine=\"");
  add_plain(text, set->error_type, true);
  text_add(text, "\"> # %d: ", set->id);
  add_plain(text, set->description, false);
  text_add(text, "\n");
}

void variations_declare(Text *text, const Variations *variations) {
  const char *open = "";
  for (int k = 0; k < variations->list.count; k++) {
    const Variation *variation = &variations->list.at[k];
    const char *group = variation_group(variations, variation);
    if (*open && group != open)
      text_add(text, "</weightgroup> # %s\n",
               open == scale_group      ? "scale"
               : open == emission_group ? "ALPS"
               : *group                 ? "PDFSET to PDFSET"
                                        : "PDFSET to PDF");
    if (*group && group != open)
      open_group(text, group, variation);
    open = group;
    declare_weight(text, variations, k);
  }
  if (*open)
    text_add(text, "</weightgroup>\n");
}
