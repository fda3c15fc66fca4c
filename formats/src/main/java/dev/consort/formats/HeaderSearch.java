package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header of delimited text, and with it the separator: the first line that has the wanted
 * columns. A line that starts with {@code #} may be the header, as {@code #CHROM} is, or may only
 * speak of the columns, so it counts only if the table does not begin with another.
 */
final class HeaderSearch {
  private static final List<Character> USUAL_SEPARATORS = List.of(',', '\t', ';', '|');

  /** A header, and the splitter that has taken its shape. */
  record Found(Header header, DelimitedRecord cells) {}

  private final Lines lines;
  private final ReadOptions options;
  private final WantedColumns selection;
  private final List<Character> separators;
  private @Nullable Header closest;
  private @Nullable FormatException malformed;
  private int titleLines;

  HeaderSearch(Lines lines, char likelySeparator, ReadOptions options, WantedColumns selection) {
    this.lines = lines;
    this.options = options;
    this.selection = selection;
    separators = separators(likelySeparator, options);
  }

  /** The separators to try, the likeliest first. */
  static List<Character> separators(char likely, ReadOptions options) {
    if (options.separator() != null) {
      return List.of(options.separator());
    }
    List<Character> separators = new ArrayList<>(USUAL_SEPARATORS);
    separators.remove((Character) likely);
    separators.add(0, likely);
    return separators;
  }

  /** Leaves the lines so that the next one is the first that may be a record. */
  Found header() {
    Found remark = null;
    int mostTitleLines = options.headerLine() > 0 ? 0 : WantedColumns.MAX_TITLE_RECORDS;
    while (titleLines <= mostTitleLines && lines.next()) {
      if (lines.isBlank() || lines.line() < options.headerLine()) {
        continue;
      }
      boolean isRemark = options.headerLine() == 0 && (lines.startsWith("#") || isComment());
      Found found = headerHere(isRemark);
      if (found != null && !isRemark) {
        return found;
      }
      if (found != null) {
        remark = found;
      } else if (remark != null && (!isRemark || (!isComment() && fits(remark)))) {
        lines.repeat();
        return remark;
      }
      lines.shrink(0);
      titleLines += isRemark ? 0 : 1;
    }
    if (remark != null) {
      return remark;
    }
    if (closest != null && (malformed == null || !closest.isTitle())) {
      throw selection.whyNot(closest);
    }
    throw malformed == null ? selection.noHeader(lines.file(), options) : malformed;
  }

  /** For a file without a header. It leaves the lines so that this record is the next. */
  DelimitedRecord firstRecord() {
    do {
      if (!lines.next()) {
        throw Records.empty(lines.file());
      }
    } while (lines.isBlank() || isComment());
    int needed = selection.keepsOthers() ? 2 : selection.wanted().size();
    for (char separator : separators) {
      var candidate = new DelimitedRecord(lines, separator, options);
      if (trySplit(lines, candidate) == null && candidate.count() >= needed) {
        return asFirst(candidate);
      }
    }
    var likely = new DelimitedRecord(lines, separators.get(0), options);
    lines.shrink(0);
    likely.split();
    if (!selection.keepsOthers()) {
      throw lines
          .error(
              0,
              "expected " + needed + " cells, but this record has " + likely.count(),
              lines.startsWith("#")
                  ? DelimitedReader.COMMENT_HELP
                  : "name the character between cells with the `separator` option")
          .as(Kind.NEEDS_OPTION);
    }
    return asFirst(likely);
  }

  private DelimitedRecord asFirst(DelimitedRecord record) {
    record.adoptShape();
    lines.repeat();
    return record;
  }

  private @Nullable Found headerHere(boolean isRemark) {
    for (char separator : separators) {
      var candidate = new DelimitedRecord(lines, separator, options);
      FormatException fault = trySplit(lines, candidate);
      if (fault != null) {
        malformed = titleLines == 0 && !isRemark && malformed == null ? fault : malformed;
      } else if (!candidate.isBlank()) {
        var header = new Header(candidate.texts(), lines.file(), lines.line());
        if (selection.isMetBy(header, closest, options)) {
          candidate.adoptShape();
          return new Found(header, candidate);
        }
        closest = selection.closer(closest, header);
      }
    }
    return null;
  }

  private boolean isComment() {
    return options.comment() != null && lines.startsWith(options.comment());
  }

  private boolean fits(Found header) {
    return trySplit(lines, header.cells()) == null
        && header.cells().count() == header.header().names().size();
  }

  static @Nullable FormatException trySplit(Lines lines, DelimitedRecord candidate) {
    lines.shrink(0);
    try {
      candidate.split();
      return null;
    } catch (FormatException fault) {
      if (fault.getCause() != null) {
        throw fault;
      }
      return fault;
    }
  }
}
