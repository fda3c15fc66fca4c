/**
 * What the database keeps of earlier versions: for each, how its sources and its text differ from
 * the next one's. Start at {@link dev.consort.project.history.HistoryStore}. It uses the catalog,
 * and derives nothing.
 */
@NullMarked
package dev.consort.project.history;

import org.jspecify.annotations.NullMarked;
