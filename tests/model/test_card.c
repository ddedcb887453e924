/* Reading param cards: their syntax, their containers, and what a missing value means. */
#include "fixture.h"

#include <zlib.h>

#define INPUTS "Block SMINPUTS\n 1 132.507\n 2 1.16639e-5\n 3 0.118\n"
#define MASSES "Block MASS\n 5 4.7\n 6 172.7\n 15 1.777\n 23 91.188\n 25 124\n"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static sk_error error;
static sk_card *card;

static sk_status try_path(const char *path) {
  sk_card_destroy(card);
  return sk_card_read(path, &card, &error);
}

static sk_status try_text(const char *text) {
  return try_path(fixture_file("card.dat", text).text);
}

static int index_of(const char *wanted) {
  const char *name;
  int index = 0;
  for (; sk_card_parameter(card, index, &name, NULL); index++)
    if (strcmp(name, wanted) == 0)
      break;
  return index;
}

static double value_of(const char *name) {
  double value;
  CHECK_MESSAGE(sk_card_parameter(card, index_of(name), NULL, &value), "no parameter %s", name);
  return value;
}

static void check_words(const char *text, const char *words) {
  CHECK_MESSAGE(text && strstr(text, words), "\"%s\" lacks \"%s\"", text ? text : "", words);
}

static void check_unknown(const char *name, const char *words) {
  CHECK_MESSAGE(isnan(value_of(name)), "%s is %g", name, value_of(name));
  check_words(sk_card_note(card, index_of(name)), words);
}

/* The card gives one warning with these words, or none for NULL. */
static void check_warning(const char *text, const char *words) {
  CHECK_OK(try_text(text));
  if (words)
    check_words(sk_card_warning(card, 0), words);
  const char *further = sk_card_warning(card, words != NULL);
  CHECK_MESSAGE(!further, "unexpected warning: %s", further);
}

static void each_input_has_its_own_line(void) {
  check_warning("Block yukawa\n 15 15.5\n 4 4.5\n 13 13.5\n 6 6.5\n 11 11.5\n 5 5.5\n"
                "DECAY 24 0.24\nDECAY 15 0.15\n"
                "Block mass\n 25 25\n 4 4\n 5 5\n 6 6\n 11 11\n 13 13\n 15 15\n 23 92\n"
                "DECAY 6 0.06\nDECAY 25 0.25\nDECAY 23 0.23\n"
                "Block sminputs\n 3 0.1\n 1 130\n 2 1.2e-5\n",
                NULL);
  static const struct {
    const char *name;
    double value;
  } inputs[] = {{"aEWM1", 130}, {"Gf", 1.2e-5}, {"aS", 0.1},  {"MZ", 92},   {"MH", 25},
                {"MT", 6},      {"MB", 5},      {"MC", 4},    {"MTA", 15},  {"MM", 13},
                {"Me", 11},     {"ymt", 6.5},   {"ymb", 5.5}, {"ymc", 4.5}, {"ymtau", 15.5},
                {"ymm", 13.5},  {"yme", 11.5},  {"WT", 0.06}, {"WZ", 0.23}, {"WW", 0.24},
                {"WH", 0.25},   {"WTau", 0.15}};
  for (size_t k = 0; k < LENGTH(inputs); k++)
    CHECK(value_of(inputs[k].name) == inputs[k].value &&
          !sk_card_note(card, index_of(inputs[k].name)));
  CHECK(index_of("MW") == LENGTH(inputs));
  CHECK_CLOSE(value_of("aEW"), 1.0 / 130, 1e-15);
}

static void spellings_and_containers_do_not_matter(void) {
  static const char *const texts[] = {
      "Block mass\n 6 172.5 # MT\nDECAY 6 1.5\n",
      BYTE_ORDER_MARK "BLOCK MASS\r\n\t6\t1.725D+02\r\n\r\ndecay\t6\t+15d-1",
      "bLoCk MaSs Q= 9.1E+01 # \xe9\r6 1.725E2#MT\r#6 173\rDecay 6 1.5E-00\r",
      "DECAY 6 1.5\n 1.0 2 5 24 # t > b w+\n 6 2 5 24\nBlock MASS#\n 6 172.5\n 6 1.725e2\n",
      "Block SPINFO\n 1 some program\nBlock MASS\n 6 172.5\n 9000006 Auto\n -1000006 1\n"
      "Block QNUMBERS 6\n 6 1\nDECAY 9000006 Auto\nDECAY 6 1.5\nXSECTION 1.3e4 2212 2212\n 6 1\n",
      "<LesHouchesEvents>\n<header>\n<!-- a < b & the <slha> element -->\n# <slha>\nBlock MASS\n"
      " 6 1\n<initrwgt>\n  <slha>\nBlock MASS\n 6 172.5\nDECAY 6 1.5\n</slha>\nDECAY 6 2\n",
      "<header><SLHA><![CDATA[Block MASS\n 6 172.5\nDECAY 6 1.5 # WT ]]></SLHA></header>"};
  for (size_t k = 0; k < LENGTH(texts); k++) {
    check_warning(texts[k], NULL);
    CHECK_MESSAGE(value_of("MT") == 172.5 && value_of("WT") == 1.5, "misread: %s", texts[k]);
  }
}

static void only_comments_and_headers_may_have_long_lines(void) {
  char text[12000];
  snprintf(text, sizeof text, "<header>\n%5000d\n<slha>\nBlock MASS\n6 170 #%5000d\n</slha>", 1, 1);
  check_warning(text, NULL);
  CHECK(value_of("MT") == 170);
  snprintf(text, sizeof text, "Block MASS\n6 170%5000d\n", 1);
  CHECK_FAILS(try_text(text), SK_ERROR_ARGUMENT, "line 2: the line is longer");
}

/* Only the first `kept` of the compressed bytes stay. */
static Path gzipped(const char *start, int more_lines, double kept) {
  const Path path = fixture_path("card.gz");
  gzFile file = gzopen(path.text, "wb1");
  CHECK(file && gzputs(file, start) > 0);
  for (int line = 0; line < more_lines; line++)
    CHECK(gzprintf(file, "# %d\n", line) > 0);
  CHECK(gzclose(file) == Z_OK);
  Bytes contents;
  CHECK(file_read(path.text, 1 << 20, &contents));
  contents.size = (size_t)(kept * (double)contents.size);
  CHECK(file_write(path.text, &contents, 1));
  free(contents.data);
  return path;
}

static void gzip_is_read_as_far_as_the_card_goes(void) {
  CHECK_OK(try_path(gzipped(MASSES, 0, 1).text));
  CHECK(value_of("MT") == 172.7);
  CHECK_FAILS(try_path(gzipped(MASSES, 20000, 0.9).text), SK_ERROR_IO, "damaged or cut off");
  CHECK_OK(try_path(gzipped("<slha>\n" MASSES "</slha>\n", 20000, 0.9).text));
  CHECK(value_of("MH") == 124);
  CHECK_FAILS(try_path(gzipped("<header>\n</header>\n", 20000, 0.9).text), SK_ERROR_ARGUMENT,
              "holds no card");
}

static void malformed_files_are_refused_with_the_line(void) {
  static const char *const cases[][2] = {
      {"", "card.dat holds no card"},
      {"# only a comment\n", "no Block or DECAY line"},
      {"\nMy card\n" MASSES, "card.dat, line 2: 'My' stands before any Block"},
      {"# Run card\n  tag_1 = run_tag ! name\n", "line 2: this looks like a run card"},
      {"10000=nevents\n", "a run card, and a param card is needed"},
      {"import model sm\n", "a card of MadGraph's commands"},
      {"Block # mass\n", "line 1: 'Block' has no name"},
      {"Block MASS\r\n 6,173\r\n", "line 2: '6,173' is not a whole number"},
      {"Block MASS\r 5 4\rBlok YUKAWA\r", "line 3: 'Blok' is not a whole number"},
      {"Block MASS\n \x1b[1m 173\n", "'?[1m'"},
      {"Block MGCKM\n 1 1.0\n", "line 2: '1.0' is not a whole number"},
      {"DECAY\n", "has no particle code"},
      {"DECAY t 1.5\n", "'t' is not a whole number"},
      {MASSES "DECAY 6 1.5\n 4 1.27\n", "line 8: '4' follows a DECAY line"},
      {"DECAY 6 1.5\nDECAYS 23 2.4\n", "line 2: 'DECAYS' follows a DECAY line"},
      {"<LesHouchesEvents>\n<init>\n<slha>\n" MASSES "</slha>\n", "no header with a <slha>"},
      {"<header>\n", "no header with a <slha>"},
      {"<header>\n<slha>\n" MASSES, "cut off"}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    CHECK_FAILS(try_text(cases[k][0]), SK_ERROR_ARGUMENT, cases[k][1]);
    CHECK(!card);
  }
  const Path utf16 = fixture_path("utf16.dat");
  CHECK(file_write(utf16.text, &(Bytes){"\xff\xfe#\0\n\0", 6}, 1));
  CHECK_FAILS(try_path(utf16.text), SK_ERROR_ARGUMENT, "ASCII or UTF-8");
  CHECK_FAILS(try_path(fixture_path("absent.dat").text), SK_ERROR_IO, "absent.dat: No such file");
  CHECK_FAILS(try_path(fixture_path("").text), SK_ERROR_IO, "Is a directory");
  CHECK_FAILS(try_path(NULL), SK_ERROR_ARGUMENT, "path is NULL");
}

static void a_doubtful_value_is_unknown(void) {
  static const char *const unreadable[] = {"",     "172,5", "1 72.5", "172GeV", "1.7e",
                                           "0x10", "nan",   "inf",    "1e999",  "1e-999"};
  for (size_t k = 0; k < LENGTH(unreadable); k++) {
    char text[64];
    snprintf(text, sizeof text, "Block MASS\n 6 %s\n", unreadable[k]);
    check_warning(text, "card.dat, line 2: MT (Block MASS 6) is '");
    check_unknown("MT", "not a number");
  }
  check_warning("Block MASS\n 6 scan:[1, 2]\n", NULL);
  check_unknown("MT", "not a number");
  check_warning("DECAY 25 Auto\nDECAY 6 auto@NLO\n", NULL);
  check_unknown("WH", "WH (DECAY 25) is Auto");
  check_unknown("WT", "is Auto");
  check_warning("DECAY 6 -1.5\n", "must be positive or 0");
  check_unknown("WT", "is -1.5");
  check_warning(INPUTS "Block MASS\n 23 0\n", "must be positive");
  CHECK(isnan(value_of("MW")) && isnan(value_of("vev")) && value_of("ee") > 0);
  check_warning(MASSES "Block MASS\n 6 173\n 6 172.7\n", "line 3: MT");
  check_unknown("MT", "line 8 gives another value");
  check_warning(INPUTS "Block MASS\n 23 50\n",
                "no usable value for MW follows from aEWM1, Gf and MZ");
  CHECK(isnan(value_of("MW")) && value_of("gs") > 0);
}

static void a_missing_line_is_zero_only_where_madgraph_omits_it(void) {
  check_warning("Block MASS\n 4 1.3\n 5 0\n 6 173\n", NULL);
  static const char *const zeros[] = {"MM", "Me", "WTau", "ymb", "ymm", "yme"};
  for (size_t k = 0; k < LENGTH(zeros); k++) {
    CHECK(value_of(zeros[k]) == 0);
    check_words(sk_card_note(card, index_of(zeros[k])), "is missing, so it is 0");
  }
  static const char *const unknown[] = {"aEWM1", "Gf",    "aS", "MZ", "MH", "MTA", "ymt",
                                        "ymc",   "ymtau", "WT", "WZ", "WW", "WH"};
  for (size_t k = 0; k < LENGTH(unknown); k++)
    check_unknown(unknown[k], "is missing");
  check_warning("Block MGYUKAWA\n 5 4.2\n 15 0\nBlock MASS\n 5 0\n 15 0\n", NULL);
  check_unknown("ymb", "MGYUKAWA is not used");
  CHECK(value_of("ymtau") == 0);
}

static void an_ignored_line_that_disagrees_draws_a_warning(void) {
  static const char *const cases[][2] = {
      {INPUTS MASSES " 24 80.419\n", NULL},
      {INPUTS MASSES " 24 80.385\n", "line 11: Block MASS 24 (80.385) is ignored: MW = 80.419"},
      {INPUTS " 4 91.188\n" MASSES, NULL},
      {INPUTS " 4 91.1876\n" MASSES, "SMINPUTS 4 (91.1876) is ignored: MZ = 91.188"},
      {INPUTS " 6 173\n" MASSES, "MT = 172.7"},
      {MASSES " 1 0\n 21 0.0\nDECAY 5 0\n", NULL},
      {MASSES " 3 0.1\n", "gives s no mass"},
      {"Block YUKAWA\n 2 0.002\n", "gives u no Yukawa coupling"},
      {"DECAY 5 1e-12\n", "gives b no width"},
      {"Block Wolfenstein\n 1 0\n 2 0.8\n", NULL},
      {"Block Wolfenstein\n 1 0.2253\n 2 0.8\n", NULL},
      {"Block CKMBLOCK\n 1 0.2277\n", "a unit CKM matrix"},
      {"Block MGCKM\n 1 1 1.0E-00\n 1 2 0\n", NULL},
      {"Block MGCKM\n 1 1 0.975\n", "a unit CKM matrix"},
      {"Block VCKM Q=91\n 3 3 1\n 2 1 0.2\n 1 2 0.2\n", "lacks what Block VCKM sets"},
      {"Block VCKMIN\n 1 0\n 2 0.04\n", "lacks what Block VCKMIN sets"},
      {"Block np\n 1 0\n 1 2 0.0D0\nBlock LOOP\n 1 91\nBlock QNUMBERS 82\n 3 8\n", NULL},
      {"Block np\n 1 0\n 2 1e-9\nBlock X\n scan:[0, 1]\nBlock NP\n 3 1\n", "Block np,X sets"}};
  for (size_t k = 0; k < LENGTH(cases); k++)
    check_warning(cases[k][0], cases[k][1]);
  CHECK_OK(try_text(cases[1][0]));
  CHECK_CLOSE(value_of("MW"), 80.41900244575616, 1e-15);
}

static void an_antiparticle_stands_for_its_particle(void) {
  check_warning("Block MASS\n -11 5e-4\n 6 173\n -6 173\nDECAY -24 2.1\n", NULL);
  CHECK(value_of("Me") == 5e-4 && value_of("MT") == 173 && value_of("WW") == 2.1);
  check_warning("Block MASS\n 11 0\n -11 5e-4\n", "line 3 gives another value");
}

static void too_many_warnings_end_with_one_that_says_so(void) {
  char text[1024] = "";
  for (int key = 1; key <= 25; key++)
    sprintf(strchr(text, '\0'), "DECAY %d x\nBlock MASS\n %d x\n", key, key);
  CHECK_OK(try_text(text));
  int count = 0;
  while (sk_card_warning(card, count))
    count++;
  check_words(sk_card_warning(card, count - 1), "further warnings are left out");
}

int main(void) {
  RUN(each_input_has_its_own_line);
  RUN(spellings_and_containers_do_not_matter);
  RUN(only_comments_and_headers_may_have_long_lines);
  RUN(gzip_is_read_as_far_as_the_card_goes);
  RUN(malformed_files_are_refused_with_the_line);
  RUN(a_doubtful_value_is_unknown);
  RUN(a_missing_line_is_zero_only_where_madgraph_omits_it);
  RUN(an_ignored_line_that_disagrees_draws_a_warning);
  RUN(an_antiparticle_stands_for_its_particle);
  RUN(too_many_warnings_end_with_one_that_says_so);
  sk_card_destroy(card);
  return 0;
}
