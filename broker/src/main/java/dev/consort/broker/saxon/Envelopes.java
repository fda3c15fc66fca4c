package dev.consort.broker.saxon;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the constant element around a whole query, in text that only Saxon can parse. A guess from
 * the text is right exactly if the rewritten query compiles, since only then was the part between
 * the braces one expression.
 */
final class Envelopes {
  /** The processing instruction that a rewritten query puts in an envelope that stays unsent. */
  static final String UNSENT = "consort-unsent";

  private static final String COMMENT = "\\(:(?s:.*?):\\)";
  private static final Pattern OPENING =
      Pattern.compile(
          "(?:^|;)(?:\\s++|(?>"
              + COMMENT
              + ")|\\()*+"
              + "(?:<([^\\s<>/]++)(?:\\s++[^\\s=>]++\\s*+=\\s*+(?:\"[^\"{]*+\"|'[^'{]*+'))*+\\s*+>"
              + "|element\\s++[^\\s{]++)\\s*+\\{(?!\\{)");
  private static final Pattern TRAILER = Pattern.compile("(?:\\s++|(?>" + COMMENT + ")|\\))*+");

  private Envelopes() {}

  /** The query, rewritten for each place where an envelope may open and close. */
  static List<String> rewritings(String query) {
    List<String> rewritings = new ArrayList<>();
    for (Matcher opening = OPENING.matcher(query); opening.find(); ) {
      String endTag =
          opening.group(1) == null ? "" : "\\s*+</" + Pattern.quote(opening.group(1)) + "\\s*+>";
      Matcher closing = Pattern.compile("}" + endTag).matcher(query);
      closing.region(opening.end(), query.length());
      while (closing.find()) {
        if (TRAILER.matcher(query).region(closing.end(), query.length()).matches()) {
          rewritings.add(
              query.substring(0, opening.end())
                  + guarded(query.substring(opening.end(), closing.start()))
                  + query.substring(closing.start()));
        }
      }
    }
    return rewritings;
  }

  private static String guarded(String inside) {
    return ("let $inside := (%s) return typeswitch ($inside)"
            + " case empty-sequence() return <?%2$s?>"
            + " case Q{http://www.w3.org/2001/XMLSchema}boolean"
            + " return if ($inside) then $inside else <?%2$s?>"
            + " default return $inside")
        .formatted(inside, UNSENT);
  }
}
