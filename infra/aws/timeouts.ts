/**
 * How many milliseconds an invocation of each handler may take. Lambda does not tell a function that its client has
 * gone, so an abandoned event stream is paid for until `http` runs out.
 */
export const timeouts = { http: 150_000, queue: 900_000, sweep: 60_000 };
