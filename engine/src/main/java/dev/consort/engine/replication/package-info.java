/**
 * PostgreSQL's logical replication, with no knowledge of sources: a slot ({@link
 * dev.consort.engine.replication.ReplicationSlot}), the stream of its {@code pgoutput} messages
 * ({@link dev.consort.engine.replication.SlotStream}), and which transactions a copy already holds
 * ({@link dev.consort.engine.replication.StreamPosition}).
 */
@NullMarked
package dev.consort.engine.replication;

import org.jspecify.annotations.NullMarked;
