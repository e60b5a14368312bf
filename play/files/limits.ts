/** The server and the static site read users' files alike, each on a thread that it can end. */

/** A reader is ended after this long without progress: a small compressed file can unpack for hours without one row. */
export const STALL_MS = { upload: 30_000, dataset: 120_000 };

/** The readers take paths. Only the endings of the user's name for a file, such as `.csv.gz`, become part of its path. */
export function safeName(name: string): string {
  return `file${/(\.[a-z\d]{1,8}){1,2}$/i.exec(name)?.[0] ?? ''}`;
}
