import type { WebSocket } from 'ws';
import { openInNode } from '../../api/open-in-node.ts';
import { messageOf, quote, UserError } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { resolveCommand } from '../../engines/resolve-command.ts';
import type { EngineDescriptor, ServerMessage } from '../api.ts';
import { withDefaults } from '../descriptors.ts';
import { EngineChannel, type OpenClient } from '../engine-channel.ts';
import { checkOptions, parseClientMessage } from './client-messages.ts';

export interface HostedEngine {
  descriptor: EngineDescriptor;
  /** Option values from the command line. A page is not told of those that are local, such as a file's path. */
  presets: OptionValues;
}

function send(socket: WebSocket, message: ServerMessage): void {
  socket.send(JSON.stringify(message));
  if (message.type === 'failed') socket.close();
}

export function refuse(socket: WebSocket, reason: string): void {
  send(socket, { type: 'failed', reason });
}

/**
 * Connects one page to one engine, and settles once the socket has closed and the engine has gone. The engine has its
 * own process, so that a crash cannot end the server.
 */
export async function serveSocket(socket: WebSocket, engines: readonly HostedEngine[]): Promise<void> {
  let started: EngineDescriptor | undefined;
  const open: OpenClient = async (name, options, settings) => {
    const hosted = engines.find(({ descriptor }) => descriptor.name === name);
    if (!hosted) throw new UserError(`no engine is named ${quote(name)}`);
    const { descriptor, presets } = hosted;
    started = descriptor;
    const { file, args } = resolveCommand(name);
    return openInNode(
      [file, ...args],
      { ...presets, ...withDefaults(descriptor, checkOptions(descriptor, options)) },
      settings,
    );
  };
  const channel = new EngineChannel(open, (message) => send(socket, message));
  socket.on('message', (data) => {
    try {
      const message = parseClientMessage(String(data));
      if (message.type === 'think') message.options = started && checkOptions(started, message.options ?? {});
      channel.send(message);
    } catch (error) {
      channel.fail(messageOf(error));
    }
  });
  await new Promise((resolve) => socket.on('close', resolve).on('error', resolve));
  await channel.close();
}
