package dev.consort.cli.broker;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.SubscriptionPlan;
import dev.consort.formats.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort broker explain}. */
@Command(
    name = "explain",
    description = "Show each subscription's plan, and what it shares with the others.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class ExplainCommand extends SubscriptionsCommand {
  @Parameters(paramLabel = "ID", description = "The subscriptions to show (default: all).")
  List<String> ids = new ArrayList<>();

  @Override
  protected int run() {
    Broker broker = load(BrokerOptions.DEFAULT);
    List<String> all = broker.subscriptions();
    for (String id : ids.isEmpty() ? all : ids) {
      SubscriptionPlan explanation = broker.explain(id).orElse(null);
      if (explanation instanceof SubscriptionPlan.Shared shared) {
        show(id, shared);
      } else if (explanation instanceof SubscriptionPlan.BySaxon saxon) {
        print(id + ": run by Saxon on every message, because of " + saxon.construct());
      } else {
        report(
            Problem.of(Problem.Category.NAME, "there is no subscription " + Printable.name(id))
                .withHelp(Spelling.didYouMean(id, all, "")));
        continue;
      }
      print("");
    }
    long bySaxon =
        all.stream()
            .filter(id -> broker.explain(id).get() instanceof SubscriptionPlan.BySaxon)
            .count();
    print(
        "subscriptions: %d in the shared engine, %d run by Saxon; states in the automaton: %d"
            .formatted(all.size() - bySaxon, bySaxon, broker.pathStates()));
    return exitCode();
  }

  private void show(String id, SubscriptionPlan.Shared shared) {
    print(id + ": shared engine");
    String never = "no message, since its result is always empty";
    print(
        "  woken by "
            + (shared.everyMessage()
                ? "every message"
                : shared.trigger().isEmpty() ? never : anyOf(shared.trigger())));
    shared.guards().forEach(guard -> print("  also needs " + anyOf(guard)));
    print("  paths");
    shared.paths().forEach(path -> print("    " + path.text() + sharing(path.otherUses())));
    print("  plan" + sharing(shared.samePlan()));
    shared.plan().forEach(line -> print("    " + line));
  }

  private static String anyOf(List<SubscriptionPlan.Part> conditions) {
    return conditions.stream()
        .map(condition -> condition.text() + sharing(condition.otherUses()))
        .collect(Collectors.joining(" or "));
  }

  private static String sharing(int others) {
    return others == 0 ? "" : " (shared with " + others + ")";
  }

  private void print(String line) {
    terminal().println(Printable.escape(line));
  }
}
