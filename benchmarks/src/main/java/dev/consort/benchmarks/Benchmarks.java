package dev.consort.benchmarks;

import dev.consort.benchmarks.broker.BrokerSuite;
import dev.consort.benchmarks.capture.CaptureSuite;
import dev.consort.benchmarks.edits.EditsSuite;
import dev.consort.benchmarks.history.HistorySuite;
import dev.consort.benchmarks.join.JoinSuite;
import dev.consort.benchmarks.live.LiveSuite;
import dev.consort.benchmarks.memory.MemorySuite;
import dev.consort.benchmarks.page.PageSuite;
import dev.consort.benchmarks.peers.PeersSuite;
import dev.consort.benchmarks.pool.PoolSuite;
import dev.consort.benchmarks.postgres.CapturedDeletionSuite;
import dev.consort.benchmarks.postgres.PostgresSuite;
import dev.consort.benchmarks.rules.PathsAndEqualitiesSuite;
import dev.consort.benchmarks.rules.RulesSuite;
import dev.consort.benchmarks.server.LookupsSuite;
import dev.consort.benchmarks.server.ServerSuite;
import dev.consort.benchmarks.spark.SparkSuite;
import dev.consort.benchmarks.trust.TrustSuite;
import dev.consort.benchmarks.views.MemoryTpchSuite;
import dev.consort.benchmarks.views.SummarySuite;
import dev.consort.benchmarks.views.TpchSuite;
import dev.consort.benchmarks.writes.WritesSuite;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The list of suites. Each is a picocli command that also runs without any option. */
@Command(
    name = "benchmarks/run",
    description = "Runs one suite, or all of them with their defaults.",
    synopsisSubcommandLabel = "[SUITE]",
    commandListHeading = "Suites:%n",
    subcommands = {
      MemorySuite.class,
      MemoryTpchSuite.class,
      StartSuite.class,
      ReadingSuite.class,
      WritesSuite.class,
      SummarySuite.class,
      TpchSuite.class,
      BrokerSuite.class,
      PoolSuite.class,
      JoinSuite.class,
      RulesSuite.class,
      PathsAndEqualitiesSuite.class,
      TrustSuite.class,
      PostgresSuite.class,
      CaptureSuite.class,
      CapturedDeletionSuite.class,
      LiveSuite.class,
      EditsSuite.class,
      PeersSuite.class,
      HistorySuite.class,
      PageSuite.class,
      ClockSuite.class,
      ServerSuite.class,
      LookupsSuite.class,
      SparkSuite.class,
    })
public final class Benchmarks implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  @Override
  public Integer call() {
    int exit = 0;
    for (String suite : new CommandLine(new Benchmarks()).getSubcommands().keySet()) {
      exit = Math.max(exit, execute(suite));
    }
    return exit;
  }

  private static int execute(String... arguments) {
    return new CommandLine(new Benchmarks())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .execute(arguments);
  }
}
