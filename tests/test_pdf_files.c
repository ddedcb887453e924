/* How sets of parton densities are found, and which files are read or refused. */
#include "fixture.h"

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

  CHECK(unsetenv("LHAPDF_DATA_PATH") == 0);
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

int main(void) {
  CHECK(chdir(fixture_path(".").text) == 0);
  RUN(sets_are_found);
  RUN(files_are_read_as_people_save_them);
  RUN(a_grid_is_refused_wherever_it_is_cut_off);
  RUN(malformed_grids_are_refused);
  RUN(malformed_metadata_are_refused);
  return 0;
}
