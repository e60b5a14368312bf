/** This service worker keeps a copy of the site, so that it works offline after the first visit. */

/** The build defines this. The version changes with any file, and the browser then installs this worker anew. */
declare const SITE: { version: string; files: string[] };
declare const self: ServiceWorkerGlobalScope;

/** Several sites may share an origin, and so its caches. */
const PREFIX = `rookery ${self.registration.scope} `;
const CACHE = PREFIX + SITE.version;

// A new version waits until the tabs of the old one have closed, so that no page mixes the two.
self.addEventListener('install', (event) => {
  const requests = SITE.files.map((file) => new Request(file, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

async function takeOver(): Promise<void> {
  const former = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(former.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener('activate', (event) => event.waitUntil(takeOver()));

self.addEventListener('fetch', (event) => {
  const cached = caches.match(event.request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});

export {};
