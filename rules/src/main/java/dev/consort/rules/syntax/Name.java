package dev.consort.rules.syntax;

import dev.consort.algebra.ExpressionText;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import java.util.regex.Pattern;

/** A name as it was written. */
public record Name(String text, Place place) {
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*");

  public static boolean isIdentifier(String text) {
    return WORD.matcher(text).matches() && !text.equals("_");
  }

  /** A relation's name as a fact writes it: in quotes, unless it is a word or a peer's word. */
  public static String spelling(String relation) {
    String peer = Relation.peerOf(relation);
    boolean isPlain =
        peer.isEmpty()
            ? isIdentifier(relation)
            : isIdentifier(peer) && isIdentifier(relation.substring(peer.length() + 1));
    return isPlain ? relation : ExpressionText.literal(relation);
  }

  /** What it is compared by, unless it is a variable's. */
  public String key() {
    return Relation.nodeOf(text);
  }

  @Override
  public String toString() {
    return text;
  }
}
