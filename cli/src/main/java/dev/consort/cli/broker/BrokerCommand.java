package dev.consort.cli.broker;

import picocli.CommandLine.Command;

/** {@code consort broker}. */
@Command(
    name = "broker",
    description = "Match XML messages against XPath and XQuery subscriptions.",
    subcommands = {MatchCommand.class, ExplainCommand.class})
public final class BrokerCommand {}
