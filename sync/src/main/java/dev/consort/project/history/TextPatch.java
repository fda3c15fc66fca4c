package dev.consort.project.history;

import com.google.common.base.Strings;
import dev.consort.project.catalog.StoredJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a text back into an earlier one, by replacing all but its two ends. So a decision costs the
 * history one line, however long {@code curation.dl} is.
 *
 * @param middle null if there was no such text
 */
public record TextPatch(String key, int start, int end, @Nullable String middle) {
  /** The patches that turn the later texts into the earlier. */
  public static List<TextPatch> between(Map<String, String> earlier, Map<String, String> later) {
    List<TextPatch> patches = new ArrayList<>();
    earlier.forEach(
        (key, text) -> {
          if (!text.equals(later.get(key))) {
            patches.add(of(key, text, later.getOrDefault(key, "")));
          }
        });
    later.keySet().stream()
        .filter(key -> !earlier.containsKey(key))
        .forEach(key -> patches.add(new TextPatch(key, 0, 0, null)));
    return patches;
  }

  void apply(Map<String, String> texts) {
    String later = texts.getOrDefault(key, "");
    if (middle == null) {
      texts.remove(key);
    } else {
      texts.put(key, later.substring(0, start) + middle + later.substring(later.length() - end));
    }
  }

  Object tree() {
    return middle == null ? List.of(key) : List.of(key, start, end, middle);
  }

  static TextPatch of(StoredJson json) {
    List<StoredJson> fields = json.list(field -> field);
    return fields.size() == 1
        ? new TextPatch(fields.get(0).text(), 0, 0, null)
        : new TextPatch(
            fields.get(0).text(),
            Math.toIntExact(fields.get(1).number()),
            Math.toIntExact(fields.get(2).number()),
            fields.get(3).text());
  }

  private static TextPatch of(String key, String earlier, String later) {
    // Neither of these cuts a surrogate pair in two.
    int start = Strings.commonPrefix(earlier, later).length();
    int end = Strings.commonSuffix(earlier.substring(start), later.substring(start)).length();
    return new TextPatch(key, start, end, earlier.substring(start, earlier.length() - end));
  }
}
