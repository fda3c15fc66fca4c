package dev.consort.project.provenance.semirings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row that a {@link Variable} stands for. */
public interface LeafRow extends Comparable<LeafRow> {
  String relation();

  List<@Nullable Object> row();
}
