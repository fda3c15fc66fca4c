package dev.consort.project.history;

import dev.consort.project.catalog.StoredJson;
import java.util.ArrayList;
import java.util.List;

/**
 * All that it takes to get from one version back to an earlier one: usually the one before, and for
 * a tagged version the next that is still kept. Every write stores one, so it is terse:
 *
 * <pre>
 * [[from, mark, second, is stalled], [to, ...], [deltas], [patches]]
 * </pre>
 *
 * @param deltas of the sources that did not simply go on unchanged
 * @param patches turn the later version's {@linkplain ProgramContext context} into the earlier's
 */
public record Link(Moment from, Moment to, List<SourceDelta> deltas, List<TextPatch> patches) {
  String json() {
    List<Object> sources = new ArrayList<>(deltas.size());
    deltas.forEach(delta -> sources.add(delta.tree()));
    List<Object> texts = new ArrayList<>(patches.size());
    patches.forEach(patch -> texts.add(patch.tree()));
    return StoredJson.write(List.of(tree(from), tree(to), sources, texts));
  }

  static Link parse(String text) {
    return StoredJson.read(
        text,
        json -> {
          List<StoredJson> fields = json.list(field -> field);
          return new Link(
              moment(fields.get(0)),
              moment(fields.get(1)),
              fields.get(2).list(SourceDelta::of),
              fields.get(3).list(TextPatch::of));
        });
  }

  List<Piece> pieces() {
    List<Piece> pieces = new ArrayList<>();
    deltas.forEach(delta -> pieces.addAll(delta.pieces()));
    return pieces;
  }

  /** What it counts for against the limit, if its text has this length. */
  long bytes(int length) {
    long bytes = length;
    for (Piece piece : pieces()) {
      bytes += piece.bytes();
    }
    return bytes;
  }

  private static Object tree(Moment moment) {
    return List.of(moment.version(), moment.mark(), moment.second(), moment.isStalled() ? 1 : 0);
  }

  private static Moment moment(StoredJson json) {
    List<Long> numbers = json.list(StoredJson::number);
    return new Moment(numbers.get(0), numbers.get(1), numbers.get(2), numbers.get(3) == 1);
  }
}
