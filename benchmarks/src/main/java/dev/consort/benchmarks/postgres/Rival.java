package dev.consort.benchmarks.postgres;

import java.util.List;

/** Something that keeps one view of the sales up to date. Each change is one transaction. */
interface Rival {
  void insert(List<Object[]> sales) throws Exception;

  void delete(List<Object[]> sales) throws Exception;
}
