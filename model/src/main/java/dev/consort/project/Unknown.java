package dev.consort.project;

/** A value that an {@code exists} rule says is there. It equals only itself. */
public record Unknown(String name) {}
