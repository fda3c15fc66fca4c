/**
 * The XML broker: matches messages against many XQuery subscriptions at once. Start at {@link
 * dev.consort.broker.Broker}. Uses no other Consort module.
 */
@NullMarked
package dev.consort.broker;

import org.jspecify.annotations.NullMarked;
