package dev.consort.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A {@link Revision} in a few words. */
public final class RevisionText {
  /** What the statements are called that are about no one relation. */
  public static final String GENERAL = "general statements";

  private static final int FEW = 3;

  private RevisionText() {}

  /** On one line. If it {@code isShort}, it names a few of each kind and counts the rest. */
  public static String of(Revision revision, boolean isShort) {
    List<String> parts = new ArrayList<>();
    add(parts, "took in ", revision.publications().stream().map(Object::toString).toList(), false);
    add(parts, "", revision.decisions().stream().map(Object::toString).toList(), isShort);
    for (Plan.Edit kind : Plan.Edit.values()) {
      List<String> names =
          revision.definitions().stream()
              .filter(edit -> edit.edit() == kind)
              .map(RevisionText::name)
              .toList();
      add(parts, word(kind) + " ", names, isShort);
    }
    return String.join("; ", parts);
  }

  /** As in {@code edited route}. */
  public static String of(DefinitionEdit edit) {
    return word(edit.edit()) + " " + name(edit);
  }

  private static void add(List<String> parts, String opening, List<String> items, boolean isShort) {
    if (!items.isEmpty()) {
      int shown = isShort && items.size() > FEW + 1 ? FEW : items.size();
      String rest = shown < items.size() ? " and " + (items.size() - shown) + " more" : "";
      parts.add(opening + String.join(", ", items.subList(0, shown)) + rest);
    }
  }

  private static String name(DefinitionEdit edit) {
    return edit.name().isEmpty() ? GENERAL : edit.name();
  }

  private static String word(Plan.Edit edit) {
    return edit.name().toLowerCase(Locale.ROOT);
  }
}
