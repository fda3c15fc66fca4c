package dev.consort.project;

/**
 * A name for a version, which keeps it whatever the limits on history say.
 *
 * @param time when the name was given, in ISO form and UTC
 */
public record Tag(String name, long version, String author, String time) {}
