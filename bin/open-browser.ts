export async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).catch(() => console.error('No browser could be started: open the address yourself.'));
}
