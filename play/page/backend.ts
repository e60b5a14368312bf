import type { ClientMessage, EngineDescriptor, FileContents, Puzzle, ServerMessage } from '../api.ts';

/** A connection to one engine. */
export interface Channel {
  send(message: ClientMessage): void;
  close(): void;
}

/** Runs the page's engines and reads its files: the local server, or Web Workers on the static site. */
export interface Backend {
  engines: readonly EngineDescriptor[];
  connect(receive: (message: ServerMessage) => void): Channel;
  readPuzzles(file: File): Promise<FileContents<Puzzle>>;
  /** Unpacks and decodes a file of games. */
  readText(file: File): Promise<string>;
  /** Posts a dataset to one of `DATASET_ROUTES`. It throws if the server refuses. */
  postDataset(route: string, query: Record<string, string>, body: Blob): Promise<Response>;
}
