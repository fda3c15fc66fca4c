package dev.consort.engine.memory.joins;

import dev.consort.algebra.Expr;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Numbers the vectors of one pipeline: one for each field that it reads, and one for each result.
 */
final class Registers {
  private record Cell(int atom, int column) {}

  private final Map<Cell, Integer> ofFields = new LinkedHashMap<>();
  private int count = RegisterBatch.WEIGHT + 1;

  int fresh() {
    return count++;
  }

  int of(Expr.Field field) {
    return ofFields.computeIfAbsent(new Cell(field.atom(), field.column()), unused -> fresh());
  }

  /** The fields of an atom that have been asked for so far. */
  LoadedCells loads(int atom, boolean isBefore) {
    List<Cell> cells = ofFields.keySet().stream().filter(cell -> cell.atom() == atom).toList();
    return new LoadedCells(
        cells.stream().mapToInt(Cell::column).toArray(),
        cells.stream().mapToInt(cell -> Objects.requireNonNull(ofFields.get(cell))).toArray(),
        isBefore);
  }

  /** The weight, and the fields of some atoms that have been asked for so far. */
  int[] carried(BitSet atoms) {
    return IntStream.concat(
            IntStream.of(RegisterBatch.WEIGHT),
            ofFields.entrySet().stream()
                .filter(field -> atoms.get(field.getKey().atom()))
                .mapToInt(Map.Entry::getValue))
        .toArray();
  }
}
