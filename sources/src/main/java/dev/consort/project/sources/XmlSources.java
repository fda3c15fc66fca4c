package dev.consort.project.sources;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.broker.split.ElementCells;
import dev.consort.broker.split.SplitPath;
import dev.consort.formats.Format;
import java.util.ArrayList;
import java.util.List;

/** Tells XML sources from others, and checks their declarations. */
final class XmlSources {
  static final String NO_ROWS = "an XML file needs the option `rows`";
  static final String ROWS_HELP = "name the elements that are rows, as in rows = \"/feed/entry\"";

  private static final List<String> OTHER_FORMATS_OPTIONS =
      List.of(
          "header",
          "separator",
          "quote",
          "backslash_escapes",
          "comment",
          "sheet",
          "merged",
          "encoding");

  private XmlSources() {}

  /**
   * Feeds go by many extensions, {@code .rdf} too, so a path as {@code rows} says that it is XML.
   */
  static boolean isXml(String file, SourceOptions options) {
    Format format = options.records().formatOf(file).orElse(null);
    String rows = options.records().rows();
    boolean isOpen =
        format == null || (format == Format.RDFXML && options.records().format() == null);
    return format == Format.XML || (isOpen && rows != null && rows.contains("/"));
  }

  /** What is wrong with a source whose options are each valid. */
  static List<Problem> check(Relation source, SourceFeed.External feed) {
    SourceOptions options = SourceOptions.of(feed.options());
    boolean xml = isXml(feed.location(), options);
    List<Problem> problems = new ArrayList<>();
    Format format = options.records().formatOf(feed.location()).orElse(Format.JSON);
    boolean hasRows = xml || format == Format.JSON || format == Format.JSONL;
    for (SourceFeed.Option option : feed.options()) {
      if (xml && OTHER_FORMATS_OPTIONS.contains(option.name())) {
        problems.add(
            problem("option `" + option.name() + "` does not apply to XML", option.place())
                .withHelp(option.name().equals("encoding") ? "XML declares its own encoding" : ""));
      } else if (option.name().equals("rows") && !hasRows) {
        problems.add(problem("option `rows` applies only to XML and JSON", option.place()));
      } else if (option.name().equals("rows") && xml) {
        try {
          var unused = new SplitPath(option.value());
        } catch (IllegalArgumentException invalid) {
          problems.add(problem(String.valueOf(invalid.getMessage()), option.place()));
        }
      }
    }
    if (xml && options.records().rows() == null) {
      problems.add(problem(NO_ROWS, feed.place()).withHelp(ROWS_HELP));
    }
    for (int i = 0; xml && i < feed.selectors().size(); i++) {
      String path = feed.selectors().get(i);
      try {
        if (!path.isEmpty()) {
          new ElementCells().add(path);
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
