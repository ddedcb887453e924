/* Draws each histogram in a panel with axes and error bars, three panels to a row. */
#include "plot/plot_svg.h"

#include "support/compose.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Sizes are in pixels. A cell holds one panel's frame and its labels. */
enum { COLUMNS = 3, TITLE_HEIGHT = 64, CELL_WIDTH = 400, CELL_HEIGHT = 290, TICK = 5 };
enum { FRAME_LEFT = 84, FRAME_TOP = 12, FRAME_WIDTH = 300, FRAME_HEIGHT = 220 };

#define SIGMA "&#963;"
#define INK "#1f5fa8"

typedef struct {
  const Histogram *histogram;
  double density; /* turns a bin's sum of weights into pb per GeV or per unit of rapidity */
  bool logarithmic;
  double bottom, top; /* the ends of the y axis, as logarithms if it is logarithmic */
} Panel;

double round_step(double least) {
  const double power = pow(10, floor(log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static Panel make_panel(const Figure *figure, const Histogram *histogram) {
  Panel panel = {.histogram = histogram,
                 .density = figure->title.unit / (double)figure->title.events / histogram->width};
  double lowest = INFINITY, highest = panel.density, below_zero = 0;
  for (int bin = 0; bin < histogram->bins; bin++) {
    const double sum = histogram->sum[bin];
    lowest = sum > 0 ? fmin(lowest, sum * panel.density) : lowest;
    if (sum < 0)
      below_zero = fmin(below_zero, (sum - sqrt(histogram->squares[bin])) * panel.density);
    highest = fmax(highest, (sum + sqrt(histogram->squares[bin])) * panel.density);
  }
  int low_bins = 0;
  for (int bin = 0; bin < histogram->bins; bin++)
    low_bins += histogram->sum[bin] > 0 && histogram->sum[bin] * panel.density < highest / 20;
  panel.logarithmic = histogram->in_gev && below_zero == 0 && low_bins > histogram->bins / 4;
  panel.bottom = panel.logarithmic ? log10(lowest / 2) : below_zero * 1.15;
  panel.top = panel.logarithmic ? log10(highest * 2) : highest * 1.15;
  return panel;
}

static double x_of(const Histogram *histogram, double bin) {
  return FRAME_WIDTH * bin / histogram->bins;
}

static double y_of_level(const Panel *panel, double level) {
  return FRAME_HEIGHT * fmin(1, (panel->top - level) / (panel->top - panel->bottom));
}

static double y_of(const Panel *panel, double weight) {
  const double density = weight * panel->density;
  if (!panel->logarithmic)
    return y_of_level(panel, density);
  return density <= 0 ? FRAME_HEIGHT : y_of_level(panel, log10(density));
}

static void draw_x_axis(Text *svg, const Histogram *histogram) {
  const double span = histogram->bins * histogram->width, step = round_step(span / 7);
  for (int k = 0; k <= 7; k++) {
    const double value = (ceil(histogram->least / step - 1e-9) + k) * step;
    const double x = FRAME_WIDTH * (value - histogram->least) / span;
    if (x <= FRAME_WIDTH + 0.01)
      text_add(svg,
               "<path d='M%.1f %dv%d' stroke='black'/>"
               "<text x='%.1f' y='%d' text-anchor='middle'>%.9g</text>\n",
               x, FRAME_HEIGHT, -TICK, x, FRAME_HEIGHT + 16, value);
  }
  text_add(svg, "<text x='%d' y='%d' text-anchor='middle' font-size='14'>%s (%s)%s</text>\n",
           FRAME_WIDTH / 2, FRAME_HEIGHT + 38, histogram->symbol, histogram->subject,
           histogram->in_gev ? " [GeV]" : "");
}

static void draw_y_axis(Text *svg, const Panel *panel) {
  const double rough = (panel->top - panel->bottom) / 6;
  const double step = round_step(panel->logarithmic ? fmax(rough, 1) : rough);
  for (int k = 0; k <= 6; k++) {
    const double level = (ceil(panel->bottom / step) + k) * step, y = y_of_level(panel, level);
    if (level <= panel->top)
      text_add(svg,
               "<path d='M0 %.1fh%d' stroke='#e0e0e0'/>"
               "<text x='-6' y='%.1f' text-anchor='end'>%.3g</text>\n",
               y, FRAME_WIDTH, y + 4, panel->logarithmic ? pow(10, level) : level);
  }
  const Histogram *histogram = panel->histogram;
  text_add(svg,
           "<text transform='translate(%d %d) rotate(-90)' text-anchor='middle' font-size='14'>"
           "d" SIGMA "/d%s [pb%s]</text>\n",
           18 - FRAME_LEFT, FRAME_HEIGHT / 2,
           !histogram->in_gev          ? "y"
           : *histogram->symbol == 'm' ? "m"
                                       : histogram->symbol,
           histogram->in_gev ? "/GeV" : "");
}

static void draw_bins(Text *svg, const Panel *panel) {
  const Histogram *histogram = panel->histogram;
  text_add(svg, "<path class='bins' fill='" INK "' fill-opacity='0.15' stroke='" INK "' d='M0 %.0f",
           y_of(panel, 0));
  for (int bin = 0; bin < histogram->bins; bin++)
    text_add(svg, "V%.1fH%.1f", y_of(panel, histogram->sum[bin]), x_of(histogram, bin + 1));
  text_add(svg, "V%.0f'/>\n<path class='errors' stroke='" INK "' d='", y_of(panel, 0));
  for (int bin = 0; bin < histogram->bins; bin++) {
    const double sum = histogram->sum[bin], error = sqrt(histogram->squares[bin]);
    text_add(svg, "M%.1f %.1fV%.1f", x_of(histogram, bin + 0.5), y_of(panel, sum - error),
             y_of(panel, sum + error));
  }
  text_add(svg, "'/>\n");
}

static void draw_panel(Text *svg, const Figure *figure, int index) {
  const Panel panel = make_panel(figure, &figure->histograms[index]);
  text_add(svg, "<g transform='translate(%d %d)'>\n", index % COLUMNS * CELL_WIDTH + FRAME_LEFT,
           TITLE_HEIGHT + index / COLUMNS * CELL_HEIGHT + FRAME_TOP);
  draw_y_axis(svg, &panel);
  draw_bins(svg, &panel);
  draw_x_axis(svg, panel.histogram);
  if (panel.histogram->outside > 0)
    text_add(svg, "<text x='%d' y='14' text-anchor='end' fill='#606060'>%.3g%% outside</text>\n",
             FRAME_WIDTH - 6, 100 * panel.histogram->outside / figure->total_weight);
  text_add(svg, "<rect width='%d' height='%d' fill='none' stroke='black'/>\n</g>\n", FRAME_WIDTH,
           FRAME_HEIGHT);
}

static void draw_figure(Text *svg, const void *context) {
  const Figure *figure = context;
  const PlotTitle *title = &figure->title;
  const int width = COLUMNS * CELL_WIDTH;
  const int height = TITLE_HEIGHT + (figure->count + COLUMNS - 1) / COLUMNS * CELL_HEIGHT;
  /* A letter is about half as wide as it is high, and a title may list many processes. */
  const int font = (int)fmax(8, fmin(20, 2.0 * width / (double)strlen(title->process)));
  text_add(svg,
           "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-family='Helvetica, Arial, sans-serif' font-size='12'>\n"
           "<rect width='%d' height='%d' fill='white'/>\n"
           "<text x='%d' y='28' text-anchor='middle' font-size='%d'>",
           width, height, width, height, width, height, width / 2, font);
  text_add_escaped(svg, title->process);
  text_add(svg,
           "</text>\n<text x='%d' y='52' text-anchor='middle' font-size='14'>beams of %.6g and "
           "%.6g GeV, " SIGMA " = %.5g &#177; %.2g pb, %" PRIu64
           " events; the bars are statistical errors"
           "</text>\n",
           width / 2, title->beams[0], title->beams[1], title->sigma, title->error, title->events);
  for (int index = 0; index < figure->count; index++)
    draw_panel(svg, figure, index);
  text_add(svg, "</svg>\n");
}

sk_status figure_draw(const Figure *figure, char **svg, sk_error *error) {
  return compose(draw_figure, figure, svg, error);
}
