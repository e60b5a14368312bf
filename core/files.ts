/** A host gives these to code that reads parts of large files. They are synchronous, since a search cannot wait. */

export interface OpenFile {
  readonly size: number;
  /** Throws unless the file has all these bytes. */
  read(offset: number, length: number): Uint8Array;
  close(): void;
}

/** The errors leave out the path, which the caller adds. */
export interface FileSystem {
  open(path: string): OpenFile;
  /** Gives the path of each entry of a folder. */
  list(folder: string): string[];
}
