package dev.consort.engine.memory.rows;

import java.util.Arrays;

/** A growing list of numbers, such as those of rows. */
public final class IntList {
  private int[] values = new int[8];
  private int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return values[index];
  }

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }
}
