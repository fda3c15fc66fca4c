package dev.consort.project;

import java.util.List;

/**
 * Copies of a row came or went.
 *
 * @param version the log's entry, or one with just a number and a time if the log has lost it
 * @param fact the row, as a rule writes it
 * @param weight the copies that came or, if negative, went
 * @param causes what that version did to bring it about: source rows after their signs, decisions
 *     and edits
 * @param isCertain false if the row's proof shows no cause, as when a negation or a rival is at
 *     work, and the version did several things. The causes are then those most like the row
 */
public record RowEvent(
    Version version, String fact, long weight, List<String> causes, boolean isCertain) {}
