package dev.consort.project.sources;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Relation;
import dev.consort.broker.split.Cells;
import dev.consort.formats.Format;
import java.util.ArrayList;
import java.util.List;

/** Tells XML sources from others, and checks their declarations. */
final class XmlSources {
  static final String NO_ROWS = "an XML file needs the option `rows`";
  static final String ROWS_HELP = "name the elements that are rows, as in rows = \"/feed/entry\"";

  private static final List<String> OTHER_FORMATS_OPTIONS =
      List.of("header", "separator", "quote", "sheet", "merged", "encoding");

  private XmlSources() {}

  /** Feeds go by many extensions, so {@code rows} is enough to say that a file is XML. */
  static boolean isXml(String file, SourceOptions options) {
    return options.records().formatOf(file).map(Format.XML::equals).orElse(options.rows() != null);
  }

  /** What is wrong with a source whose options are each valid. */
  static List<Problem> check(Relation source, Feed.External feed) {
    SourceOptions options = SourceOptions.of(feed.options());
    boolean xml = isXml(feed.location(), options);
    List<Problem> problems = new ArrayList<>();
    for (Feed.Option option : feed.options()) {
      if (xml ? OTHER_FORMATS_OPTIONS.contains(option.name()) : option.name().equals("rows")) {
        String applies = xml ? "` does not apply to XML" : "` applies only to XML";
        problems.add(
            problem("option `" + option.name() + applies, option.place())
                .withHelp(option.name().equals("encoding") ? "XML declares its own encoding" : ""));
      }
    }
    if (xml && options.rows() == null) {
      problems.add(problem(NO_ROWS, feed.place()).withHelp(ROWS_HELP));
    }
    for (int i = 0; xml && i < feed.selectors().size(); i++) {
      String path = feed.selectors().get(i);
      try {
        if (!path.isEmpty()) {
          new Cells().add(path);
        }
      } catch (IllegalArgumentException invalid) {
        problems.add(problem(inColumn(source.columns().get(i).name(), invalid), feed.place()));
      }
    }
    return problems;
  }

  static String inColumn(String column, Exception error) {
    return "in the path of column `" + column + "`: " + error.getMessage();
  }

  private static Problem problem(String message, Place place) {
    return Problem.of(Problem.Category.INPUT, message).at(place);
  }
}
