package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A plan written out for one subscription: a line for each operator, above its inputs. */
final class Outline {
  private final List<Atomic> constants;
  private final IntFunction<String> conditions;
  private final List<String> lines = new ArrayList<>();
  private int depth;

  Outline(List<Atomic> constants, IntFunction<String> conditions) {
    this.constants = constants;
    this.conditions = conditions;
  }

  void add(String line, Operator... inputs) {
    add(line, List.of(inputs));
  }

  void add(String line, List<Operator> inputs) {
    section(line, () -> inputs.forEach(input -> input.describe(this)));
  }

  void section(String line, Runnable inside) {
    lines.add("  ".repeat(depth++) + line);
    inside.run();
    depth--;
  }

  String constant(int index) {
    return spell(constants.get(index));
  }

  String condition(int number) {
    return conditions.apply(number);
  }

  List<String> lines() {
    return lines;
  }

  static String spell(Atomic value) {
    return value instanceof Atomic.Text
        ? '"' + value.text().replace("\"", "\"\"").replace("\n", "&#xA;") + '"'
        : value.text();
  }
}
