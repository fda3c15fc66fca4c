package dev.consort.server.http;

/** What a route asks of its caller. Each allows all that those before it do. */
public enum Access {
  /** No token. Only for what holds no data of the project. */
  PUBLIC,
  /** Either token. */
  READ,
  /** The full token. */
  WRITE
}
