package dev.consort.formats.xlsx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a sheet. Its number counts from 1, and its cells from column A. */
public record Row(int number, List<@Nullable Cell> cells) {
  public @Nullable Cell cell(int column) {
    return column < cells.size() ? cells.get(column) : null;
  }

  public boolean isBlank() {
    return cells.stream().allMatch(cell -> cell == null || cell.isBlank());
  }

  /** The text of each cell, which is empty for an empty one. */
  public List<String> texts() {
    return cells.stream().map(cell -> cell == null ? "" : cell.text()).toList();
  }
}
