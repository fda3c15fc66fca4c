package dev.consort.algebra.plan;

/** The size of a change, counting every copy of a row. */
public record Delta(long inserted, long deleted) {
  public static final Delta NONE = new Delta(0, 0);

  public long size() {
    return inserted + deleted;
  }

  public boolean isEmpty() {
    return size() == 0;
  }
}
