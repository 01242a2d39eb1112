import type { Json } from "toolround";

export type Row = Record<string, unknown>;

/** What `databaseTool` needs from a driver. */
export interface Database {
  /**
   * Runs one query and gives its rows, of which `limit` are enough. It runs unasked, so the database itself must
   * refuse any change: use a read-only role or connection.
   */
  read(sql: string, params: Json[], limit: number): Promise<Row[]>;
  /** Runs any statement, once it is approved. Leave it out to allow no changes. */
  write?(sql: string, params: Json[]): Promise<{ rows?: Row[]; changes?: number }>;
}
