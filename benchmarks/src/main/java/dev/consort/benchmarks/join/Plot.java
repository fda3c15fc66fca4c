package dev.consort.benchmarks.join;

import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/** An SVG of results over time, as panels two abreast. */
final class Plot {
  private static final int PANEL_WIDTH = 380;
  private static final int PANEL_HEIGHT = 230;
  private static final int WIDTH = 270;
  private static final int HEIGHT = 160;
  private static final int POINTS = 60;
  private static final List<String> STROKES =
      List.of(
          "stroke='#0072b2' stroke-width='2.5'",
          "stroke='#d55e00' stroke-width='1.5' stroke-dasharray='6 3'",
          "stroke='#009e73' stroke-width='1.5' stroke-dasharray='2 2'");

  private final Formatter body = new Formatter(Locale.ROOT);
  private int panels;

  /** Draws curves up to a time. */
  void add(String title, List<Curve> curves, long nanos) {
    double most = curves.stream().mapToLong(curve -> curve.resultsAt(nanos)).max().orElseThrow();
    body.format(
        "<g transform='translate(%d %d)'>\n",
        panels % 2 * PANEL_WIDTH + 70, panels / 2 * PANEL_HEIGHT + 35);
    body.format("<text y='-14' font-weight='bold'>%s</text>\n", title);
    body.format("<path d='M0 0V%dH%d' fill='none' stroke='#666'/>\n", HEIGHT, WIDTH);
    body.format("<text x='-6' y='8' text-anchor='end'>%.0fM</text>\n", most / 1e6);
    body.format("<text x='-6' y='%d' text-anchor='end'>results</text>\n", HEIGHT / 2);
    body.format("<text x='-6' y='%d' text-anchor='end'>0</text>\n", HEIGHT);
    body.format(
        "<text x='%d' y='%d' text-anchor='end'>%.1f s</text>\n", WIDTH, HEIGHT + 16, nanos / 1e9);
    for (int i = 0; i < curves.size(); i++) {
      body.format("<path fill='none' %s d='M12 %dh28M0 %d", STROKES.get(i), 8 + 16 * i, HEIGHT);
      for (int point = 1; point <= POINTS; point++) {
        double share = curves.get(i).resultsAt(nanos * point / POINTS) / most;
        body.format(" %d %.1f", WIDTH * point / POINTS, HEIGHT * (1 - share));
      }
      body.format("'/>\n<text x='46' y='%d'>%s</text>\n", 12 + 16 * i, curves.get(i).algorithm);
    }
    body.format("</g>\n");
    panels++;
  }

  String svg() {
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='12'>
        <rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """
        .formatted(2 * PANEL_WIDTH, (panels + 1) / 2 * PANEL_HEIGHT, body);
  }
}
