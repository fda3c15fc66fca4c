package dev.consort.project.catalog;

/**
 * Numbers the way in which this release turns a program and its files into stored rows. A database
 * that was built under another number is compiled and built again.
 *
 * <p>It goes up with any change to the algebra's records, to what a program lowers to, to a hidden
 * table's columns, or to a result. {@code LoweringNumberTest} says how to raise it.
 */
public final class LoweringNumber {
  public static final int CURRENT = 5;

  private LoweringNumber() {}
}
