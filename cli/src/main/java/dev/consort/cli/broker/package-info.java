/** {@code consort broker}: files and the terminal on one side, the broker library on the other. */
@NullMarked
package dev.consort.cli.broker;

import org.jspecify.annotations.NullMarked;
