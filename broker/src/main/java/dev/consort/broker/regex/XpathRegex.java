package dev.consort.broker.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression that {@link RegexTranslation} has accepted. It is compiled when first
 * matched, since most subscriptions are seldom woken, and is forgotten if memory runs short.
 */
public final class XpathRegex {
  private record Compiled(Pattern pattern, List<Integer> groups, boolean matchesEmpty) {}

  private static final int SHORT_TEXT = 1000;

  private final String source;
  private final String flags;
  private final boolean onlyFinds;
  private volatile @Nullable SoftReference<Compiled> compiled;

  /** One that {@code onlyFinds} ends each repeat as early as it can, and so reads less text. */
  public XpathRegex(String source, String flags, boolean onlyFinds) {
    this.onlyFinds = onlyFinds;
    this.source = source;
    this.flags = flags;
  }

  /** The meter is told the work that each character read may take. It may throw to stop. */
  public boolean isFoundIn(String text, LongConsumer meter) {
    Matcher matcher = text.length() <= SHORT_TEXT ? prepaid(text, meter) : matcher(text, meter);
    if (!matcher.find()) {
      return false;
    }
    // In XPath no line starts after a last line feed. Nor does one at the end of this probe.
    boolean isAfterLastLine = text.endsWith("\n") && matcher.start() == text.length();
    return !isAfterLastLine || matcher("x", meter).find(1);
  }

  public Matcher matcher(String text, LongConsumer meter) {
    Pattern pattern = compiled().pattern();
    return pattern.matcher(new Metered(text, costOf(pattern), meter));
  }

  /** For one search. The library reads a plain string faster, and can skip to a literal in it. */
  private Matcher prepaid(String text, LongConsumer meter) {
    Pattern pattern = compiled().pattern();
    meter.accept((long) text.length() * costOf(pattern));
    return pattern.matcher(text);
  }

  private static int costOf(Pattern pattern) {
    return 1 + pattern.programSize() / 2;
  }

  /** For each group of the expression, from 0, its number in a {@link #matcher}. */
  public List<Integer> groups() {
    return compiled().groups();
  }

  public boolean matchesEmpty() {
    return compiled().matchesEmpty();
  }

  public boolean isQuoted() {
    return flags.contains("q");
  }

  @Override
  public String toString() {
    return "/" + source + "/" + flags;
  }

  private Compiled compiled() {
    SoftReference<Compiled> held = compiled;
    Compiled found = held == null ? null : held.get();
    if (found == null) {
      var translation = new RegexTranslation(source, flags);
      Pattern pattern = Pattern.compile((onlyFinds ? "(?U)" : "") + translation.out);
      found = new Compiled(pattern, translation.groups, pattern.matches(""));
      compiled = new SoftReference<>(found);
    }
    return found;
  }

  /** One search is linear, but a search for every match may read the text again and again. */
  private record Metered(String text, int cost, LongConsumer meter) implements CharSequence {
    @Override
    public char charAt(int index) {
      meter.accept(cost);
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
