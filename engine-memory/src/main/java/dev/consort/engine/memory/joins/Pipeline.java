package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.engine.memory.rows.IndexKey;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A term's operators, for one order of its atoms.
 *
 * @param keys for each atom that is looked up, by what
 * @param startsWithScan whether several threads can share its first atom's rows
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Pipeline(PipelineStage first, @Nullable IndexKey[] keys, boolean startsWithScan) {

  static Pipeline of(
      Term term,
      boolean talliesByHead,
      @Nullable AtomRows[] rows,
      JoinGraph graph,
      JoinOrder order) {
    Assembly assembly = new Assembly(term, rows, graph);
    List<JoinOrder.Binding> bindings = order.bindings();
    PipelineStage first = assembly.assemble(bindings, talliesByHead);
    return new Pipeline(
        first, assembly.keys, !bindings.isEmpty() && assembly.scans(bindings.get(0), new BitSet()));
  }

  /**
   * Builds from the last operator to the first, so that each knows which fields are still needed.
   */
  private static final class Assembly {
    private final Term term;
    private final @Nullable AtomRows[] rows;
    private final JoinGraph graph;
    private final @Nullable IndexKey[] keys;
    private final Registers registers = new Registers();
    private final VectorFormulas formulas = new VectorFormulas(registers);

    Assembly(Term term, @Nullable AtomRows[] rows, JoinGraph graph) {
      this.term = term;
      this.rows = rows;
      this.graph = graph;
      this.keys = new IndexKey[rows.length];
    }

    PipelineStage assemble(List<JoinOrder.Binding> bindings, boolean talliesByHead) {
      BitSet bound = new BitSet();
      bound.set(0, bindings.size());
      List<Expr> head = term.head();
      PipelineStage next =
          talliesByHead
              ? new HeadOperator(
                  formulas.compileAll(head.subList(0, head.size() - 1)),
                  formulas.compile(head.get(head.size() - 1)))
              : new HeadOperator(formulas.compileAll(head), Assembly::weights);
      next = filter(graph.failingTests(), () -> registers.carried(bound), next);
      for (int position = bindings.size() - 1; position >= 0; position--) {
        JoinOrder.Binding binding = bindings.get(position);
        BitSet after = (BitSet) bound.clone();
        bound.clear(binding.atom());
        List<Expr> tests = graph.newTests(bound, after, binding.key());
        next = bind(binding, bound, filter(tests, () -> registers.carried(after), next));
      }
      return filter(graph.newTests(null, bound, List.of()), () -> registers.carried(bound), next);
    }

    private static long[] weights(RegisterBatch batch) {
      return batch.vector(RegisterBatch.WEIGHT);
    }

    private PipelineStage filter(List<Expr> tests, Supplier<int[]> needed, PipelineStage next) {
      return tests.isEmpty()
          ? next
          : new FilterOperator(formulas.compileAll(tests), needed.get(), next);
    }

    boolean scans(JoinOrder.Binding binding, BitSet bound) {
      return term.atoms().get(binding.atom()) instanceof Atom.Scan
          && bound.isEmpty()
          && binding.key().isEmpty();
    }

    private PipelineStage bind(JoinOrder.Binding binding, BitSet bound, PipelineStage next) {
      int atom = binding.atom();
      int[] carried = registers.carried(bound);
      if (term.atoms().get(atom) instanceof Atom.Generator generator) {
        int value = registers.of(new Expr.Field(atom, 0, generator.type()));
        return GeneratorOperator.of(generator, formulas, carried, value, next);
      }
      if (term.atoms().get(atom) instanceof Atom.Absent absent) {
        return exclude(atom, absent, bound, next);
      }
      return scans(binding, bound)
          ? new ScanOperator(Objects.requireNonNull(rows[atom]), loads(atom), next)
          : new ProbeOperator(atom, key(atom, binding.key()), carried, loads(atom), next);
    }

    private PipelineStage exclude(int atom, Atom.Absent absent, BitSet bound, PipelineStage next) {
      int[] carried = registers.carried(bound);
      JoinGraph match = new JoinGraph(absent.match());
      BitSet after = (BitSet) bound.clone();
      after.set(atom);
      List<JoinGraph.KeyPart> key = match.keyParts(atom, bound);
      List<Expr> outerTests = match.newTests(null, bound, List.of());
      List<Expr> tests = match.newTests(bound, after, key);
      if (tests.isEmpty() && outerTests.isEmpty() && absent.reading() != Atom.Reading.BEFORE) {
        // The rows that one index lets through are looked up in the next, so their keys stay too.
        KeyFormulas wanted = key(atom, key);
        return new AbsenceOperator(atom, wanted, registers.carried(bound), next);
      }
      int position = registers.fresh();
      java.util.function.Function<BitSet, int[]> needed =
          atoms ->
              IntStream.concat(IntStream.of(registers.carried(atoms)), IntStream.of(position))
                  .toArray();
      PipelineStage matching =
          new HeadOperator(
              new VectorFormula[] {batch -> batch.vector(position)}, Assembly::weights);
      matching = filter(tests, () -> needed.apply(after), matching);
      int[] passed = needed.apply(bound);
      matching = new ProbeOperator(atom, key(atom, key), passed, loads(atom), matching);
      matching = filter(outerTests, () -> needed.apply(bound), matching);
      return new CountedAbsenceOperator(
          matching, registers.carried(bound), position, carried, next);
    }

    private LoadedCells loads(int atom) {
      return registers.loads(atom, Objects.requireNonNull(rows[atom]).undone() != null);
    }

    private KeyFormulas key(int atom, List<JoinGraph.KeyPart> parts) {
      keys[atom] = JoinGraph.keyOf(parts);
      boolean[] strict = new boolean[parts.size()];
      for (int part = 0; part < strict.length; part++) {
        strict[part] = parts.get(part).strict();
      }
      return new KeyFormulas(
          parts.stream()
              .map(part -> formulas.compile(part.wanted().expression()))
              .toArray(VectorFormula[]::new),
          strict);
    }
  }
}
