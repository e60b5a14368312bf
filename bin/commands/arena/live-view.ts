import { setTimeout as delay } from 'node:timers/promises';
import { LIVE_POLL_MS } from '../../../play/live-api.ts';
import { LiveFeed } from '../../../play/server/live-feed.ts';
import { openBrowser } from '../../open-browser.ts';

/** Serves the board's page with no engines of its own, which would take time from the games. */
export async function startLiveView(port: number): Promise<{ feed: LiveFeed; close(): Promise<void> }> {
  const feed = new LiveFeed();
  const { BoardServer } = await import('../../../play/server/server.ts');
  const server = await BoardServer.start(port, [], () => feed.snapshot());
  console.error(`The games are shown at ${server.url}`);
  if (process.stderr.isTTY) void openBrowser(server.url);
  return {
    feed,
    async close() {
      feed.end();
      // An open page gets the final standings, and keeps them once the server has gone.
      if (feed.isWatched) await delay(4 * LIVE_POLL_MS);
      await server.close();
    },
  };
}
