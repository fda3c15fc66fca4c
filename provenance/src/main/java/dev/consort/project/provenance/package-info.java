/**
 * Says why a row is there, and why another is not. {@link
 * dev.consort.project.provenance.Provenance} is the way in.
 *
 * <p>It runs the lowered terms backwards, a set of rows at a time, in a transaction that only
 * reads. Trust needs no code here: a clean tree has exactly one marking, so the marked nodes hold
 * exactly the clean trees. It uses the catalog, the rules' places and an engine.
 */
@NullMarked
package dev.consort.project.provenance;

import org.jspecify.annotations.NullMarked;
