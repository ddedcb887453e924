/* How sets of parton densities are found, and which files are read or refused. */
#include "fixture.h"
#include "pdf/pdf.h"
#include "pdf/source.h"

#include <unistd.h>
#include <zlib.h>

#define HEADER "PdfType: central\nFormat: lhagrid1\n---\n"
#define X "1e-3 1e-2 0.1 1\n"
#define ROWS "1 2\n3 4\n5 6\n7 8\n9 10\n11 12\n0 0\n0 0\n"
#define LOW X "1 4\n1 21\n" ROWS "---\n"
#define GRID HEADER LOW X "4 1e4\n1 21\n" ROWS "---\n"
#define INFO "Flavors: [1, 21]\nSetIndex: 700\nQMax: 1e4\n"
#define IPOL INFO "AlphaS_Type: ipol\n"

static sk_error error;

/* The gluon of GRID, at a knot. */
static void check_set(const char *set, const char *name, int id, double gluon) {
  sk_pdf *pdf;
  double value;
  CHECK_OK(sk_pdf_open(set, &pdf, &error));
  CHECK_OK(sk_pdf_xf(pdf, 21, 1, &(double){0.01}, &(double){1}, &value, &error));
  const sk_pdf_info *info = sk_pdf_describe(pdf);
  CHECK_MESSAGE(strcmp(info->name, name) == 0 && info->lhapdf_id == id && value == gluon,
                "%s is %s, %d, with %g", set, info->name, info->lhapdf_id, value);
  sk_pdf_destroy(pdf);
}

static void check_refusal(const char *set, sk_status status, const char *words) {
  sk_pdf *pdf;
  CHECK_FAILS(sk_pdf_open(set, &pdf, &error), status, words);
  CHECK(!pdf);
}

static const char *write_set(const char *info, const char *grid) {
  fixture_file("s/s.info", info);
  fixture_file("s/s_0000.dat", grid);
  return "s";
}

static void sets_are_found(void) {
  fixture_file("second/a/a.info", INFO);
  fixture_file("second/a/a_0000.dat", GRID);
  fixture_file("second/a/a_0012.dat", "ForcePositive: 0\nSetIndex: 800\n---\n" X "1 1e4\n21\n"
                                      "1\n1\n-7\n1\n1\n1\n1\n1\n---\n");
  fixture_file("third/a/a.info", "Flavors: [");
  fixture_file("renamed/b.info", INFO);
  fixture_file("renamed/b_0000.dat", GRID);
  fixture_file("lone_0000.dat", GRID);
  fixture_file("bare/bare_0000.dat", GRID);

  CHECK(unsetenv("LHAPDF_DATA_PATH") == 0 && unsetenv("LHAPATH") == 0);
  check_refusal("a", SK_ERROR_IO, "LHAPDF_DATA_PATH is not set");
  CHECK(setenv("LHAPDF_DATA_PATH", ":first:second/:third::", 1) == 0);
  check_set("a", "a", 700, 6);
  check_set("a/0", "a", 700, 6);
  check_set("a/12", "a/12", 812, -7);
  check_set("second/a/", "a", 700, 6);
  check_set("second/a/12", "a/12", 812, -7);
  check_set("second/a/a_0000.dat", "a", 700, 6);
  check_set(fixture_path("renamed").text, "b", 700, 6);
  check_set("lone_0000.dat", "lone", 0, 6);
  check_refusal("a/3", SK_ERROR_IO, "no member 3: a_0003.dat is missing");
  check_refusal("c", SK_ERROR_IO, "no set in LHAPDF_DATA_PATH=:first");
  check_refusal("second/c", SK_ERROR_IO, "no such file or folder");
  check_refusal("bare", SK_ERROR_IO, "with one .info file");
  check_refusal("renamed/b.info", SK_ERROR_ARGUMENT, "name its folder");
  check_refusal("", SK_ERROR_ARGUMENT, "empty");
}

static void add_set(const char *folder, const char *name, const char *index) {
  char path[128], info[128];
  snprintf(info, sizeof info, "Flavors: [1, 21]\nSetIndex: %s\n", index);
  snprintf(path, sizeof path, "%s/%s/%s.info", folder, name, name);
  fixture_file(path, info);
  for (int member = 0; member < 3; member++) {
    snprintf(path, sizeof path, "%s/%s/%s_%04d.dat", folder, name, name, member);
    fixture_file(path, GRID);
  }
}

static void sets_are_found_by_lhapath_and_id(void) {
  add_set("old", "fit", "247000");
  add_set("old", "fresh", "");
  add_set("new", "private", "990000");
  add_set("new", "12345", "5");
  fixture_file("old/broken/broken.info", "SetIndex: [");
  CHECK(unsetenv("LHAPDF_DATA_PATH") == 0 && unsetenv("LHAPATH") == 0);
  check_refusal("247000", SK_ERROR_IO, "LHAPDF ID 247000: LHAPDF_DATA_PATH is not set, nor is");
  CHECK(setenv("LHAPATH", "absent:old", 1) == 0);
  check_set("fit", "fit", 247000, 6);
  check_set("247000", "fit", 247000, 6);
  check_set("247002", "fit/2", 247002, 6);
  check_refusal("247003", SK_ERROR_IO, "old/fit has no member 3");
  check_refusal("246999", SK_ERROR_IO, "ID 246999: no set in LHAPATH=absent:old");

  CHECK(setenv("LHAPDF_DATA_PATH", "new", 1) == 0);
  check_set("12345", "12345", 5, 6);
  add_set("new", "copy", "247000");
  check_refusal("247001", SK_ERROR_ARGUMENT, "sets copy and fit both have the SetIndex 247000");
  fixture_file("old/pdfsets.index", "10 fresh 1\n247000 fit 1\n989000 far 1\n");
  check_set("247001", "fit/1", 247001, 6);
  check_set("12", "fresh/2", 12, 6);
  check_set("990001", "private/1", 990001, 6);
  add_set("new", "derived", "989000");
  check_refusal("989001", SK_ERROR_IO,
                "member 1 of far, but no set in LHAPDF_DATA_PATH=new or LHAPATH=absent:old has");
}

static void check_alpha_s(const char *info) {
  sk_pdf *pdf;
  double value;
  CHECK_OK(sk_pdf_open(write_set(info, GRID), &pdf, &error));
  CHECK_OK(sk_pdf_alpha_s(pdf, 1, &(double){10}, &value, &error));
  CHECK_CLOSE(value, 0.2, 1e-14);
  sk_pdf_destroy(pdf);
}

static void check_particle(const char *info, int particle) {
  Pdf *pdf;
  CHECK_OK(pdf_open(write_set(info, GRID), &pdf, &error));
  CHECK(pdf->particle == particle);
  pdf_destroy(pdf);
}

static void metadata_are_read_as_exporters_write_them(void) {
  static const char *const without_id[] = {
      "Flavors:\nSetIndex:\nAuthors:\n", "Flavors: []\nSetIndex: null\nForcePositive: ~\n",
      "Flavors: 1, 21\nSetIndex: ''\nExtrapolator: None\nAlphaS_Type:\nAlphaS_Vals:\n",
      "Flavors: [1, 21, ]\nSetIndex: <index>\n", "{Flavors: [21], SetIndex: -1}"};
  for (size_t i = 0; i < LENGTH(without_id); i++)
    check_set(write_set(without_id[i], GRID), "s", 0, 6);
  check_set(write_set(INFO, "SetIndex:\n" GRID), "s", 700, 6);

  check_alpha_s(IPOL "AlphaS_Qs: 1, 10, 100\nAlphaS_Vals: 0.4,0.2,0.1,\nAlphaS_Lambda4: 0\n");
  check_alpha_s(IPOL "AlphaS_Qs: 1 10\n  100\nAlphaS_Vals: [0.4 0.2\n 0.1]\n");
  check_alpha_s(IPOL "AlphaS_Qs: '[1, 10, 100]'\nAlphaS_Vals:\n- 0.4\n- 0.2\n- 0.1\n");
  check_alpha_s(IPOL "Knots: &id001 [1, 10]\nAlphaS_Qs: *id001\nAlphaS_Vals: ['0.4', '0.2']\n");

  check_particle(INFO "Particle:", 2212);
  check_particle(INFO "Particle: Proton", 2212);
  check_particle(INFO "Particle: antiproton", -2212);
  check_particle(INFO "Particle: '1000822080'", 1000822080);
}

/* The caller frees it. */
static char *repeated(const char *before, const char *piece, size_t count, const char *after) {
  char *text = malloc(strlen(before) + count * strlen(piece) + strlen(after) + 1);
  CHECK(text);
  char *end = stpcpy(text, before);
  for (size_t i = 0; i < count; i++)
    end = stpcpy(end, piece);
  stpcpy(end, after);
  return text;
}

static void files_past_a_limit_are_refused(void) {
  static const struct {
    bool in_info;
    const char *before, *piece;
    size_t count;
    const char *after, *words;
  } cases[] = {
      {true, INFO, "# a remark\n", 100000, "", "s.info is larger than 1 MiB"},
      {true, INFO "Deep: ", "[", 1000000, "", "brackets more than 16 deep"},
      {true, INFO "Many: [", "&a 1, ", 101, "]", "more than 100 YAML anchors"},
      {false, "", "Key: value\n", 100000, GRID, "header is larger than 1 MiB"},
      {false, HEADER, "1 ", 600000, "", "s_0000.dat has a line that is longer than 1 MiB"},
      {false, HEADER, "1e-3 ", 10000, "1\n1 4\n21\n", "line 6: the grid has 10001 knots in x"}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    char *text = repeated(cases[i].before, cases[i].piece, cases[i].count, cases[i].after);
    check_refusal(cases[i].in_info ? write_set(text, GRID) : write_set(INFO, text), SK_ERROR_LIMIT,
                  cases[i].words);
    free(text);
  }
  char *text = repeated(IPOL "AlphaS_Vals: [1]\nAlphaS_Qs: ", "1, ", 10001, "");
  check_refusal(write_set(text, GRID), SK_ERROR_ARGUMENT, "AlphaS_Qs has more than 10000 numbers");
  free(text);
}

static void files_are_read_as_people_save_them(void) {
  check_set(
      write_set("\xEF\xBB\xBF---\r\nAuthors: M\xFCller\r\nFlavors: [1,\r\n21,]\r\nSetIndex:\t7",
                "\xEF\xBB\xBF# from a fit\r\n--- \r\n 1D-3\t1.d-2 .1 +1 \r\n\r\n1 4\r1 0\r"
                "# x f\n1 2\n3 4\n5 0.6E+01\n7 8\n9 10\n11 12\n1e-400 0\n0 0\n---"),
      "s", 7, 6);
  check_set(write_set(INFO, "---\n1e-2 1e-2 0.1 1\n1 1e4\n21\n0\n0\n6\n6\n1\n1\n0\n0\n---\n"), "s",
            700, 6);
  check_set(write_set(INFO, "---\n" X "1 1e4\n1 21\n1e+00-2e+00\n3e+000 4e-100\n5.0e+006.0e+00\n7 "
                            "8\n9 10\n11 12\n0 0\n0 0\n---\n"),
            "s", 700, 6);
  check_set(write_set(INFO, HEADER X "1 1e4\n1 21\n" ROWS), "s", 700, 6);
  check_set(write_set("Flavors:\xC2\xA0[21]\nSetIndex:\xC2\xA0"
                      "7",
                      GRID),
            "s", 7, 6);
  check_set(write_set(INFO, GRID "\n# the end\n\n"), "s", 700, 6);

  fixture_file("z/z.info", INFO);
  gzFile file = gzopen("z/z_0000.dat.gz", "wb");
  CHECK(file && gzputs(file, GRID) > 0 && gzclose(file) == Z_OK);
  check_set("z", "z", 700, 6);
  CHECK(truncate("z/z_0000.dat.gz", 60) == 0);
  check_refusal("z", SK_ERROR_IO, "gzip data are damaged or cut off");
}

static void a_grid_is_refused_wherever_it_is_cut_off(void) {
  for (size_t length = 0; length + 1 < strlen(GRID); length++) {
    if (length == strlen(GRID) - strlen("---\n"))
      continue; /* all numbers are there */
    char text[sizeof GRID] = "";
    memcpy(text, GRID, length);
    check_refusal(write_set(INFO, text), SK_ERROR_ARGUMENT, "s/s_0000.dat");
    CHECK_MESSAGE(strstr(error.message, "cut off"), "at %zu: %s", length, error.message);
  }
}

static void malformed_grids_are_refused(void) {
  static const char *const cases[][2] = {
      {"Format: lhagrid2\n---\n" LOW, "line 1: Format 'lhagrid2' is not supported"},
      {"Interpolator: linear\n---\n" LOW, "Interpolator 'linear' is not supported"},
      {"text\n---\n" LOW, "line 1: expected 'Key: value'"},
      {HEADER "0.01 0.1 1\n1 4\n", "line 4: a subgrid needs at least 4 knots in x"},
      {HEADER "0 0.01 0.1 1\n1 4\n", "line 4: the knots in x must be positive and rise"},
      {HEADER X "1 4 3\n21\n", "line 5: the knots in Q must be positive and rise, but number 3"},
      {HEADER X "1 4\n0 21\n" ROWS, "line 6: flavour 21 is listed twice"},
      {HEADER X "1 4\n1.5 21\n" ROWS, "line 6: 1.5 is not a flavour's PDG code"},
      {HEADER X "1 4\n1 2 21\n" ROWS, "line 7: 2 values for 3 flavours"},
      {HEADER X "1 4\n1 21\n1 nan\n" ROWS, "line 7: 'nan' is not a usable number"},
      {HEADER X "1 4\n1 21\n1 0,5\n" ROWS, "line 7: '0,5' is not a usable number"},
      {HEADER X "1 4\n1 21\n1 2\n" ROWS "---\n", "line 15: expected '---' after the subgrid's 8"},
      {HEADER X "1 2 4\n1 21\n" ROWS "---\n" LOW,
       "line 15: the subgrid ends without all its values"},
      {HEADER LOW X "5 9\n1 21\n", "line 17: the subgrid starts at Q = 5, but the one before ends"},
      {HEADER LOW "1e-3 1e-2 0.2 1\n4 9\n", "line 16: the knots in x differ"},
      {HEADER LOW X "4 9\n21 1\n" ROWS, "line 18: the flavours differ"}};
  for (size_t i = 0; i < LENGTH(cases); i++)
    check_refusal(write_set("Flavors: []", cases[i][0]), SK_ERROR_ARGUMENT, cases[i][1]);
  check_refusal("/dev/zero", SK_ERROR_ARGUMENT, "is not a text file");
}

static void malformed_metadata_are_refused(void) {
  static const char *const cases[][2] = {
      {"", "s.info is cut off or malformed: it lists no Flavors"},
      {INFO "AlphaS_Qs: [1, 2", "s.info, line 5: malformed or cut-off YAML"},
      {INFO "ForcePositive: 3", "s.info, line 4: ForcePositive must be a whole number from 0 to 2"},
      {INFO "Extrapolator: linear", "Extrapolator 'linear' is not supported; these are: contin"},
      {INFO "Particle: lead", "line 4: Particle must be a PDG code"},
      {INFO "SetIndex: 12a", "line 4: SetIndex must be a whole number"},
      {INFO "AlphaS_Type: spline", "AlphaS_Type 'spline' is not supported; these are: ipol, ode"},
      {INFO "AlphaS_Vals: [0.2]", "AlphaS_Vals needs 'AlphaS_Type: ipol'"},
      {IPOL "AlphaS_Qs: [1, 2]", "ipol needs AlphaS_Qs and AlphaS_Vals"},
      {IPOL "AlphaS_Qs: [2, 1]\nAlphaS_Vals: [1, 1]", "line 5: AlphaS_Qs must be two or more"},
      {IPOL "AlphaS_Qs: [1, 2]\nAlphaS_Vals: [1]", "line 6: AlphaS_Vals needs a positive number"},
      {IPOL "AlphaS_Qs: [1, 2]\nAlphaS_Vals: [1, x]", "holds something that is not a number"},
      {INFO "AlphaS_Type: ode", "ode needs AlphaS_MZ"},
      {INFO "AlphaS_Type: ode\nAlphaS_MZ: 118", "ode has no solution"},
      {INFO "AlphaS_Type: analytic", "analytic needs AlphaS_Lambda"},
      {INFO "AlphaS_Lambda4: 0.3\nFlavorScheme: fixed", "AlphaS_Lambda5"},
      {INFO "AlphaS_Lambda4: 0.3\nAlphaS_OrderQCD: 0", "AlphaS_OrderQCD must be"}};
  for (size_t i = 0; i < LENGTH(cases); i++)
    check_refusal(write_set(cases[i][0], GRID), SK_ERROR_ARGUMENT, cases[i][1]);
}

static void numbers_are_rounded_as_strtod_does(void) {
  for (int k = 0; k < 20000; k++) {
    char word[64];
    const int length =
        snprintf(word, sizeof word, k % 2 ? "%.*e" : "%.*E", k % 19, sin(k) * pow(10, k % 83 - 41));
    double number;
    CHECK_MESSAGE(pdf_parse_number(word, (size_t)length, &number) && number == strtod(word, NULL),
                  "%s", word);
  }
  static const char *const bad[] = {"1.2.e+00", "-.-1e+00", "1.0e+0x", "x.0e+00", "-e+00"};
  for (size_t k = 0; k < LENGTH(bad); k++)
    CHECK_MESSAGE(!pdf_parse_number(bad[k], strlen(bad[k]), &(double){0}), "%s", bad[k]);
}

int main(void) {
  CHECK(chdir(fixture_path(".").text) == 0);
  RUN(sets_are_found);
  RUN(sets_are_found_by_lhapath_and_id);
  RUN(metadata_are_read_as_exporters_write_them);
  RUN(files_past_a_limit_are_refused);
  RUN(files_are_read_as_people_save_them);
  RUN(a_grid_is_refused_wherever_it_is_cut_off);
  RUN(numbers_are_rounded_as_strtod_does);
  RUN(malformed_grids_are_refused);
  RUN(malformed_metadata_are_refused);
  return 0;
}
