/**
 * Evaluates aggregates, windows and cuts in Java, with the results and failures that the databases
 * give. Each evaluator is compiled once, may be shared by threads, and works on one group or
 * partition at a time: finding those is the engine's job. A row is an array that may be longer than
 * its types say, and is never changed.
 */
@NullMarked
package dev.consort.algebra.evaluation.groups;

import org.jspecify.annotations.NullMarked;
